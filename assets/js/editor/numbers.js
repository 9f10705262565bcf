// A number on the drawing, changed by dragging it or by the arrow keys.
import { itemOf, numberColumn } from "./canvas.js";
import { clamp } from "../dom.js";
import { drag } from "../drag.js";
import { withNumber } from "./edits.js";
import { entriesOf, withEntry } from "./states.js";

export const PIXELS_A_NOTCH = 3;
const TARGETS = { notch: 0.01, low: 0.01, high: 0.99 };

/** A twentieth of the power of ten nearest to this weight, or to a typical one if that is larger. */
function notchFor(value, { edges }) {
  const sizes = edges.map(([, weight]) => Math.abs(weight)).filter(Boolean).sort((a, b) => a - b);
  const size = Math.max(Math.abs(value), sizes[sizes.length >> 1] ?? 0) || 1;
  return 10 ** Math.round(Math.log10(size)) / 20;
}

export class NumberDrag {
  notches = 0;

  /** A drag of item `id`'s number, or of an `entry` of its scores or table. Null if it has none. */
  static of(editor, id, entry = null) {
    const { draft: { drawing }, data: { mode } } = editor;
    const item = itemOf(drawing, id);
    const value = entry === null ? editor.canvas.numbers.get(id) ?? item[numberColumn(drawing, mode, id)] : entriesOf(drawing, id, item)[entry];
    return value == null ? null : new NumberDrag(editor, id, entry, value);
  }

  constructor(editor, id, entry, start) {
    const { draft: { drawing }, data: { mode } } = editor;
    const isTarget = mode !== "weights" && mode !== "matrix";
    const notch = notchFor(start, drawing);
    // An entry of 0 would leave the matrix, and a target of 0 or 1 needs an infinite weight.
    const range = isTarget ? TARGETS : { notch, low: mode === "matrix" ? Math.min(start, notch) : -Infinity, high: Infinity };
    Object.assign(this, { editor, id, entry, start, isTarget, range, column: numberColumn(drawing, mode, id) });
  }

  get value() {
    const { notch, low, high } = this.range;
    return clamp(Number(((Math.round(this.start / notch) + this.notches) * notch).toPrecision(12)), low, high);
  }

  applied = (drawing) =>
    (this.entry === null ? withNumber(drawing, this.id, this.column, this.value) : withEntry(drawing, this.id, this.entry, this.value));

  /** A weight is an edit. A target goes to Python, which keeps the others possible. */
  moveTo(notches) {
    const { editor, id } = this;
    this.notches = notches;
    const items = { [id[0] === "n" ? "nodes" : "edges"]: [Number(id.slice(1))] };
    drag.move(this.isTarget ? { action: { name: "slide", point: [this.value], ...items } }
      : { drawing: this.applied(editor.draft.message().drawing) });
    editor.render();
  }

  release() {
    const { editor, start, value } = this;
    if (!drag.held) return;
    if (this.isTarget) return drag.release();
    if (value === start) return drag.cancel();
    drag.release(() => editor.commit(this.applied, { moved: true, dragged: true }));
  }
}
