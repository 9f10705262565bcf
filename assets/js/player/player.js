// Plays a Show (pages/common/display/show.py): one clock moves every panel, the text and the drawing.
import { button, html, reconcile } from "../dom.js";
import { drag } from "../drag.js";
import { unrestored } from "../host/keeper.js";
import { Panes } from "../host/panes.js";
import { Glossary } from "./glossary.js";
import { Heading } from "./heading.js";
import { atStep } from "./motion.js";
import { Panel } from "./panel.js";
import { Tabs } from "./tabs.js";
import { themeOf } from "../theme.js";
import { Transport } from "./transport.js";

// A player narrower than this, in pixels, shows one panel at a time.
const NARROW = 580;

const recall = (page) => JSON.parse(sessionStorage.getItem(`maxent-step-${page}`));

export default class Player {
  /** The whole Show that follows an early one: see rest.js. */
  static rest = null;
  panels = new Map();
  /** The camera and tab of each panel that has made way for a first look. */
  away = new Map();
  glossary = new Glossary();
  heading = new Heading();
  tabs = new Tabs(() => this.requestDraw());

  constructor(parent, Plotly) {
    this.Plotly = Plotly;
    this.clock = new Transport(() => this.requestDraw());
    this.grid = html("div", { class: "panels" });
    this.notes = html("div", { class: "notes", role: "status", "data-testid": "notes" });
    this.readouts = html("dl", { class: "readouts" });
    this.sentence = html("p", { class: "sentence", "data-testid": "sentence" });
    this.saver = button("Save a figure", () => this.saveFigure(), "save");
    this.offers = html("div", { class: "offers" });
    this.share = button("Share", () => this.act("share", { cameras: this.cameras }));
    this.element = html("section",
      { class: "lab player", tabindex: 0, "data-testid": "player", "aria-label": "Player" },
      this.heading.element, this.notes, this.tabs.element, this.grid, this.readouts, this.sentence,
      html("div", { class: "transport" }, this.clock.element, this.offers, this.saver, this.share),
      this.glossary.card);
    parent.append(this.element);
    this.heading.miniature.onclick = () => this.panes?.choose("Drawing");
    this.point = () => (this.clicked = true);
    this.press = (event) => {
      this.clicked = false;
      this.clock.press(event, this.data?.clicker);
    };
    document.addEventListener("keydown", this.press);
    document.addEventListener("pointerdown", this.point, true);
    addEventListener("maxent-paint-wanted", this.paint);
    this.resizes = new ResizeObserver(() => this.data && this.refresh());
    this.resizes.observe(this.grid);
  }

  update(data, send) {
    if (send && unrestored(data)) return;
    if (data.early && data.early === Player.rest?.early) data = { ...data, show: Player.rest.show };
    const before = this.data;
    Object.assign(this, { data, send });
    if (data.panes) this.panes ??= new Panes();
    if (data.explanations !== before?.explanations) this.explain(JSON.parse(data.explanations));
    this.share.hidden = !send;
    drag.player = this;
    if (drag.overtakes(data, before)) return;
    this.previewing = false;
    this.grid.style.flex = "";
    this.refresh(data.show === this.played ? this.show : JSON.parse(data.show));
    this.played = data.show;
    // A menu that was just clicked would keep the arrow keys from the clock.
    const menu = "[role=radiogroup] *, [data-testid=stSelectbox] [aria-expanded=false]";
    if (this.clicked && document.activeElement.matches(menu) && !document.activeElement.closest("[role=dialog]")) {
      this.element.focus({ preventScroll: true });
    }
    // Stay at the same step, or at the end, until another scene is opened.
    const last = this.show.steps - 1;
    const kept = this.place ?? (send && recall(data.page));
    const stays = kept && kept.opening === data.opening;
    let step = data.step ?? this.show.start;
    if (stays) step = kept.story !== this.show.story ? this.show.start : kept.ended ? last : kept.step;
    if (step < 0) step = last;
    // Among a run's first steps, the place stays the one wanted until the visitor moves.
    this.parked = this.show.provisional ? Math.min(step, last) : null;
    this.clock.load(this.show.steps, step, this.show.counter, this.show.provisional);
  }

  /** A drag begins: the step, the panels' size, the axes and the camera stay as they are. */
  hold() {
    this.clock.play(false);
    this.element.ariaBusy = "true";
    const isWhole = this.panels.size && !this.show.provisional; // Or a preview is laid out otherwise.
    if (isWhole) this.grid.style.flex = `0 0 ${this.grid.getBoundingClientRect().height}px`;
    for (const panel of this.panels.values()) panel.hold();
  }

  /** Show what a drag would lead to. */
  preview(show) {
    Object.assign(this, { previewing: true, played: null, previews: (this.previews ?? 0) + 1 });
    this.load(show, this.theme);
    this.clock.load(show.steps, this.place && !this.place.ended ? this.place.step : show.steps - 1, show.counter);
  }

  explain({ heading, ...terms }) {
    this.glossary.load(terms);
    this.heading.load(heading, this.glossary);
    this.theme = null;
  }

