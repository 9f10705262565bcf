// The graph editor: turns pointer and key presses into edits, and tells Python of each.
import { KEYS, Status, Tools } from "./bars.js";
import { Canvas, hasDetails, itemOf, numberColumn } from "./canvas.js";
import { clamp, html, isTyping } from "../dom.js";
import { ARROWS, drag } from "../drag.js";
import * as edits from "./edits.js";
import { Inspector } from "./inspector.js";
import { fitNewEdge } from "./states.js";
import { unrestored } from "../host/keeper.js";
import { miniature } from "./miniature.js";
import { NumberDrag, PIXELS_A_NOTCH } from "./numbers.js";
import { Draft, travelOf } from "./draft.js";
import { themeOf } from "../theme.js";

const DRAG_PIXELS = 5;
const RETRY_MS = 3000;
const GROUP = { name: "group", label: "Group", kind: "n", least: 2 };

export default class Editor {
  selected = new Set();

  constructor(parent) {
    this.canvas = new Canvas();
    this.tools = new Tools();
    this.status = new Status(() => this.inspector.open([...this.selected][0]));
    this.inspector = new Inspector(this);
    this.frame = html("div", { class: "frame" }, this.canvas.element, this.inspector.element);
    this.element = html("section",
      { class: "lab editor", "aria-label": "Graph editor", onkeydown: (event) => this.press(event) },
      this.tools.element, this.frame, this.status.element);
    Object.assign(this.canvas.element, {
      onpointerdown: (event) => this.grab(event),
      onpointermove: (event) => this.pull(event),
      onpointerup: (event) => this.release(event),
      onpointercancel: () => (this.number ? this.abandon() : this.render((this.grip = null))),
      // The browser would move the focus after a tap, and so close the field that the tap opened.
      onmousedown: (event) => event.preventDefault(),
      onkeyup: ({ key }) => {
        if (key in ARROWS && !this.grip) this.releaseNumber();
        if (key === "Tab") this.render((this.keyboard = true));
      },
      tabIndex: 0,
    });
    // A finger on a node or a number drags it. Anywhere else it scrolls the page.
    const claim = (event) => (this.grip?.label || this.grip?.id?.[0] === "n") && event.preventDefault();
    this.canvas.element.addEventListener("touchmove", claim, { passive: false });
    this.canvas.element.addEventListener("focusout", () => this.grip || this.releaseNumber());
    this.canvas.element.dataset.testid = "graph-editor";
    this.canvas.element.setAttribute("aria-description", KEYS);
    parent.append(this.element);
    this.repaint = ({ detail }) => {
      this.offered = detail;
      if (this.draft && detail.revision === this.draft.id) this.render();
    };
    addEventListener("maxent-paint", this.repaint);
    addEventListener("keydown", this.pressAnywhere);
    dispatchEvent(new Event("maxent-paint-wanted"));
    this.resizes = new ResizeObserver(() => this.draft && this.refit());
    this.resizes.observe(this.frame);
  }

  update(data, send) {
    if (unrestored(data)) return;
    const arriving = data.session !== this.data?.session || data.draftName !== this.data.draftName;
    Object.assign(this, { data, send, draft: Draft.of(data.draftName) });
    drag.editor = this;
    themeOf(this.element, data.palette);
    this.heard = JSON.parse(data.draft);
    const replaced = this.draft.receive(this.heard);
    if (replaced) Object.assign(this, { selected: new Set(), paint: drag.latest && this.paint, picking: null, grip: this.grip?.label ? this.grip : null });
    else if (arriving && this.draft.revision > this.heard.revision) this.tell();
    if (replaced || arriving) this.refit();
    else this.render();
  }

  refit() {
    this.canvas.fit(this.draft.drawing);
    this.render();
  }

  /** Repeated until Python has it, since the server may be down. */
  tell() {
    this.send("edit", { ...this.draft.message(), sent: Date.now() });
    clearTimeout(this.retry);
    this.retry = setTimeout(() => this.draft.revision > this.heard.revision && this.tell(), RETRY_MS);
  }

