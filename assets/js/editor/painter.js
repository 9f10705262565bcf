// The picture painter, with its sliders. The picture is rows of characters (pages/images/picture.py).
import { button, clamp, html, reconcile, svg } from "../dom.js";
import { ARROWS, drag } from "../drag.js";
import { unrestored } from "../host/keeper.js";
import { Draft, travelOf } from "./draft.js";
import { themeOf } from "../theme.js";

const RETRY_MS = 3000;
const WIDTHS = [1, 3, 5];
const HINT = "The original, before the noise. Paint on it.";
const KEYS = "Keys: arrows move, Space paints, Shift and arrows draw, 1 to 4 choose a colour, B the brush.";

/** `rows` with a round brush of this `width` drawn from one pixel to another. */
function stroked(rows, from, to, width, shade) {
  const length = Math.max(...to.map((end, k) => Math.abs(end - from[k])), 1);
  const centres = Array.from({ length: length + 1 }, (_, i) => from.map((start, k) => Math.round(start + ((to[k] - start) * i) / length)));
  const isUnder = (x, y) => centres.some(([u, v]) => Math.hypot(x - u, y - v) < width / 2);
  return rows.map((row, y) => Array.from(row, (old, x) => (isUnder(x, y) ? shade : old)).join(""));
}

const outline = (rows, shades) => rows.flatMap((row, y) =>
  Array.from(row.matchAll(new RegExp(`[${shades}]+`, "g")), ({ 0: run, index }) => `M${index} ${y}h${run.length}v1H${index}z`)).join("");

export function drawPicture(canvas, rows, brushes, ...over) {
  const [width, height] = [rows[0].length, rows.length];
  canvas.setAttribute("viewBox", `0 0 ${width} ${height}`);
  const patches = brushes.map(({ colour, shades }) => svg("path", { fill: colour, d: outline(rows, shades) }));
  reconcile(canvas, [...patches, svg("rect", { width, height }), ...over]);
}

export default class Painter {
  colour = Infinity;
  width = WIDTHS[1];
  cursor = [0, 0];
  sliders = new Map();

  constructor(parent) {
    this.canvas = svg("svg", {
      class: "pixels", tabindex: 0, role: "application", "aria-label": "Your picture", "aria-description": KEYS, "data-testid": "graph-editor",
      onpointerdown: (event) => {
        if (event.button !== 0 || !event.isPrimary || !this.draft) return;
        this.canvas.setPointerCapture(event.pointerId);
        Object.assign(this, { pressed: true, keyboard: false, cursor: this.pixelAt(event) });
        this.paintTo(this.cursor);
      },
      onpointermove: (event) => this.pressed && event.isPrimary && this.paintTo(this.pixelAt(event)),
      onlostpointercapture: (event) => event.isPrimary && this.lift(),
      onkeydown: (event) => this.press(event),
      onkeyup: ({ key }) => (key === "Tab" ? this.render((this.keyboard = true)) : ["Shift", " ", "Enter"].includes(key) && this.lift()),
      onblur: () => this.pressed || this.lift((this.keyboard = false)),
    });
    this.undoer = button("Undo", () => this.travel("past", "future"), "undo");
    this.redoer = button("Redo", () => this.travel("future", "past"), "redo");
    this.swatches = [0, 1, 2, 3].map((colour) => html("button", { type: "button", class: "swatch", onclick: () => this.render((this.colour = colour)) }));
    this.widener = button("Brush", () => this.widen());
    const clear = () => this.commit({ pixels: this.settings.pixels.map((row) => this.brushes[0].shade.repeat(row.length)) });
    this.status = html("div", { class: "status", role: "status" });
    this.rack = html("div", { class: "sliders" });
    this.element = html("section", { class: "lab editor painter", "aria-label": "Painter" },
      html("div", { class: "tools" }, this.undoer, this.redoer, this.swatches, this.widener, button("Clear", clear)),
      html("div", { class: "frame" }, this.canvas), this.status, this.rack);
    parent.append(this.element);
    addEventListener("keydown", this.pressAnywhere);
  }

  get settings() {
    return this.draft.drawing.settings.picture;
  }

  get brushes() {
    return this.data.brushes[this.settings.labels];
  }

  get brush() {
    return this.brushes[this.colour] ?? this.brushes.at(-1);
  }

  update(data, send) {
    if (unrestored(data)) return;
    const arriving = data.session !== this.data?.session;
    // A lesson's graphs must stay out of this undo history.
    Object.assign(this, { data, send, draft: Draft.of(`${data.draftName}-pixels`), heard: JSON.parse(data.draft) });
    drag.editor = this;
    themeOf(this.element, data.palette);
    if (this.draft.receive(this.heard)) this.stroke = null;
    else if (arriving && this.draft.revision > this.heard.revision) this.tell();
    for (const [name, most] of Object.entries(data.sliders)) if (!this.sliders.has(name)) this.addSlider(name, most);
    this.render();
  }

  /** Repeated until Python has it, since the server may be down. */
  tell() {
    this.send("edit", { ...this.draft.message(), sent: Date.now() });
    clearTimeout(this.retry);
    this.retry = setTimeout(() => this.draft.revision > this.heard.revision && this.tell(), RETRY_MS);
  }