  /** Type grows with the screen, so a new size can be a new theme. */
  refresh(show = this.show) {
    const theme = themeOf(this.element, this.data.palette);
    if (show !== this.show || theme.id !== this.theme?.id) this.load(show, theme);
    if (this.panes) themeOf(this.element, this.data.palette, this.panes.element);
    const isLow = getComputedStyle(this.element).getPropertyValue("--one-row"); // Its host says so.
    this.narrow = this.element.clientWidth < NARROW || (Boolean(isLow) && new Set(show.areas).size > 1);
    this.frame ??= requestAnimationFrame(() => this.draw());
  }

  load(show, theme) {
    Object.assign(this, { show, theme, pointed: null, shows: (this.shows ?? 0) + (this.previewing ? 0 : 1) });
    for (const [name, panel] of this.panels) {
      if (name in show.panels) continue;
      if (show.provisional) this.away.set(name, { given: panel.camera, opened: panel.opened, chosen: name === this.tabs.chosen });
      panel.destroy();
      panel.element.remove();
      this.panels.delete(name);
    }
    for (const [name, spec] of Object.entries(show.panels)) {
      if (!this.panels.has(name)) this.addPanel(name);
      this.panels.get(name).load(spec, theme, this.previewing);
    }
    this.tabs.load(show.panels);
    for (const [name, { chosen, ...aimed }] of this.away) {
      if (this.panels.has(name)) {
        Object.assign(this.panels.get(name), aimed);
        if (chosen) this.tabs.mark(name);
      }
      if (this.panels.has(name) || !show.provisional) this.away.delete(name);
    }
    this.heading.suggest(show.suggestion, this.panels.size && !(show.provisional && show.steps < 2));
    this.readouts.replaceChildren(...Object.keys(show.readouts).map((label) =>
      html("div", {}, html("dt", {}, this.glossary.explaining(this.glossary.termsFor(label), label)),
        html("dd", { "data-readout": label }))));
    Object.assign(this.grid.style, {
      gridTemplateAreas: show.areas.map((row) => `"${row}"`).join(" "),
      gridTemplateColumns: show.columns.map((share) => `minmax(0, ${share}fr)`).join(" "),
    });
    const offers = Object.entries(this.send ? show.offers : {})
      .map(([name, label]) => button(label, () => this.act(name)));
    for (const element of [this.element, this.notes]) element.classList.toggle("hint", !this.panels.size);
    this.notes.replaceChildren(...show.notes.map((note) => html("p", {}, note)));
    this.offers.replaceChildren();
    (show.notes.length ? this.notes : this.offers).append(...offers);
    this.saver.hidden = !this.panels.size || Boolean(show.provisional);
  }

  async saveFigure() {
    const { ExportDialog } = await import("../export/dialog.js");
    (this.exporter ??= new ExportDialog(this)).open();
  }

  get cameras() {
    return [...this.panels].flatMap(([panel, { camera }]) => (camera ? [{ ...camera, panel }] : []));
  }

  addPanel(name) {
    const panel = new Panel(name, this.Plotly, this.glossary, {
      onPoint: (paint) => {
        this.pointed = paint;
        this.paint();
      },
    });
    this.panels.set(name, panel);
    this.grid.append(panel.element);
  }

  act(name, details) {
    this.send?.("action", { name, step: this.clock.step, ...details });
  }

  requestDraw() {
    const { step, steps } = this.clock;
    if (!this.show) return;
    if (step !== this.parked) this.parked = null;
    if (steps > 1 && !this.previewing && this.parked === null) {
      this.place = { opening: this.data.opening, story: this.show.story, step, ended: this.clock.ended };
      if (this.send) sessionStorage.setItem(`maxent-step-${this.data.page}`, JSON.stringify(this.place));
    }
    this.element.ariaBusy = "true";
    this.frame ??= requestAnimationFrame(() => this.draw());
  }

  async draw() {
    const { show, shows, previews = 0, data } = this;
    const { step } = this.clock;
    this.frame = null;
    this.element.classList.toggle("narrow", this.narrow);
    for (const [name, panel] of this.panels) {
      const camera = data.cameras?.find((camera) => camera.panel === name);
      panel.aim(camera, JSON.stringify([data.opening, camera]));
      panel.element.hidden = this.narrow && name !== this.tabs.chosen;
    }
    reconcile(this.sentence, this.glossary.marked(atStep(show.sentence, step)));
    this.sentence.ariaLive = this.clock.playing ? "off" : "polite";
    for (const value of this.readouts.querySelectorAll("dd")) {
      reconcile(value, [document.createTextNode(atStep(show.readouts[value.dataset.readout], step))]);
    }
    this.paint();
    await Promise.all([...this.panels.values()].map((panel) => panel.draw(step)));
    Object.assign(this.element.dataset, { step, steps: show.steps, shows, previews, revision: data.revision });
    this.element.ariaBusy = String(this.frame != null || Boolean(drag.latest || show.provisional));
  }

  paint = () => {
    if (!this.show) return;
    const paint = this.pointed ?? atStep(this.show.paint, this.clock.step);
    dispatchEvent(new CustomEvent("maxent-paint", { detail: { paint, revision: this.data.revision } }));
  };

  destroy() {
    drag.leave(this);
    this.clock.play(false);
    cancelAnimationFrame(this.frame);
    document.removeEventListener("keydown", this.press);
    document.removeEventListener("pointerdown", this.point, true);
    removeEventListener("maxent-paint-wanted", this.paint);
    this.resizes.disconnect();
    this.glossary.destroy();
    this.panes?.destroy();
    for (const panel of this.panels.values()) panel.destroy();
    this.element.remove();
  }
}
