// On a phone, what stands beneath the picture: its words, the drawing or the settings.
import { html } from "../dom.js";

const PANES = ["Picture", "Drawing", "Settings"];

export class Panes {
  element = html("nav", { class: "lab panes", "aria-label": "Parts of the page" },
    PANES.map((pane) => html("button", { type: "button", onclick: () => this.choose(pane) }, pane)));

  constructor() {
    document.body.append(this.element);
    this.choose(PANES[0]);
  }

  choose(pane) {
    document.body.dataset.pane = pane.toLowerCase();
    for (const button of this.element.children) button.setAttribute("aria-current", button.textContent === pane);
    document.querySelector("[data-testid=stMain]").scrollTo(0, 0);
  }

  destroy() {
    this.element.remove();
  }
}