  /** Says whether anything changed. */
  commit(changes) {
    const picture = { ...this.settings, ...changes };
    const differs = JSON.stringify(picture) !== JSON.stringify(this.settings);
    if (differs) {
      this.draft.edit({ ...this.draft.drawing, settings: { picture } });
      this.edited();
    }
    this.render();
    return differs;
  }

  edited() {
    dispatchEvent(new Event("maxent-edit"));
    this.tell();
  }

  travel(from, to) {
    if (drag.held) return drag.cancel();
    if (this.stroke) this.lift();
    if (!this.draft[from].length) return;
    this.draft.travel(this.draft[from], this.draft[to]);
    this.edited();
    this.render();
  }

  /** The pictures follow the hand, and only letting go changes the work. */
  addSlider(name, max) {
    const release = () => {
      if (!drag.held || drag.latest.action?.name !== name) return;
      const [value] = drag.latest.action.point;
      drag.release(() => {
        if (this.commit({ [name]: value })) return;
        drag.end();
        drag.player?.update(drag.player.data, drag.player.send);
      });
    };
    const title = name[0].toUpperCase() + name.slice(1);
    const input = html("input", {
      type: "range", min: 0, max, step: 0.01, "aria-label": title,
      oninput: () => this.render(drag.move({ action: { name, point: [input.valueAsNumber] } })),
      onkeydown: (event) => {
        this.keyHeld = true;
        if (event.key === "Escape") drag.cancel();
        if (!event.ctrlKey && !event.metaKey) event.stopPropagation();
      },
      onchange: () => this.keyHeld || release(),
      onkeyup: () => release((this.keyHeld = false)),
      onblur: () => release((this.keyHeld = false)),
      onpointerup: release,
    });
    const output = html("b");
    this.sliders.set(name, { input, output });
    this.rack.append(html("label", {}, html("span", {}, title), output, input));
  }

  pixelAt({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.canvas.getScreenCTM().inverse());
    return [Math.floor(x), Math.floor(y)];
  }

  paintTo(pixel) {
    this.stroke = stroked(this.stroke ?? this.settings.pixels, this.cursor, pixel, this.width, this.brush.shade);
    this.cursor = pixel;
    this.render();
  }

  /** A whole stroke is one step of the undo. */
  lift() {
    const { stroke } = this;
    Object.assign(this, { stroke: null, pressed: false });
    if (this.draft) this.commit(stroke && { pixels: stroke });
  }

  widen() {
    this.width = WIDTHS[(WIDTHS.indexOf(this.width) + 1) % WIDTHS.length];
    this.render();
  }

  press(event) {
    const { key } = event;
    if (!this.draft || event.altKey || event.ctrlKey || event.metaKey) return;
    const { pixels } = this.settings;
    const moved = ([dx, dy]) => [clamp(this.cursor[0] + dx, 0, pixels[0].length - 1), clamp(this.cursor[1] + dy, 0, pixels.length - 1)];
    if (ARROWS[key] && (event.shiftKey || this.stroke)) this.paintTo(moved(ARROWS[key]));
    else if (ARROWS[key]) this.cursor = moved(ARROWS[key]);
    else if (key === " " || key === "Enter") this.paintTo((this.cursor = moved([0, 0])));
    else if (key.toLowerCase() === "b") this.widen();
    else if (this.brushes[key - 1]) this.colour = key - 1;
    else if (key === "Escape") Object.assign(this, { stroke: null, pressed: false });
    else return;
    event.preventDefault();
    this.render((this.keyboard = true));
  }

  pressAnywhere = (event) => {
    const way = this.draft && travelOf(event);
    if (way) this.travel(...way);
  };

  render() {
    const [cx, cy] = this.cursor.map((x) => x + 0.5);
    const cursor = svg("circle", { cx, cy, r: this.keyboard ? this.width / 2 : 0 });
    drawPicture(this.canvas, this.stroke ?? this.settings.pixels, this.brushes, cursor);
    this.swatches.forEach((swatch, k) => {
      const brush = this.brushes[k];
      Object.assign(swatch, { hidden: !brush, title: brush?.name ?? "", ariaLabel: brush?.name, ariaPressed: String(brush === this.brush) });
      swatch.style.setProperty("--colour", brush?.colour ?? "");
    });
    this.widener.textContent = `Brush ${this.width}`;
    for (const [tool, history] of [[this.undoer, this.draft.past], [this.redoer, this.draft.future]]) {
      // A disabled button would keep the focus and swallow every key.
      if (!history.length && tool.matches(":focus")) this.canvas.focus({ preventScroll: true });
      tool.disabled = !history.length;
    }
    for (const [name, { input, output }] of this.sliders) {
      const value = drag.held && drag.latest.action?.name === name ? drag.latest.action.point[0] : this.settings[name];
      input.value = value;
      output.textContent = name === "noise" ? `${Number((100 * value).toPrecision(3))}%` : `w = ${value}`;
    }
    const hint = this.keyboard ? KEYS : HINT;
    if (this.status.textContent !== hint) this.status.textContent = hint;
    this.element.dataset.revision = this.draft.id;
  }

  destroy() {
    drag.leave(this);
    clearTimeout(this.retry);
    removeEventListener("keydown", this.pressAnywhere);
    this.element.remove();
  }
}