  /** Apply `edit`, or show why not. Moves keep the selection. */
  commit(edit, { moved = false, dragged = false } = {}) {
    if (drag.landing) return drag.afterLanding(() => this.commit(edit, { moved, dragged }));
    if (!dragged) this.letGo();
    try {
      const drawing = edit(this.draft.drawing);
      if (!drawing) return this.render();
      this.draft.edit(drawing);
    } catch (error) {
      if (!(error instanceof edits.Refusal)) throw error;
      this.refusal = error.message;
      return this.render();
    }
    this.edited(moved);
  }

  edited(moved) {
    if (!moved) Object.assign(this, { selected: new Set(), picking: null });
    const { nodes, edges } = this.draft.drawing;
    if (this.paint && `${nodes.length} ${edges.length}` !== this.painted) this.paint = null;
    this.refusal = null;
    dispatchEvent(new Event("maxent-edit"));
    this.tell();
    this.render();
  }

  travel(from, to) {
    if (drag.held) return this.abandon();
    if (drag.landing) return drag.afterLanding(() => this.travel(from, to));
    if (!this.draft[from].length) return;
    this.abandon();
    const items = ({ nodes, edges }) => JSON.stringify([nodes.map((node) => node[4]), edges.map(([ends]) => ends)]);
    const before = items(this.draft.drawing);
    this.draft.travel(this.draft[from], this.draft[to]);
    this.edited(Boolean(this.inspector.id) && items(this.draft.drawing) === before);
    this.refit();
  }

  undo = () => this.travel("past", "future");
  redo = () => this.travel("future", "past");
  add = (point = edits.freeSpot(this.draft.drawing)) => this.commit((d) => edits.addNode(d, point, this.data));
  remove = (ids = this.selected) => this.commit((d) => edits.remove(d, ids));
  clear = () => this.commit((d) => edits.clear(d, this.data));

  /** A tap on an item: join it to the node already chosen, or select it. */
  choose(id, adding) {
    const [first] = this.selected;
    const joins = this.selected.size === 1 && first[0] === "n" && id[0] === "n" && first !== id;
    this.refusal = null;
    if (this.inspector.id && !adding && !this.picking) return this.inspector.open(id);
    if (adding || this.picking || this.selected.has(id)) this.selected.delete(id) || this.selected.add(id);
    else if (joins && this.data.mode !== "cities") return this.join([first, id]);
    else this.selected = new Set([id]);
    this.render();
  }

  join(ids) {
    const ends = edits.indices(ids, "n");
    const existing = edits.findEdge(this.draft.drawing, ends);
    if (existing < 0) return this.commit((d) => fitNewEdge(edits.connect(d, ends, this.data), this.data));
    Object.assign(this, { selected: new Set([`e${existing}`]), picking: null });
    this.render();
  }

  /** Grouping and a page's own picks: the first press starts choosing items, the second ends it. */
  pick(pick) {
    if (edits.indices(this.selected, pick.kind).length < pick.least) {
      this.picking = this.picking?.name === pick.name ? null : pick;
    } else if (pick === GROUP) return this.join(this.selected);
    else {
      const [nodes, edges] = ["n", "e"].map((kind) => edits.indices(this.selected, kind));
      this.send("action", { name: pick.name, nodes, edges });
      Object.assign(this, { selected: new Set(), picking: null });
    }
    this.render();
  }

  pixels(event) {
    const box = this.canvas.element.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  }

  grab(event) {
    if (event.button !== 0 || !event.isPrimary || !this.draft || this.draft.drawing.file) return;
    const { id, label } = event.target.closest("[data-id], [data-label]")?.dataset ?? {};
    const entry = Number(event.target.closest("[data-entry]")?.dataset.entry ?? NaN);
    const dismissing = Boolean(this.field || this.inspector.id) && !id && !label;
    if (dismissing && this.inspector.id) this.inspector.close();
    this.keyboard = false;
    this.canvas.element.focus({ preventScroll: true });
    this.canvas.element.setPointerCapture(event.pointerId);
    if (!dismissing) this.grip = { id, label, entry: entry >= 0 ? entry : null, from: this.pixels(event) };
  }

