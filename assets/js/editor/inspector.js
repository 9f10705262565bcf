// The card over the drawing that edits one node's states, or one edge's kind and table.
import { itemOf } from "./canvas.js";
import { button, html } from "../dom.js";
import { setNumber } from "./edits.js";
import { NumberDrag, PIXELS_A_NOTCH } from "./numbers.js";
import { stateColour } from "./shares.js";
import * as states from "./states.js";

const DRAG_PIXELS = 5;
const WEIGHT = 1;
const PLAIN = {
  weights: "Scores its weight when all its ends are 1.",
  ising: "Scores its weight when its ends agree, and loses it when they differ.",
  maxcut: "Scores its weight when its ends differ.",
};
const CELLS = `Type or drag a score. Type ${states.FORBIDDEN} to forbid.`;
const EXPLANATIONS = {
  potts: "Scores its weight when its ends take the same state.",
  table: CELLS,
  "must differ": "A rule: no two of its ends take the same state.",
  "must agree": "A rule: its ends take the same state.",
  "at most one": "A rule: at most one of its ends leaves state 0.",
  "at least one": "A rule: at least one of its ends leaves state 0.",
};

const swatch = (text, state) => html("span", { class: "swatch", style: state == null ? null : `background: ${stateColour(state)}` }, text);
const heading = (scope, ...content) => html("th", { scope }, ...content);

export class Inspector {
  element = html("div", { class: "inspector", role: "group", hidden: true, "data-testid": "inspector" });
  /** The item on the card, while it is open. */
  id = null;

  constructor(editor) {
    this.editor = editor;
    this.element.onkeydown = (event) => {
      if (event.key === "Escape") this.escape(event.target);
      else if (event.ctrlKey || event.metaKey) return this.undoFromCell(event);
      event.stopPropagation();
    };
  }

  open(id, entry) {
    this.id = id;
    this.editor.selected = new Set([id]);
    this.editor.render();
    const cell = this.element.querySelector(`[data-entry="${entry}"]`);
    cell?.select();
    (cell ?? this.element.querySelector("select")).focus({ preventScroll: true });
  }

  close = () => {
    const { editor, id } = this;
    if (this.element.contains(document.activeElement)) document.activeElement.blur();
    this.id = null;
    editor.selected = new Set();
    editor.render();
    editor.canvas.find(id)?.focus({ preventScroll: true });
  };

  /** A cell with no typing of its own to undo passes the keys on to the drawing. */
  undoFromCell(event) {
    const { target, key, shiftKey } = event;
    const action = { z: shiftKey ? this.editor.redo : this.editor.undo, y: this.editor.redo }[key.toLowerCase()];
    if (!action || target.type !== "text" || target.value !== target.defaultValue) return;
    event.preventDefault();
    action();
  }

  escape(target) {
    if (this.editor.number) this.editor.abandon();
    else if (target.type === "text" && target.value !== target.defaultValue) target.value = target.defaultValue;
    else this.close();
  }

  /** Controls are rebuilt only when the card's layout changes, so that typing is never lost. */
  show(drawing, paint) {
    const { editor, element } = this;
    if (!editor.selected.has(this.id)) this.id = null;
    const { id } = this;
    element.hidden = !id;
    if (!id) return (this.layout = null);
    const item = itemOf(drawing, id);
    const ends = id[0] === "n" ? [Number(id.slice(1))] : item[0];
    const [names, shape] = [ends.map((end) => drawing.nodes[end][0]), states.shapeOf(drawing, ends)];
    const layout = JSON.stringify([id, names, shape, drawing.meaning, id[0] === "e" && states.kindOf(item)]);
    if (layout !== this.layout) {
      const focused = element.querySelector(":focus")?.ariaLabel;
      this.layout = layout;
      element.ariaLabel = `${id[0] === "n" ? "States" : "Kind"} of ${names.join(", ")}`;
      element.replaceChildren(...(id[0] === "n" ? this.forNode(id, ...names, ...shape) : this.forEdge(id, names, shape, drawing)));
      [...element.querySelectorAll("[aria-label]")].find(({ ariaLabel }) => ariaLabel === focused)?.focus();
      const height = ends.reduce((sum, end) => sum + editor.canvas.toPixels(drawing.nodes[end].slice(1, 3))[1], 0) / ends.length;
      element.classList.toggle("above", height > editor.canvas.size[1] / 2 + 1);
    }
    this.fill(drawing, item, paint);
  }

  fill(drawing, item, paint) {
    const { element, id } = this;
    const entries = states.entriesOf(drawing, id, item);
    for (const cell of element.querySelectorAll("input")) {
      const text = String((cell.dataset.entry ? entries[cell.dataset.entry] : item[WEIGHT]) ?? states.FORBIDDEN);
      if (cell.defaultValue !== text) cell.value = cell.defaultValue = text;
      cell.classList.toggle("forbidden", text === states.FORBIDDEN);
    }
    const chosen = id[0] === "n" ? [states.statesOf(item), states.fixedOf(item) ?? ""] : [states.kindOf(item)];
    element.querySelectorAll("select").forEach((menu, k) => (menu.value = chosen[k]));
    const shade = paint?.nodes?.[id.slice(1)];
    const shares = paint?.shares?.[id.slice(1)] ?? (shade == null ? [] : [1 - shade, shade]);
    element.querySelectorAll("output").forEach((output, state) => (output.value = shares[state]?.toFixed(3) ?? "–"));
  }

