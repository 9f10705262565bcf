// "Save a figure": the choices, a preview, and the file. The player loads this when it is first asked for.
import { button, download, html } from "../dom.js";
import { atStep } from "../player/motion.js";
import { FILES } from "./files.js";
import { SMALLEST_TYPE, Sheet } from "./sheet.js";
import { toSvg } from "./svg.js";

const MOST_STEPS = 200;
const POINTS = { cm: 72 / 2.54, in: 72 };
const SIDES = { cm: [3, 40], in: [1.2, 16] };
// Width and height in centimetres, and type in points.
const SIZES = {
  "Beamer slide": [14, 7, 9],
  "Half a Beamer slide": [7, 6.5, 8],
  "PowerPoint or Keynote slide": [30, 15, 18],
  "Paper, one column": [8.5, 6.5, 8],
  "Paper, full width": [17, 8, 9],
};
// The fonts of each list have the same widths, so an SVG fits wherever it is opened.
const FONTS = {
  "Sans serif": 'Helvetica, Arial, "Liberation Sans", sans-serif',
  Serif: '"Times New Roman", Times, "Liberation Serif", serif',
};
const PARTS = { title: "Title", badge: "Badge", key: "Key", notes: "Notes" };
const DRAWING = { title: "", kind: "", data: [], layout: {}, rows: [] };

const field = (label, control) => {
  control.ariaLabel = label;
  return html("label", {}, html("span", {}, label), control);
};
const options = (choices) => choices.map((choice) => (Array.isArray(choice) ? new Option(choice[1], choice[0]) : new Option(choice)));
const menu = (label, name, choices) => field(label, html("select", { name }, options(choices)));
const number = (label, name, limits) => field(label, html("input", { type: "number", name, step: "any", required: true, ...limits }));
const row = (...fields) => html("div", { class: "row" }, fields);

function sentenceOn({ type, lost }, asked) {
  return [type < asked && `The type is reduced to ${type} pt, so that everything fits.`,
    lost && `${lost} ${lost > 1 ? "labels have no room and are" : "label has no room and is"} left out. Try a larger size or smaller type.`,
  ].filter(Boolean).join(" ");
}

export class ExportDialog {
  preview = html("img", { alt: "Preview of the figure" });
  status = html("p", { role: "status" });
  progress = html("progress", { "aria-label": "Progress", hidden: true });
  // Not a submit button, which a sandboxed frame would ignore.
  saver = html("button", { type: "button", class: "primary", onclick: () => this.save() }, "Save");
  stopper = button("Stop", () => this.refresh());
  range = row(number("From step", "from", { min: 0, step: 1 }), number("To step", "to", { min: 0, step: 1 }), number("Every", "every", { min: 1, step: 1, value: 1 }));
  form = html("form", {},
    menu("Figure", "figure", []),
    menu("Size", "size", [...Object.keys(SIZES), "Custom"]),
    row(number("Width", "width"), number("Height", "height"), menu("Unit", "unit", Object.keys(POINTS))),
    row(number("Type size (pt)", "type", { min: SMALLEST_TYPE, max: 48 }), menu("Font", "font", Object.keys(FONTS))),
    row(...Object.entries(PARTS).map(([name, label]) => html("label", { class: "tick" }, html("input", { type: "checkbox", name, checked: true }), label))),
    row(menu("Steps", "file", [["step", "This step"], ["steps", "Numbered files"], ["animation", "Animation (GIF)"]]),
      menu("Format", "format", ["pdf", "svg", "png"].map((format) => [format, format.toUpperCase()]))),
    this.range, row(this.saver, this.stopper));
  element = html("dialog", { class: "about export", role: "dialog", "aria-label": "Save a figure" },
    html("article", {},
      html("header", {}, html("h2", {}, "Save a figure"), button("Close", () => this.element.close(), "close")),
      html("div", { class: "proof" }, html("div", {}, this.preview), this.progress, this.status), this.form));
  fields = this.form.elements;
  unit = "cm";
  work = Promise.resolve();

  constructor(player) {
    this.player = player;
    player.element.append(this.element);
    this.element.onclose = () => (this.job = null);
    this.form.oninput = ({ target }) => this.changed(target.name);
    this.follow("size");
  }

  open() {
    const { show, panels, clock, tabs, data, glossary, Plotly } = this.player;
    const { fields } = this;
    clock.play(false);
    Object.assign(this, { step: clock.step, host: { Plotly, palette: data.palette, badges: glossary.badges } });
    this.figures = new Map([...panels].map(([name, { spec, camera }]) => [name, { spec, camera, notes: show.notes }]));
    const canvas = document.querySelector(".editor .frame .canvas");
    const drawn = canvas?.checkVisibility() ? canvas.drawn : null;
    if (drawn?.drawing.nodes.length) this.figures.set("drawing", { ...drawn, spec: DRAWING, paint: show.paint, notes: [] });
    const chosen = !this.player.narrow && this.figures.has(fields.figure.value) ? fields.figure.value : tabs.chosen;
    fields.figure.replaceChildren(...options([...this.figures].map(([name, { spec }]) =>
      [name, spec === DRAWING ? "The drawing" : atStep(spec.title, this.step) || spec.tab || name])));
    fields.figure.value = chosen;
    if (Number(fields.to.max || -1) !== show.steps - 1) {
      fields.from.max = fields.to.max = fields.to.value = show.steps - 1;
      fields.from.value = 0;
      fields.every.value = Math.ceil(show.steps / MOST_STEPS);
    }
    fields.file.disabled = show.steps < 2;
    if (show.steps < 2) fields.file.value = "step";
    this.preview.removeAttribute("src");
    this.element.showModal();
    this.refresh();
  }

