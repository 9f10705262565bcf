// Sends a clicker's keys, the presses of the lessons' own buttons and the text of their fields to the
// server, and keeps the address at the current beat.
import { otherWorkspaces } from "./host/device.js";

const KEYS = { PageDown: "move 1", PageUp: "move -1", Escape: "leave" };

// Streamlit merges messages that come close together, so each command is numbered, and sent again
// with every later one until the server has obeyed it. They outlast a widget that is remounted.
let count = 0;
let pending = [];
let recalled; // what the server was last told of the other tabs

function wantsKey(event) {
  const { key, target } = event;
  if (!(key in KEYS) || event.repeat || event.ctrlKey || event.metaKey) return false;
  const overlays = [...document.querySelectorAll("[role=dialog], [role=listbox]")];
  if (target.matches?.("textarea") || overlays.some((overlay) => overlay.getClientRects().length)) return false;
  if (key !== "Escape") return Boolean(document.querySelector(".story"));
  return Boolean(document.querySelector(".st-key-presenting, .presenting")) && !target.closest?.(".editor");
}

export default class Lessons {
  listeners = new AbortController();

  constructor() {
    const { signal } = this.listeners;
    document.addEventListener("click", ({ target }) => {
      const command = target.closest?.("[data-command]")?.dataset.command;
      if (command) this.command(command);
    }, { signal });
    // A tab in the background may sleep through a storage event.
    for (const name of ["storage", "visibilitychange"]) addEventListener(name, this.recall, { signal });
    document.addEventListener("focusout", ({ target }) => this.handIn(target), { signal });
    document.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && event.target.matches?.("input[data-field]")) {
        event.preventDefault(); // Or it would press a button of the dialog that this may open.
        this.handIn(event.target);
      }
      if (!wantsKey(event)) return;
      this.handIn(event.target);
      // A slider in focus would take the clicker's keys for itself.
      event.preventDefault();
      event.stopPropagation();
      this.command(KEYS[event.key]);
    }, { signal, capture: true });
  }

  update({ session, obeyed, query, screen, student }, send) {
    Object.assign(this, { session, student, send });
    history.replaceState(history.state, "", location.pathname + query);
    count = Math.max(count, obeyed);
    pending = pending.filter(([to, number]) => to === session && number > obeyed);
    Object.assign(document.body.dataset, { lessons: "listening", screen });
    this.recall();
  }

  /** Homework is done over several evenings, in several tabs. */
  recall = () => {
    const others = this.student ? otherWorkspaces().join(",") : "";
    const command = `recall ${others} ${this.student}`;
    if (others && recalled !== this.session + command) this.command(command);
    recalled = this.session + command;
  };

  handIn(field) {
    if (!field.dataset?.field || field.value === field.defaultValue) return;
    field.defaultValue = field.value;
    this.command(`field ${JSON.stringify([...JSON.parse(field.dataset.field), field.value])}`);
  }

  command(text) {
    pending.push([this.session, ++count, text]);
    this.send("commands", [...pending]);
  }

  destroy() {
    this.listeners.abort();
    delete document.body.dataset.lessons;
    delete document.body.dataset.screen;
  }
}
