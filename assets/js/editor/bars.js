// The editor's row of buttons, and the line under the drawing that says what can be done.
import { button, html } from "../dom.js";

const HINTS = {
  weights: "Drag or click a number. Click to add a node, two to join.",
  targets: "Drag or click a target. Click to add a node, two to join.",
  plain: "Click to add a node, and two nodes to join them.",
  cities: "Click to add a city. Drag to move it.",
  matrix: "Rows on the left, columns on the right. Click one of each to join them.",
};
const MOST_CHARACTERS = 108; // on its two lines
const HIDDEN = "Some numbers have no room: click a node or an edge to see its own.";
export const KEYS = "Keys: N adds a node, Tab moves between items, Enter selects and joins, arrows move a node or change a number, " +
  "W edits the number, S opens states and rules, F2 renames, G groups, Delete removes, Ctrl+Z undoes.";

export class Tools {
  element = html("div", { class: "tools" });

  /**
   * Each tool is [label, action, enabled, icon, pressed]. Buttons are kept between renders, so that
   * a press in progress is never lost.
   */
  show(tools, canvas) {
    const labels = tools.map(([label]) => label).join();
    if (labels !== this.labels) {
      this.element.replaceChildren(...tools.map(([label, action, , picture]) => button(label, action, picture)));
    }
    this.labels = labels;
    this.element.classList.toggle("crowded", tools.length > 8);
    tools.forEach(([, , enabled, , pressed], i) => {
      // A disabled button would keep the focus and swallow every key.
      if (!enabled && this.element.children[i].matches(":focus")) canvas.element.focus({ preventScroll: true });
      this.element.children[i].disabled = !enabled;
      this.element.children[i].ariaPressed = pressed == null ? null : String(pressed);
    });
  }
}

function hintFor({ inspector, refusal, picking, selected, keyboard, paint, canvas, draft: { drawing }, data: { mode } }) {
  if (refusal) return refusal;
  if (picking) return `Choose the ${picking.kind === "n" ? "nodes" : "edges"}, then press “${picking.label}” again.`;
  if (drawing.file) return `From ${drawing.file.name}. Press Clear to draw your own.`;
  if (inspector.id) return "Click another node or edge to edit that one.";
  if (selected.size === 1 && [...selected][0][0] === "n" && mode !== "cities") return "Click another node to join them.";
  if (keyboard) return KEYS;
  const parts = (canvas.hidden ? [HIDDEN, paint?.legend] : [paint?.legend, HINTS[mode]]).filter(Boolean);
  return parts.join(" ").length <= MOST_CHARACTERS ? parts.join(" ") : parts[0];
}

export class Status {
  hint = html("div", { class: "status", role: "status" });

  /** Its button opens the card of the one selected item. */
  constructor(inspect) {
    this.opener = button("", inspect);
    this.element = html("div", { class: "foot" }, this.hint, this.opener);
  }

  show(editor) {
    const { selected, picking, inspector, data: { mode } } = editor;
    const hint = hintFor(editor);
    if (this.hint.textContent !== hint) this.hint.textContent = hint;
    this.hint.classList.toggle("keys", hint === KEYS);
    this.hint.classList.toggle("refused", Boolean(editor.refusal));
    this.opener.hidden = mode !== "weights" || selected.size !== 1 || Boolean(picking || inspector.id);
    const label = [...selected][0]?.[0] === "n" ? "States and scores" : "Table or rule";
    if (this.opener.textContent !== label) this.opener.textContent = label;
  }
}
