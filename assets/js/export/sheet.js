// A panel laid out again, unseen, on white paper of a chosen size.
// It is laid out at the player's own type size and then scaled, so marks keep their proportions.
import { html } from "../dom.js";
import { Canvas } from "../editor/canvas.js";
import { fromPlotly } from "../player/camera.js";
import { atStep, moves } from "../player/motion.js";
import { Panel } from "../player/panel.js";
import { viewOf } from "../player/projection.js";
import { isTags } from "../player/tags.js";
import { template, themeOf } from "../theme.js";
import { fontOf, inkOf, measure } from "./ink.js";
import { hasAxes, solidFigure, viewFor } from "./solid.js";
import { tidy, wrapped } from "./tidy.js";

export const SMALLEST_TYPE = 4;
// A label is left out sooner than the type shrinks to less than this share for its sake.
const SMALLEST_SHARE = 0.6;
const SHRINK = 0.9;
// In pixels. A diagram, which has no scale to read, is drawn by its page for a phone or more.
const LEAST_PLOT = [130, 105];
const LEAST_DIAGRAM = [260, 190];
const FLAT_AXES = ["xaxis", "yaxis"];

const pause = () => new Promise((resolve) => setTimeout(resolve));

export class Sheet {
  /**
   * `figure` has a panel's `spec` and `camera`, or a `drawing` with its `paint`, and the Show's `notes`.
   * `style` has `width`, `height` and `type` in points, `font`, and which of the parts to show.
   */
  constructor({ Plotly, palette, badges }, figure, style) {
    Object.assign(this, { Plotly, figure, style });
    const unexplained = { badges, termsFor: () => [], marked: (text) => [new Text(text)], explaining: (_, text) => text };
    this.panel = new Panel("sheet", Plotly, unexplained, {});
    this.caption = this.panel.element.querySelector("figcaption");
    this.element = html("div", { class: "lab sheet", inert: true, style: `font-family: ${style.font}` }, this.panel.element,
      style.notes ? figure.notes.map((note) => html("p", {}, note)) : []);
    document.body.append(this.element);
    this.theme = themeOf(this.element, palette);
    const { spec } = figure;
    this.panel.load({ ...spec, kind: style.badge ? spec.kind : "" }, this.theme);
    this.panel.legend.element.hidden = !style.key;
    if (figure.drawing) this.canvas = new Canvas();
  }

  /**
   * Finds the largest type, up to the one asked for, at which all these steps fit, and one frame
   * that holds them all. `report` hears of each step, and may throw to stop.
   */
  async settle(steps, report = () => {}) {
    let tolerable;
    for (let type = this.style.type; type >= SMALLEST_TYPE; type = Math.floor(2 * SHRINK * type) / 2) {
      if (tolerable && type < SMALLEST_SHARE * tolerable.type) break;
      const outcome = await this.attempt(type, steps, report, Boolean(tolerable));
      if (outcome?.lost === 0) return outcome;
      tolerable ??= outcome;
    }
    if (!tolerable) throw new RangeError(`This does not fit, even in ${SMALLEST_TYPE} pt type. Choose a larger size.`);
    this.resize(tolerable.type, steps);
    this.frame = tolerable.frame;
    return tolerable;
  }

  /** Null if a step is cramped, or loses a label when that is `strict`. */
  async attempt(type, steps, report, strict) {
    this.resize(type, steps);
    const frame = { margin: {}, ranges: {} };
    let lost = 0;
    for (const [i, step] of steps.entries()) {
      report(i / steps.length);
      const drawn = await this.draw(step);
      if (drawn.cramped || (strict && drawn.lost)) return null;
      lost = Math.max(lost, drawn.lost);
      this.widen(frame, drawn.view);
      await pause();
    }
    this.frame = frame;
    return { type, lost, frame };
  }

  /** The title gets the room of the longest, and the key that of all its entries. */
  resize(type, steps) {
    this.frame = null;
    this.points = type / this.theme.font.size;
    const [width, height] = [this.style.width, this.style.height].map((length) => `${length / this.points}px`);
    Object.assign(this.element.style, { width, height });
    this.caption.style.minHeight = "";
    this.caption.style.minHeight = `${Math.max(...steps.map((step) => Math.ceil(this.entitle(step).getBoundingClientRect().height)))}px`;
    const { legend } = this.panel;
    const used = new Set(steps.flatMap((step) => legend.entriesAt(step)));
    for (const entry of legend.entries) entry.element.hidden = !used.has(entry);
  }

  entitle(step) {
    this.panel.title.textContent = this.style.title ? atStep(this.figure.spec.title, step) : "";
    return this.caption;
  }

  /** Grow `frame` to the margins, the automatic ranges or the 3-D extents of the figure just drawn. */
  widen(frame, view) {
    const { margin, ranges } = frame;
    frame.extents = view?.extents?.map(([low, high], k) => [Math.min(low, frame.extents?.[k][0] ?? low), Math.max(high, frame.extents?.[k][1] ?? high)]);
    const full = this.panel.plot._fullLayout;
    if (!full) return;
    for (const side of "lrtb") margin[side] = Math.max(margin[side] ?? 0, full._size[side]);
    for (const name of FLAT_AXES.filter((name) => full[name]?.autorange && !moves(this.figure.spec.layout[name]))) {
      const [[from, to], held] = [full[name].range, ranges[name] ?? full[name].range];
      const [first, last] = from < to ? [Math.min, Math.max] : [Math.max, Math.min];
      ranges[name] = [first(from, held[0]), last(to, held[1])];
    }
  }

