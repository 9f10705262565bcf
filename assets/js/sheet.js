// The browser's own copy of a drawing, with its undo history. It outlives a page switch, and
// edits that the server has not yet heard of outlive a refresh.

const MOST_UNDO = 200;
const sheets = new Map();

export class Sheet {
  past = [];
  future = [];

  static of(shelf) {
    if (!sheets.has(shelf)) sheets.set(shelf, new Sheet(`maxent-sheet-${shelf}`));
    return sheets.get(shelf);
  }

  constructor(key) {
    Object.assign(this, { key }, JSON.parse(sessionStorage.getItem(key)));
  }

  get id() {
    return `${this.epoch}:${this.revision}`;
  }

  /** Take Python's drawing if it is another one, or newer. Says whether it was taken. */
  receive({ drawing, tied, epoch, revision }) {
    if (epoch === this.epoch && revision <= this.revision) return false;
    // A drag in a figure sends a burst of drawings, and is undone as one.
    const burst = performance.now() - this.received < 700;
    if (this.drawing && !burst) this.remember();
    // The settings tied to a drawing ride inside it, and so are undone with it.
    Object.assign(this, { drawing: { ...drawing, tied }, epoch, revision, received: performance.now() });
    return true;
  }

  remember() {
    this.past = [...this.past.slice(-MOST_UNDO), this.drawing];
    this.future = [];
  }

  edit(drawing) {
    this.remember();
    this.set(drawing);
  }

  travel(from, to) {
    if (!from.length) return;
    to.push(this.drawing);
    this.set(from.pop());
  }

  set(drawing) {
    Object.assign(this, { drawing, revision: this.revision + 1, received: undefined });
    if (!drawing.file) sessionStorage.setItem(this.key, JSON.stringify({ drawing, epoch: this.epoch, revision: this.revision }));
  }

  message() {
    const { tied, ...drawing } = this.drawing;
    return { drawing, tied, epoch: this.epoch, revision: this.revision };
  }
}
