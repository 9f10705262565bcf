// The screen of a beat or a figure. Python has written each moment and where each command leads
// (pages/site/screens.py), so this looks them up.
import { button, html } from "../dom.js";
import { answerTo, keyOf, variantOf } from "./progress.js";
import { Stage, controlsOf } from "./stage.js";
import { normalId } from "./student.js";
import { work } from "./work.js";

const ANSWER = '[data-field^=\'["answer"\']';

const SMALLEST_FIT = 0.7;

const commanding = (command, label, attributes) =>
  html("button", { type: "button", "data-command": command, ...attributes }, label);

export class Sheet {
  stage = new Stage();
  place = html("div", { class: "site-place" });
  panes = html("div", { class: "site-panes", onchange: ({ target }) => (this.element.dataset.pane = target.value) });
  words = html("div", { class: "site-words", tabindex: 0, oninput: ({ target }) => this.type(target) });
  task = html("div", { class: "site-task" });
  controls = html("div", { class: "site-controls" });
  reset = button("Reset", () => this.open(this.screen.figure));
  count = html("small");
  back = commanding("move -1", "Back");
  forward = commanding("move 1", "Next", { class: "primary" });
  whole = html("a", { class: "site-whole", target: "_blank" }, "Open in a new tab");
  live = html("a", { target: "_blank" }, "Full page, in the app");
  openings = 0;
  /** Those of the address, which come before the figure's own. */
  cameras = [];

  /** A `bare` sheet shows a beat's figure with no story. */
  constructor(bare) {
    this.bare = bare;
    const more = html("details", { class: "site-more" },
      html("summary", {}, "More"),
      html("div", {}, commanding("share", "Link and embed"), this.live,
        button("Reset the figure", () => this.open(this.screen.figure)), commanding("clear", "Clear my predictions")));
    document.addEventListener("click", ({ target }) => target !== more.firstChild && (more.open = false));
    this.element = html("main", { class: "site-sheet" },
      html("div", { class: "site-bar" },
        commanding("menu", "Contents"), this.place, this.panes, this.whole,
        commanding("answers", "My answers"), commanding("present", "Present"), commanding("leave", "Stop presenting"), more,
        html("div", { class: "site-steps" }, this.count, this.back, this.forward)),
      html("div", { class: "site-stage" },
        html("div", { class: "site-left" }, this.words, this.stage.problem),
        html("div", { class: "site-result" },
          html("div", { class: "site-above" }, this.task, this.controls, this.reset), this.stage.figure, this.stage.needs)));
    document.body.append(this.element);
    new ResizeObserver(() => this.fitFormula()).observe(this.place);
  }

  /** A browser cannot break a formula, so its type shrinks. Past a point, it scrolls. */
  fitFormula() {
    const formula = this.words.querySelector(".site-formula");
    if (!formula) return;
    formula.style.removeProperty("--fit");
    const { clientWidth, scrollWidth } = formula;
    if (scrollWidth > clientWidth) formula.style.setProperty("--fit", Math.max(SMALLEST_FIT, (clientWidth - 6) / scrollWidth));
  }

  /** An example, with no story. */
  showFigure({ title }, { screen, figures }) {
    Object.assign(this, { screen, form: { figures, controls: [] }, beat: null });
    Object.assign(this.element.dataset, { kind: "figure", phase: "" });
    this.place.replaceChildren(html("h1", {}, title));
    this.offerPanes(screen.panes);
    this.tell(screen.story);
    return this.open(0);
  }