  pull(event) {
    if (!this.grip) return;
    const [to, { from, id, label }] = [this.pixels(event), this.grip];
    this.grip.pulled ||= Math.hypot(to[0] - from[0], to[1] - from[1]) > DRAG_PIXELS;
    if (this.grip.pulled && label) {
      // Right and up both raise the number.
      this.number ??= NumberDrag.of(this, label, this.grip.entry);
      return this.number?.moveTo(Math.round((to[0] - from[0] - (to[1] - from[1])) / PIXELS_A_NOTCH));
    }
    if (!this.grip.pulled || id?.[0] !== "n") return;
    this.grip.preview = edits.move(this.draft.drawing, id, this.canvas.fromPixels(to), this.data);
    this.render();
  }

  release(event) {
    if (!this.grip) return;
    const { id, label, entry, pulled, preview } = this.grip;
    this.grip = null;
    if (preview) {
      // Dropping a node on another joins them, and the node springs back.
      const under = document.elementsFromPoint(event.clientX, event.clientY)
        .map((element) => element.closest(".node")?.dataset.id).find((other) => other && other !== id);
      if (under && this.data.mode !== "cities") this.join([id, under]);
      else this.commit(() => preview, { moved: true });
    } else if (pulled) this.releaseNumber();
    else if (label && !this.picking && !event.shiftKey && this.isOnCard(label)) this.inspector.open(label, entry);
    else if (label && !this.picking && !event.shiftKey) this.type(label, !numberColumn(this.draft.drawing, this.data.mode, label) && !this.nodeTarget(label));
    else if (id || label) this.choose(id ?? label, event.shiftKey);
    else if (!this.picking) this.add(this.canvas.fromPixels(this.pixels(event)));
  }

  /** Whether an item's numbers are edited on the card, and not in a field on the drawing. */
  isOnCard(id) {
    return this.data.mode === "weights" && Boolean(this.inspector.id || hasDetails(this.draft.drawing, id));
  }

  releaseNumber() {
    const { number } = this;
    Object.assign(this, { number: null, released: drag.latest && { number, move: drag.latest } });
    number?.release();
  }

  /** Drop whatever is being dragged, and any preview still on its way. */
  letGo() {
    Object.assign(this, { grip: null, number: null });
    drag.cancel();
    drag.end();
  }

  abandon() {
    this.letGo();
    this.render();
  }

  /** A node's target belongs to the page, which paints it and is told of a new one. */
  nodeTarget(id) {
    const [i, value] = [Number(id.slice(1)), id[0] === "n" ? this.paint?.node_targets?.[id.slice(1)] : null];
    const set = (text) => {
      const typed = edits.readNumber(text, true);
      this.send("action", { name: "target", nodes: [i], point: typed === null ? [] : [typed] });
    };
    return value == null ? null : { value, set };
  }

  /** Open a field on the drawing for an item's number, or for a node's name. */
  type(id, naming) {
    const column = naming ? 0 : numberColumn(this.draft.drawing, this.data.mode, id);
    const target = !naming && this.nodeTarget(id);
    if ((column == null && !target) || (naming && id[0] !== "n")) return;
    this.selected = new Set([id]);
    this.render();
    const item = itemOf(this.draft.drawing, id);
    const [x, y] = this.canvas.anchors.get(id) ?? this.canvas.toPixels(item.slice(1, 3));
    const value = String(item[column] ?? target?.value ?? "");
    const close = (keep) => {
      if (this.field !== field) return;
      this.field = null;
      this.selected = new Set();
      field.remove();
      if (!keep || field.value === value) return this.render();
      this.commit((d) => naming ? edits.rename(d, id, field.value, this.data)
        : target ? target.set(field.value) : edits.setNumber(d, id, column, field.value, this.data));
    };
    const field = html("input", {
      value, class: "field", "aria-label": naming ? "Name" : "Number", "data-testid": "graph-field",
      style: `left: ${clamp(x, 44, this.canvas.size[0] - 44)}px; top: ${y}px`,
      onblur: () => close(true),
      onkeydown: (event) => {
        if (event.key !== "Enter" && event.key !== "Escape") return;
        event.preventDefault();
        close(event.key === "Enter");
        this.canvas.find(id)?.focus();
      },
    });
    this.field = field;
    this.frame.append(field);
    field.select();
    field.focus();
  }