  edit = (edit) => this.editor.commit(edit, { moved: true });

  menu(label, options, edit) {
    const onchange = ({ target: { value } }) => this.edit((drawing) => edit(drawing, value));
    return html("select", { "aria-label": label, onchange }, options.map(([value, text]) => html("option", { value }, text)));
  }

  bar(names, ...controls) {
    return html("div", { class: "bar" }, html("b", {}, names.join(", ")), ...controls, button("Close", this.close, "close"));
  }

  forNode(id, name, count) {
    const { data } = this.editor;
    const range = (first, last) => Array.from({ length: last + 1 - first }, (_, k) => first + k);
    const all = range(0, count - 1);
    return [
      this.bar([name],
        this.menu("Number of states", range(2, data.limits.states).map((k) => [k, `${k} states`]),
          (drawing, value) => states.setStates(drawing, id, Number(value), data)),
        this.menu("Fixed state", [["", "Not fixed"], ...all.map((k) => [k, `Fixed to ${k}`])],
          (drawing, value) => states.setFixed(drawing, id, value ? Number(value) : null))),
      html("div", { class: "grid" }, html("table", {},
        html("tr", {}, heading("row", "state"), all.map((k) => heading("col", swatch(`${k}`, k)))),
        html("tr", {}, heading("row", "score"), all.map((k) => html("td", {}, this.cell(id, k, `Score of state ${k}`)))),
        html("tr", {}, heading("row", "chance"), all.map(() => html("td", {}, html("output", { "aria-live": "off" })))))),
      html("p", {}, CELLS),
    ];
  }

  forEdge(id, names, shape, drawing) {
    const [edge, { data }] = [itemOf(drawing, id), this.editor];
    const kinds = Object.entries({ ...states.KINDS, ...(names.length === 2 && { "at most one": "Not both" }) });
    const kind = states.kindOf(edge);
    return [
      this.bar(names, this.menu("Kind of edge", kinds, (before, value) => states.setKind(before, id, value, data)),
        states.isWeighted(edge) && this.cell(id, null, "Weight")),
      ...(kind === "table" ? [this.table(id, names, shape)] : []),
      html("p", {}, EXPLANATIONS[kind] ?? PLAIN[drawing.meaning]),
    ];
  }

  /** A column for each state of the last node, and a row for each combination of the others'. */
  table(id, names, shape) {
    const columns = Array.from({ length: shape.at(-1) }, (_, state) => state);
    const named = (k, state) => `${names[k]} = ${state}`;
    const rows = states.combinations(shape.slice(0, -1)).map((row, r) => html("tr", {},
      heading("row", ...row.map((state, k) => swatch(named(k, state), state))),
      columns.map((state) => html("td", {},
        this.cell(id, r * columns.length + state, [...row, state].map((own, k) => named(k, own)).join(", "))))));
    const head = html("tr", {}, html("td"), columns.map((state) => heading("col", swatch(named(names.length - 1, state), state))));
    return html("div", { class: "grid" }, html("table", {}, head, rows));
  }

  /** A number to type, to drag sideways, or to step with ↑ and ↓. With no `entry`, the weight. */
  cell(id, entry, label) {
    const { editor } = this;
    const turn = (notches) => {
      editor.number ??= NumberDrag.of(editor, id, entry);
      editor.number?.moveTo(notches(editor.number.notches));
    };
    const keep = () => {
      const text = cell.value;
      if (text === cell.defaultValue) return;
      cell.value = cell.defaultValue;
      this.edit((d) => (entry === null ? setNumber(d, id, WEIGHT, text, editor.data) : states.setEntry(d, id, entry, text)));
    };
    let grip = null;
    const cell = html("input", {
      type: "text", "aria-label": label, "data-entry": entry, autocomplete: "off", autocapitalize: "off", enterkeyhint: "done",
      onblur: () => (editor.number ? editor.releaseNumber() : keep()),
      onkeydown: (event) => {
        const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
        if (!step && event.key !== "Enter") return;
        event.preventDefault();
        keep();
        if (step) turn((notches) => notches + step * (event.shiftKey ? 10 : 2));
      },
      onkeyup: () => grip || editor.releaseNumber(),
      onmousedown: (event) => cell.matches(":focus") || event.preventDefault(),
      onpointerdown: (event) => {
        if (cell.matches(":focus") || event.button !== 0) return;
        this.element.querySelector("input:focus")?.blur();
        cell.setPointerCapture(event.pointerId);
        grip = { from: event.clientX };
      },
      onpointermove: ({ clientX }) => {
        if (grip && (grip.pulled ||= Math.abs(clientX - grip.from) > DRAG_PIXELS)) turn(() => Math.round((clientX - grip.from) / PIXELS_A_NOTCH));
      },
      onpointerup: () => {
        if (grip?.pulled) editor.releaseNumber();
        else if (grip) cell.focus() ?? cell.select();
        grip = null;
      },
      onpointercancel: () => editor.abandon((grip = null)),
    });
    return cell;
  }
}
