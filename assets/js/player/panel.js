// One titled panel of the player: a Plotly figure, a table or a message.
import { axisTitles, silence } from "./axes.js";
import { forPlotly, fromPlotly, liveCamera, steppedBack } from "./camera.js";
import { html, icon, reconcile } from "../dom.js";
import { Handles } from "./handle.js";
import { Legend } from "./legend.js";
import { Marks, isMarks } from "./marks.js";
import { atStep, moves } from "./motion.js";
import { viewOf } from "./projection.js";
import { frameOf, holdStill } from "./still.js";
import { Tags, isTags } from "./tags.js";
import { template } from "../theme.js";
import { scrollOrTurn } from "./touch.js";

const CONFIG = { displayModeBar: false, typesetMath: false, showTips: false, doubleClick: false };

const table = ([head, ...rows]) =>
  html("table", {},
    html("thead", {}, html("tr", {}, head.map((cell) => html("th", {}, cell)))),
    html("tbody", {}, rows.map((row) => html("tr", {}, row.map((cell) => html("td", {}, cell))))));

export class Panel {
  constructor(name, Plotly, glossary, { onPoint }) {
    Object.assign(this, { Plotly, glossary, onPoint });
    const touch = () => (this.touched = true);
    this.title = html("span", { class: "title" });
    this.kind = html("span", { class: "kind" });
    this.help = html("button", { type: "button", class: "term help", "aria-label": "What the axes show" }, icon("help"));
    this.legend = new Legend();
    this.plot = html("div", { class: "plot", role: "img", onpointerdown: touch, onwheel: touch });
    this.plot.addEventListener("click", ({ target }) => target.closest("text[class$=title]") && setTimeout(() => this.help.click()));
    scrollOrTurn(this.plot);
    this.tags = new Tags(this.plot, glossary);
    this.marks = new Marks();
    this.handles = new Handles(this.plot);
    this.body = html("div", { class: "body" }, this.plot, this.marks.element, this.tags.element, this.handles.element);
    this.element = html("figure", { class: "panel", "data-panel": name, style: `grid-area: ${name}` },
      html("figcaption", {}, this.title, this.help, this.kind), this.body, this.legend.element);
  }

  /** Keep the axes and the camera as they are, for the previews of a drag. */
  hold() {
    this.still ??= frameOf(this.plot);
    this.touched = true;
  }

  load(spec, theme, previewing) {
    // A preview may put another picture in this panel, which has axes of its own.
    if (!previewing || spec.tab !== this.spec?.tab) this.still = null;
    const marked = spec.data.filter((trace) => isMarks(trace, previewing));
    const plotted = spec.data.filter((trace) => !isTags(trace) && !marked.includes(trace));
    const moving = moves([plotted, spec.layout, spec.rows, spec.message]);
    Object.assign(this, { spec, theme, plotted, moving, marked, drawn: null });
    this.explain(spec);
    this.legend.load(spec.data, theme, this.glossary);
    this.tags.load(atStep(spec.data.filter(isTags), 0, theme.recolour), [...plotted, ...marked], atStep(spec.layout, 0), atStep(spec.handles, 0));
    if (!spec.data.length) this.destroy();
    else if (this.plot.dataset.text) this.plot.replaceChildren();
    this.plot.dataset.text = spec.data.length ? "" : "yes";
    this.plot.setAttribute("role", spec.data.length ? "img" : "group");
    this.plot.tabIndex = spec.rows.length ? 0 : -1;
  }

  explain({ kind, layout }) {
    const { glossary } = this;
    const [badge] = glossary.badges[kind] ?? [];
    this.kind.replaceChildren(...(badge ? [glossary.explaining([badge], badge)] : []));
    const terms = [...new Set(axisTitles(atStep(layout, 0)).flatMap((title) => glossary.termsFor(title)))];
    this.help.dataset.terms = JSON.stringify(terms);
    this.help.hidden = !terms.length || Boolean(layout.scene);
  }

  /** Start from a scene's `camera`, if it has one, each time that another is `opened`. */
  aim(camera, opened) {
    if (opened === this.opened) return;
    Object.assign(this, { opened, given: camera });
    if (camera) Object.assign(this, { touched: false, drawn: null });
  }

  /** The camera that the visitor or the scene has chosen, if the figure is solid. */
  get camera() {
    const scene = this.touched && this.plot._fullLayout?.scene?._scene;
    return this.spec.layout.scene && (scene ? liveCamera(scene, this.distance) : this.given);
  }

  figure(step) {
    const { data, layout } = atStep({ data: this.plotted, layout: this.spec.layout }, step, this.theme.recolour);
    const size = { width: this.body.clientWidth, height: this.body.clientHeight };
    if (layout.scene) {
      // A touch rotation is lost on the next update unless the live camera is copied in.
      const live = this.touched && this.plot._fullLayout?.scene?._scene?.getCamera();
      // Plotly fits a 3-D scene to the height alone, so step back from one in a narrow panel.
      if (!live) this.distance = Math.max(1, (1.05 * size.height) / size.width);
      layout.scene.camera = live || forPlotly(steppedBack(this.given ?? fromPlotly(layout.scene.camera), this.distance));
    }
    if (this.still) holdStill(layout, this.still, this.handles.dragged);
    for (const side in layout.margin) layout.margin[side] *= this.theme.scale;
    return { data, layout: { ...layout, ...size, showlegend: false, template: template(this.theme) } };
  }

  draw(step) {
    const { spec, plot, body } = this;
    reconcile(this.title, this.glossary.marked(atStep(spec.title, step)));
    if (this.element.hidden) return cancelAnimationFrame(this.frame);
    this.legend.draw(step, body.clientWidth);
    plot.setAttribute("aria-label", this.title.textContent);
    this.handles.load(spec.handles, step);
    this.marks.load(atStep(this.marked, step, this.theme.recolour));
    const state = `${this.moving && step} ${body.clientWidth} ${body.clientHeight}`;
    if (state === this.drawn) return this.overlay();
    this.drawn = state;
    if (!spec.data.length) return this.write(step);
    const fresh = !plot._fullLayout;
    const figure = this.figure(step);
    silence(figure.layout);
    // A drag often changes nothing but the marks.
    const plottedBefore = this.plottedText;
    this.plottedText = this.still && JSON.stringify(figure);
    if (!fresh && this.plottedText && this.plottedText === plottedBefore) return this.overlay();
    const drawing = this.Plotly.react(plot, { ...figure, config: CONFIG });
    if (fresh) {
      const point = ({ points: [{ data, pointNumber }] }) => this.onPoint(data.meta?.paints?.[pointNumber]);
      plot.on("plotly_hover", point);
      plot.on("plotly_click", point);
      plot.on("plotly_unhover", () => this.onPoint(null));
    }
    return drawing.then(this.overlay);
  }

  /** Place what is drawn over the figure: at every frame in 3-D, whose camera moves unannounced. */
  overlay = () => {
    cancelAnimationFrame(this.frame);
    const view = viewOf(this.plot);
    if (!view) return;
    for (const layer of [this.marks, this.tags, this.handles]) layer.place(view);
    if (view.spans.length === 3) this.frame = requestAnimationFrame(this.overlay);
  };

  /** The table or the message. */
  write(step) {
    const rows = atStep(this.spec.rows, step);
    this.plot.replaceChildren(rows.length ? table(rows) : html("p", {}, atStep(this.spec.message, step)));
  }

  destroy() {
    this.Plotly.purge(this.plot);
  }
}
