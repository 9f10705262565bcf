// The figure on show: the player, the drawing, and the controls that were solved ahead.
import { button, html } from "../dom.js";
import { StillDrawing } from "../host/still_drawing.js";
import Player from "../player/player.js";
import { catalogue, load } from "./files.js";

/** Its buttons lead to figures that are at hand, so it needs no server to offer them. Nothing can be dragged. */
class SitePlayer extends Player {
  load(show, theme) {
    super.load(show, theme);
    for (const panel of this.panels.values()) panel.handles.element.inert = true;
    const offers = Object.entries(show.offers).map(([name, label]) => button(label, () => this.data.press(name)));
    (show.notes.length ? this.notes : this.offers).append(...offers);
  }
}

function control({ title, help, labels, slider }, chosen, choose) {
  if (!slider) {
    const options = labels.map((label, i) => html("option", { selected: i === chosen }, label));
    return html("label", { title: help }, title, html("select", { onchange: ({ target }) => choose(target.selectedIndex) }, options));
  }
  const shown = html("output", {}, labels[chosen]);
  const slide = ({ target }) => {
    shown.value = target.ariaValueText = labels[target.value];
    choose(Number(target.value));
  };
  return html("label", { title: help }, html("span", {}, title, " ", shown),
    html("input", {
      // The role keeps the arrow keys from the player.
      type: "range", role: "slider", max: labels.length - 1, value: chosen, "aria-label": title, "aria-valuetext": labels[chosen], oninput: slide,
    }));
}

/** `choose(place, index)` hears of each change. */
export const controlsOf = (controls, figure, choose) =>
  figure.settings.map(({ chosen }, place) => control(controls[place], chosen, (index) => choose(place, index)));

export class Stage {
  problem = html("div", { class: "site-problem" });
  figure = html("div", { class: "site-figure" });
  needs = html("p", { class: "site-needs", "data-testid": "needs" });
  drawing = new StillDrawing(this.problem);

  /** A new `opening` sends the player to the figure's own step. */
  async show(figure, { opening, cameras, clicker = false, press }) {
    const turn = (this.turn = {});
    const { palette, plotly } = catalogue;
    this.needs.innerHTML = figure.needs;
    this.problem.classList.toggle("drawn", Boolean(figure.data.picture || figure.data.drawing?.nodes.length));
    this.figure.ariaBusy = "true";
    const [solved] = figure.file ? await Promise.all([load(figure.file), load(plotly), document.fonts.ready]) : [];
    if (turn !== this.turn) return;
    this.drawing.update({ ...figure.data, palette });
    this.figure.ariaBusy = "false";
    if (!solved) {
      this.dropPlayer();
      return this.drawing.draw(null);
    }
    this.player ??= new SitePlayer(this.figure, window.Plotly);
    if (opening !== this.player.data?.opening) this.player.clock.play(false);
    const data = { ...figure.data, ...solved, palette, opening, clicker, press };
    this.player.update({ ...data, cameras: [...cameras, ...(data.cameras ?? [])] }, null);
  }

  /** It would take the keys that scroll the page. */
  dropPlayer() {
    this.player?.destroy();
    this.player = this.turn = null;
  }
}