  /** Says whether the step is too `cramped` to read, and how many labels it `lost`. */
  async draw(step) {
    const { panel, figure: { spec } } = this;
    this.entitle(step);
    const shown = panel.legend.entriesAt(step);
    for (const entry of panel.legend.entries) entry.element.style.visibility = shown.includes(entry) ? "" : "hidden";
    const size = [panel.body.clientWidth, panel.body.clientHeight];
    if (!spec.data.length && !this.canvas) {
      panel.write(step);
      return { cramped: panel.plot.scrollWidth > size[0] || panel.plot.scrollHeight > size[1], lost: 0 };
    }
    const least = this.canvas || spec.layout.yaxis?.visible === false ? LEAST_DIAGRAM : LEAST_PLOT;
    if (size.some((length, k) => length < least[k])) return { cramped: true };
    if (this.canvas) return this.drawGraph(step);
    const { data, layout } = atStep({ data: spec.data, layout: spec.layout }, step);
    const traces = data.filter((trace) => !isTags(trace));
    const { view, cramped, lost } = layout.scene ? this.drawSolid(traces, layout.scene, size) : await this.drawFlat(traces, layout, size);
    panel.tags.placed = null;
    panel.tags.place(view);
    const unplaced = [...panel.tags.element.querySelectorAll("div > span:not(.tick)")].filter(({ style }) => style.visibility !== "visible");
    return { view, cramped: cramped || unplaced.some((label) => panel.tags.axes.contains(label)), lost: lost + unplaced.length };
  }

  drawGraph(step) {
    const { drawing, mode, paint } = this.figure;
    this.panel.plot.replaceChildren(this.canvas.element);
    this.canvas.fit(drawing);
    this.canvas.draw(drawing, { mode, paint: atStep(paint, step) });
    const { element } = this.canvas;
    const { left, right } = element.getBoundingClientRect();
    const boxes = [...element.querySelectorAll("text")].map((text) => text.getBoundingClientRect());
    return { cramped: boxes.some((box) => box.left < left || box.right > right), lost: element.querySelectorAll(".ellipsis").length };
  }

  drawSolid(traces, scene, [width, height]) {
    const { font, colours } = this.theme;
    const upright = measure(scene.zaxis.title?.text ?? "", fontOf(getComputedStyle(this.element))).width * font.size;
    const room = hasAxes(scene) ? [38 + Math.min(upright, 0.2 * width), 12, width - 34, height - 34]
      : this.panel.tags.tags.length ? [0.15 * width, 26, 0.85 * width, height - 26] : [10, 10, width - 10, height - 10];
    const shown = traces.filter(({ visible, opacity }) => visible !== false && opacity !== 0);
    const view = viewFor(scene, this.figure.camera ?? fromPlotly(scene.camera), room, shown, this.frame?.extents);
    // Only the labels decide what fits, so the slow part waits for the frame.
    if (this.frame) this.panel.plot.replaceChildren(solidFigure(shown, scene, view, colours));
    return { view, cramped: room[2] - room[0] < LEAST_PLOT[0] || room[3] - room[1] < LEAST_PLOT[1], lost: 0 };
  }

  async drawFlat(data, layout, [width, height]) {
    const { plot } = this.panel;
    const font = { ...fontOf(getComputedStyle(this.element)), size: this.theme.font.size };
    FLAT_AXES.forEach((name, k) => {
      const title = layout[name]?.title;
      if (title?.text) title.text = wrapped(title.text, font, [width, height][k] - 12);
      const range = this.frame?.ranges[name];
      layout[name] = { ...layout[name], ticklabeloverflow: "allow", ticklabelstandoff: 2, ...(range && { range: [...range], autorange: false }) };
    });
    for (const note of layout.annotations ?? []) note.text = wrapped(note.text ?? "", { ...font, ...note.font }, width - 12);
    layout.margin = { ...layout.margin, ...this.frame?.margin };
    this.untidy?.();
    await this.Plotly.react(plot, {
      data, layout: { ...layout, width, height, showlegend: false, template: template(this.theme) }, config: { staticPlot: true, typesetMath: false },
    });
    const { lost, untitled, undo } = tidy(plot);
    this.untidy = undo;
    const { w, h } = plot._fullLayout._size;
    return { view: viewOf(plot), cramped: untitled || w < LEAST_PLOT[0] || h < LEAST_PLOT[1], lost };
  }

  /** The picture (see svg.js) of a step, once the sheet is settled. */
  async picture(step) {
    await this.draw(step);
    await pause();
    const { points, style } = this;
    return { items: await inkOf(this.element), width: style.width / points, height: style.height / points, points };
  }

  destroy() {
    this.panel.destroy();
    this.element.remove();
  }
}