  changed(name) {
    this.follow(name);
    this.refresh();
  }

  /** Keep the size's name, its lengths and their unit in step with the one that changed. */
  follow(name) {
    const { size, width, height, unit, type } = this.fields;
    const preset = ["size", "unit"].includes(name) && SIZES[size.value];
    if (["width", "height", "type"].includes(name)) size.value = "Custom";
    if (preset) type.value = preset[2];
    [width, height].forEach((side, k) => {
      const points = preset ? preset[k] * POINTS.cm : side.value * POINTS[this.unit];
      if (preset || name === "unit") side.value = Number((points / POINTS[unit.value]).toFixed(2));
      [side.min, side.max] = SIDES[unit.value];
    });
    this.unit = unit.value;
  }

  /** The steps to save. Throws if a field is out of bounds. */
  steps() {
    const { file, from, to, every } = this.fields;
    const wrong = this.form.querySelector("input:invalid");
    if (wrong) throw new RangeError(`${wrong.ariaLabel}: ${wrong.validationMessage}`);
    if (file.value === "step") return [this.step];
    const [first, last, gap] = [from, to, every].map((input) => input.valueAsNumber);
    if (first > last) throw new RangeError("The first step comes after the last.");
    const count = Math.ceil((last - first) / gap) + 1;
    if (count > MOST_STEPS) throw new RangeError(`That is ${count} steps, and at most ${MOST_STEPS} can be saved. Take fewer, or raise “Every”.`);
    return Array.from({ length: count }, (_, i) => Math.min(last, first + i * gap));
  }

  /** Does `task` with a sheet of the present choices, unless a newer one replaces it. It gives the status. */
  run(saving, task) {
    const job = (this.job = {});
    const { fields } = this;
    const report = (share) => {
      if (this.job !== job) throw job;
      this.progress.value = share;
    };
    const busy = (is) => {
      this.element.ariaBusy = String(is);
      this.progress.hidden = this.stopper.hidden = !(is && saving);
      this.saver.disabled = is && saving;
    };
    busy(true);
    this.work = this.work.then(async () => {
      let sheet;
      try {
        report(0);
        const steps = this.steps();
        const [width, height] = [fields.width, fields.height].map((side) => side.value * POINTS[this.unit]);
        const parts = Object.fromEntries(Object.keys(PARTS).map((name) => [name, fields[name].checked]));
        const style = { width, height, type: fields.type.valueAsNumber, font: FONTS[fields.font.value], ...parts };
        sheet = new Sheet(this.host, this.figures.get(fields.figure.value), style);
        this.status.textContent = await task(sheet, steps, report);
        this.element.classList.remove("refused");
      } catch (error) {
        if (error === job) return;
        this.status.textContent = error instanceof RangeError ? error.message : "This browser could not make the figure.";
        this.element.classList.add("refused");
        if (!(error instanceof RangeError)) reportError(error);
      } finally {
        sheet?.destroy();
        if (this.job === job) busy(false);
      }
    });
  }

  refresh() {
    const { fields } = this;
    const { spec, notes } = this.figures.get(fields.figure.value);
    const present = { title: spec.title, badge: spec.kind, key: spec.data.some((trace) => trace.showlegend), notes: notes.length };
    for (const name in PARTS) fields[name].parentElement.hidden = !present[name];
    this.range.hidden = fields.file.value === "step";
    for (const input of this.range.querySelectorAll("input")) input.disabled = this.range.hidden;
    fields.format.parentElement.hidden = fields.file.value === "animation";
    this.run(false, async (sheet, steps, report) => {
      const shown = steps.find((step) => step >= this.step) ?? steps.at(-1);
      const outcome = await sheet.settle([...new Set([steps[0], shown, steps.at(-1)])], report);
      const picture = await sheet.picture(shown);
      report(1);
      URL.revokeObjectURL(this.preview.src);
      this.preview.src = URL.createObjectURL(toSvg(picture));
      return `${steps.length > 1 ? `${steps.length} steps, of at most ${MOST_STEPS}. ` : ""}${sentenceOn(outcome, sheet.style.type)}`;
    });
  }

  save() {
    const { figure, file, format } = this.fields;
    this.status.textContent = "Drawing…";
    this.run(true, async (sheet, steps, report) => {
      const outcome = await sheet.settle(steps, (share) => report(share / 3));
      const [name, content] = await FILES[file.value](sheet, steps, figure.value, format.value, (share) => report((1 + 2 * share) / 3));
      report(1);
      URL.revokeObjectURL(this.saved);
      download(name, (this.saved = URL.createObjectURL(content)));
      return `Saved ${name}. ${sentenceOn(outcome, sheet.style.type)}`;
    });
  }
}