  /** `alone` keeps the visitor to this beat. */
  showBeat({ lesson, index, phase, presenting, alone }, data) {
    const beat = lesson.beats[index];
    const gated = beat.gate && !presenting && !normalId(work.student.id);
    const form = gated ? data.gate : data.forms[variantOf(beat)];
    const moment = [`${phase} ${answerTo(lesson, beat)?.choice}`, `${phase} `].find((name) => name in form.screens);
    const screen = form.screens[moment];
    const moves = Object.entries(data.moves[moment][Number(presenting)]);
    this.moves = Object.fromEntries(moves.filter(([, to]) => !alone || to.beat === index));
    if (this.beat !== beat) this.offerPanes(data.panes);
    Object.assign(this, { lesson, beat, form, screen });
    Object.assign(this.element.dataset, { phase, kind: form.figures[0].file ? "beat" : "question" });
    this.place.innerHTML = data.beats;
    if (alone) this.place.replaceChildren(this.place.querySelector("strong"));
    this.count.textContent = alone ? lesson.title : `${index + 1} of ${lesson.beats.length} · ${lesson.title}`;
    this.back.disabled = !this.moves["move -1"];
    Object.assign(this.forward, { textContent: screen.forward, disabled: !this.moves["move 1"] });
    this.tell(this.bare && form.figures[0].file ? "" : screen.story);
    this.markDone();
    return this.open(screen.figure);
  }

  offerPanes(markup) {
    this.panes.innerHTML = markup;
    this.element.dataset.pane = "figure";
  }

  /** The story, with this student's own text in its fields. */
  tell(story) {
    const { words } = this;
    const focused = words.contains(document.activeElement) && document.activeElement.dataset.command;
    words.innerHTML = story;
    if (focused) words.querySelector(`[data-command="${focused}"]:enabled`)?.focus();
    else words.scrollTop = 0;
    for (const field of words.querySelectorAll("[data-field]")) {
      field.defaultValue = field.matches(ANSWER) ? (answerTo(this.lesson, this.beat)?.text ?? "") : work.student.id;
    }
    this.showReceipt();
    this.fitFormula();
  }

  markDone() {
    const { lesson, place } = this;
    place.querySelectorAll("button").forEach((dot, i) => dot.classList.toggle("done", Boolean(answerTo(lesson, lesson.beats[i]))));
  }

  type(field) {
    if (!field.matches(ANSWER)) return;
    work.give(this.lesson.title, keyOf(this.beat), field.value.trim() && { text: field.value.toWellFormed() });
    this.words.querySelector(".receipt").textContent = "";
    this.markDone();
  }

  /** Says whether a marker is sure to read it, and never whether it is right. */
  showReceipt() {
    const [field, receipt] = [ANSWER, ".receipt"].map((selector) => this.words.querySelector(selector));
    if (!field?.value.trim()) return;
    const [text, table] = [field.value.trim(), field.dataset.pattern];
    const unread = table ? !new RegExp(table).test(text) : !field.validity.valid;
    receipt.classList.toggle("unread", unread);
    receipt.textContent = unread ? `Saved, but it may not be readable. To be sure, give ${field.title.toLowerCase()}.`
      : `Saved: ${table ? "a table with every step" : text}. Hand it in from My answers.`;
  }

  /** Show one of the beat's figures, from its own step, with its controls. */
  open(index) {
    const choose = (place, option) => this.turnTo(this.figure.settings[place].leads[option]);
    this.controls.replaceChildren(...controlsOf(this.form.controls, this.form.figures[index], choose));
    this.openings++;
    return this.turnTo(index);
  }

  turnTo(index) {
    const { screen, form } = this;
    const figure = (this.figure = form.figures[index]);
    const changed = screen.changed && index !== screen.figure;
    this.task.innerHTML = changed ? screen.changed : screen.task;
    this.reset.hidden = !changed;
    Object.assign(this.live, { href: figure.link, hidden: !figure.link });
    this.whole.href = location.pathname + location.hash;
    const press = (name) => this.open(figure.offers[name]);
    return this.stage.show(figure, { opening: this.openings, cameras: this.cameras, clicker: !this.beat || this.bare, press });
  }

  close() {
    this.stage.dropPlayer();
    this.words.replaceChildren();
    this.beat = null;
  }
}
