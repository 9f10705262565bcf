// The browser's own copy of a drawing, with its undo history. It outlives a page switch, and
// edits that the server has not yet heard of outlive a refresh.

const MOST_UNDO = 200;
const TEXT_FIELDS = "input:read-write:not([role=combobox]), textarea, [contenteditable]";
const drafts = new Map();

/** Claims a key that undoes or redoes, except in a field's own text or under a dialog, and says from where to where. */
export function travelOf(event) {
  const [target] = event.composedPath();
  const key = event.key?.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || event.altKey || (key !== "z" && key !== "y")) return null;
  if (target.matches?.(TEXT_FIELDS) || target.closest?.("[aria-modal=true]")) return null;
  event.preventDefault();
  return key === "z" && !event.shiftKey ? ["past", "future"] : ["future", "past"];
}

export class Draft {
  past = [];
  future = [];

  static of(draftName) {
    if (!drafts.has(draftName)) drafts.set(draftName, new Draft(`maxent-draft-${draftName}`));
    return drafts.get(draftName);
  }

  constructor(key) {
    const kept = JSON.parse(sessionStorage.getItem(key));
    // A version 1 drawing has no ids. The server migrates its own copy, and sends that.
    Object.assign(this, { key }, kept?.drawing.next_id === undefined ? null : kept);
  }

  get id() {
    return `${this.epoch}:${this.revision}`;
  }

  /** Whether this has been edited since it had that `id`. */
  isAhead(id) {
    return id !== this.id && id.startsWith(`${this.epoch}:`);
  }

  /** Take Python's drawing if it is another one, or newer. Says whether it was taken. */
  receive({ drawing, settings, epoch, revision }) {
    if (epoch === this.epoch && revision <= this.revision) {
      // Python has dropped the settings that referred to what this revision deleted.
      if (revision === this.revision) this.drawing = { ...this.drawing, settings };
      return false;
    }
    if (this.drawing) this.remember();
    // The settings that describe a drawing ride inside it, and so are undone with it.
    Object.assign(this, { drawing: { ...drawing, settings }, epoch, revision });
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
    Object.assign(this, { drawing, revision: this.revision + 1 });
    if (!drawing.file) sessionStorage.setItem(this.key, JSON.stringify({ drawing, epoch: this.epoch, revision: this.revision }));
  }

  message() {
    const { settings, ...drawing } = this.drawing;
    return { drawing, settings, epoch: this.epoch, revision: this.revision };
  }
}
