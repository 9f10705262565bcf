// What Streamlit's own widgets leave undone.
import { html } from "../dom.js";

/** Escape closes a popover, and its fields only hand in their text when they lose the focus. */
function handInOnEscape({ key, target, isComposing }) {
  const field = "[data-testid=stPopoverBody] :is(textarea, input:not([role=combobox]))";
  if (key === "Escape" && !isComposing && target.matches?.(field)) target.blur();
}

async function copyBySelection(text) {
  const holder = html("pre", { style: "position: fixed; opacity: 0; user-select: text" }, text);
  const fill = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  // Everything outside an open dialog is inert, and cannot be selected.
  (document.querySelector("[role=dialog]") ?? document.body).append(holder);
  getSelection().selectAllChildren(holder);
  addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  removeEventListener("copy", fill);
  holder.remove();
  if (!copied) throw new Error("The browser refused to copy.");
}

export function repairStreamlit() {
  addEventListener("keydown", handInOnEscape, true);
  // Over a classroom's plain HTTP, browsers withhold the clipboard that the copy buttons call.
  navigator.clipboard ??= { writeText: copyBySelection };
}
