// The page's question, one thing to try, and "What is this?".
import { button, html, icon } from "../dom.js";

/** The only markup that enters as text: the project's own prose, typeset by Python. */
const section = ([title, markup]) =>
  html("section", {}, html("h3", {}, title), Object.assign(html("div"), { innerHTML: markup }));

export class Heading {
  question = html("h1", { "data-testid": "question" });
  suggestion = html("p", { class: "suggestion", "data-testid": "suggestion" });
  dialog = html("dialog", {
    class: "about",
    role: "dialog",
    "aria-label": "What is this?",
    onclick: ({ target }) => target === this.dialog && this.dialog.close(),
  });
  /** On a phone, the editor draws in this. */
  miniature = html("button", { type: "button", class: "miniature", title: "Open the drawing" });
  element = html("header", { class: "heading", hidden: true },
    this.miniature, this.question,
    html("button", { type: "button", class: "ask", onclick: () => this.open() }, icon("help"), "What is this?"),
    this.suggestion, this.dialog);

  load(heading, glossary) {
    this.heading = heading;
    this.element.hidden = !heading;
    if (!heading) return;
    this.question.replaceChildren(...glossary.marked(heading.question));
  }

  /** The guide's own suggestion is about a picture that can be played. */
  suggest(instead, hasPicture) {
    this.suggestion.style.visibility = instead || hasPicture ? "" : "hidden";
    this.suggestion.replaceChildren(html("b", {}, "Try"), " ", instead || (this.heading?.suggestion ?? ""));
  }

  open() {
    const { question, about } = this.heading;
    this.dialog.replaceChildren(html("article", {},
      html("header", {}, html("h2", {}, question), button("Close", () => this.dialog.close(), "close")),
      Object.entries(about).map(section),
      html("footer", {}, "On the page, tap anything with a dotted line, or the formula, to see what it means.")));
    this.dialog.showModal();
  }
}
