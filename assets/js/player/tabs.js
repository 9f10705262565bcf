// Which panel shows where there is room for only one.
import { html } from "../dom.js";

export class Tabs {
  element = html("div", { class: "tabs", role: "group", "aria-label": "Pictures" });

  constructor(onChoose) {
    this.onChoose = onChoose;
  }

  load(panels) {
    const tabs = Object.entries(panels).map(([name, { tab }]) => [name, tab || name[0].toUpperCase() + name.slice(1)]);
    if (String(tabs) === this.loaded) return;
    this.loaded = String(tabs);
    this.element.replaceChildren(...tabs.map(([name, label]) =>
      html("button", { type: "button", "data-tab": name, onclick: () => this.choose(name) }, label)));
    this.element.hidden = tabs.length < 2;
    this.mark(tabs[0]?.[0]);
  }

  mark(name) {
    this.chosen = name;
    for (const tab of this.element.children) tab.setAttribute("aria-current", tab.dataset.tab === name);
  }

  choose(name) {
    this.mark(name);
    this.onChoose();
  }
}
