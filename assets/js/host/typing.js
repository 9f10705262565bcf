// Text that a field has not handed in yet. It is kept with the work, and shown again after a
// refresh or a closed tab, since the server never had it.
import { button, html } from "../dom.js";

const KEY = "maxent-typing";
const FIELD = "textarea, input[type=text]:not([role=combobox])";
const LONGEST = 500_000; // More would take the room that the work itself needs.

const kept = () => JSON.parse(sessionStorage.getItem(KEY)) ?? [];
const labelOf = (field) => field.ariaLabel?.split(":")[0] ?? "a field";

export class Typing {
  /** `changed()` is called whenever what is kept has changed. */
  constructor(changed) {
    Object.assign(this, { changed, left: kept(), element: html("div", { class: "typed" }) });
    this.show();
    addEventListener("input", ({ target }) => {
      if (!target.matches?.(FIELD) || target.closest(".lab")) return;
      this.current = target.value.length <= LONGEST && { label: labelOf(target), text: target.value };
      Object.assign(this, { field: target, handedIn: false, earlier: this.notice });
      this.store();
    }, true);
    addEventListener("focusout", ({ target }) => (this.handedIn ||= target === this.field), true);
    addEventListener("keydown", ({ target, key, ctrlKey, metaKey }) => {
      const applies = key === "Enter" && (ctrlKey || metaKey || target.nodeName === "INPUT");
      this.handedIn ||= applies && target === this.field;
    }, true);
  }

  /** The server has answered, so it has whatever was handed in, unless its `notice` refuses that. */
  answered(notice) {
    this.notice = notice;
    const refused = notice?.alarming && notice.id !== this.earlier?.id;
    if (!this.current || !this.handedIn || refused) return;
    this.current = null;
    this.store();
  }

  store() {
    const texts = [...this.left, this.current].filter((typed) => typed?.text?.trim());
    try {
      sessionStorage.setItem(KEY, JSON.stringify(texts));
    } catch {
      return; // The keeper says so when the browser is full.
    }
    this.changed();
  }

  show() {
    this.element.replaceChildren(...this.left.map((typed) => {
      const discard = () => {
        this.left = this.left.filter((other) => other !== typed);
        this.store();
        this.show();
      };
      return html("div", { class: "notice", role: "status", "data-testid": "typed" },
        html("p", {}, `You were still typing this in “${typed.label}”. It was not applied.`,
          html("textarea", { readonly: true, rows: 3, "aria-label": "Text that was not applied" }, typed.text)),
        button("Copy", () => navigator.clipboard.writeText(typed.text)),
        button("Discard", discard));
    }));
  }
}
