// HTML that the server has escaped, shown whole: Streamlit's own element would drop its MathML.
import { html } from "../dom.js";

export default class Markup {
  element = html("div", { class: "markup", oninput: ({ target }) => (this.typedIn = target.dataset.field) });

  constructor(parent) {
    parent.append(this.element);
  }

  /** A field that is being typed in keeps its text and the focus. */
  update({ markup }) {
    if (markup === this.markup) return;
    const field = this.element.querySelector("[data-field]:focus");
    const { value, selectionStart, selectionEnd, dataset } = field ?? {};
    this.element.innerHTML = this.markup = markup;
    const again = [...this.element.querySelectorAll("[data-field]")].find((other) => other.dataset.field === dataset?.field);
    if (!again) return;
    if (this.typedIn === dataset.field) again.value = value;
    again.focus();
    again.setSelectionRange(selectionStart, selectionEnd);
  }

  destroy() {
    this.element.remove();
  }
}