  pressAnywhere = (event) => {
    const way = this.draft && travelOf(event);
    if (way) this.travel(...way);
  };

  press(event) {
    if (isTyping(event) || event.altKey || event.ctrlKey || event.metaKey) return;
    if (!this.draft || this.draft.drawing.file) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const focused = event.target.dataset.id;
    const { label } = event.target.dataset;
    const id = focused ?? label ?? [...this.selected][0];
    const step = () => {
      this.number ??= NumberDrag.of(this, id);
      this.number?.moveTo(this.number.notches + (ARROWS[key][0] - ARROWS[key][1]) * (event.shiftKey ? 10 : 2));
    };
    const nudge = () => {
      const point = this.canvas.toPixels(itemOf(this.draft.drawing, id).slice(1, 3));
      const to = this.canvas.fromPixels(point.map((x, k) => x + 10 * ARROWS[key][k]));
      this.commit((d) => edits.move(d, id, to, this.data), { moved: true });
    };
    const choose = label ? () => this.type(id, false) : focused && (() => this.choose(id, event.shiftKey));
    const remove = id && (() => this.remove(this.selected.has(id) ? this.selected : new Set([id])));
    const actions = {
      n: () => this.add(),
      g: this.data.mode === "weights" && (() => this.pick(GROUP)),
      w: id && (() => (this.isOnCard(id) ? this.inspector.open(id, 0) : this.type(id, false))),
      s: id && this.data.mode === "weights" && (() => this.inspector.open(id)),
      F2: id && (() => this.type(id, true)),
      Escape: () => (drag.held ? this.abandon() : this.render(Object.assign(this, { selected: new Set(), picking: null }))),
      Enter: choose, " ": choose, Delete: remove, Backspace: remove,
      ...(key in ARROWS && id && (label || focused || id[0] === "n") && { [key]: label || id[0] === "e" ? step : nudge }),
    };
    if (!actions[key]) return;
    event.preventDefault();
    actions[key]();
  }

  render() {
    const { drawing, past, future, id } = this.draft;
    const { mode, picks } = this.data;
    if (this.offered?.revision === id) {
      this.paint = this.offered.paint;
      this.painted = `${drawing.nodes.length} ${drawing.edges.length}`;
    }
    const { paint, selected, picking } = this;
    const shown = this.grip?.preview ?? drag.latest?.drawing ?? drag.answer?.drawing ?? drawing;
    // Until Python has caught up, a target shows where the hand has put it, and so never jumps back.
    const number = this.number ?? (this.released?.move === drag.latest && !drag.abreast ? this.released.number : null);
    const dragged = number && { id: number.id, entry: number.entry, value: drag.abreast ? null : number.value };
    this.canvas.draw(shown, { mode, paint, selected, dragged, editable: !drawing.file });
    miniature.show(shown, mode, paint);
    this.inspector.show(shown, paint);
    this.element.dataset.revision = id;

    const [only] = selected.size === 1 ? selected : [];
    const picker = (pick) => [pick.label, () => this.pick(pick), !drawing.file, null, picking?.name === pick.name];
    this.tools.show([
      ["Undo", this.undo, past.length, "undo"],
      ["Redo", this.redo, future.length, "redo"],
      ["Add a node", () => this.add(), !drawing.file, "add"],
      ...(mode === "weights" ? [picker(GROUP)] : []),
      ["Rename", () => this.type([...this.selected][0], true), only?.[0] === "n"],
      ["Delete", () => this.remove(), selected.size],
      ["Clear", this.clear, drawing.nodes.length || drawing.file],
      ...picks.map(picker),
    ], this.canvas);
    this.status.show(this);
  }

  destroy() {
    drag.leave(this);
    clearTimeout(this.retry);
    removeEventListener("maxent-paint", this.repaint);
    removeEventListener("keydown", this.pressAnywhere);
    this.resizes.disconnect();
    this.element.remove();
  }
}
