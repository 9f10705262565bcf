// Terms that explain themselves: anything with `data-terms` opens a card on a tap or a key.
import { clamp, html } from "../dom.js";

const MARGIN = 8;
const literally = (text) => text.replace(/[^\p{L}\p{N} ]/gu, (sign) => `\\u{${sign.codePointAt(0).toString(16)}}`);

export class Glossary {
  card = html("div", { class: "card", popover: "auto", role: "status", "data-testid": "explanation" });

  constructor() {
    document.addEventListener("click", this.open);
    addEventListener("scroll", this.close, true);
    this.load({ terms: {}, symbols: [], badges: {} });
  }

  load({ terms, symbols, badges }) {
    const longestFirst = (a, b) => b.length - a.length;
    this.meanings = new Map([...Object.values(badges), ...Object.entries(terms)]);
    this.terms = [...this.meanings.keys()].sort(longestFirst);
    this.badges = badges;
    const choices = symbols.toSorted(longestFirst).map(literally).join("|") || "(?!)";
    this.symbols = new RegExp(`(?<![A-Za-z'’])(${choices})(?![A-Za-z])`, "u");
  }

  /** The term for a label: itself, or else the longest whose words it begins with. */
  termFor(label) {
    return this.terms.find((term) => label.startsWith(term) && !/^[A-Za-z]/.test(label.slice(term.length)));
  }

  symbolsIn(text) {
    return text.split(this.symbols).filter((_, i) => i % 2);
  }

  /** The terms that explain a label or an axis title: its own, then its symbols. */
  termsFor(label) {
    return [...new Set([this.termFor(label), ...this.symbolsIn(label)])].filter(Boolean);
  }

  /** `content` as a button that explains `terms`, or as it is if there are none. */
  explaining(terms, ...content) {
    if (!terms.length) return html("span", {}, ...content);
    return html("button", { type: "button", class: "term", "data-terms": JSON.stringify(terms) }, ...content);
  }

  /** The nodes of running text, in which each symbol's first appearance explains it. */
  marked(text) {
    const parts = text.split(this.symbols);
    return parts.map((part, i) =>
      (i % 2 && parts.indexOf(part) === i ? this.explaining([part], part) : document.createTextNode(part)));
  }

  open = ({ target }) => {
    const opener = target.closest?.("[data-terms]");
    if (!opener) return;
    const { card } = this;
    card.replaceChildren(...JSON.parse(opener.dataset.terms).map((term) =>
      html("p", {}, html("b", {}, term), " ", this.meanings.get(term))));
    card.togglePopover(true);
    const [from, { width, height }] = [opener, card].map((element) => element.getBoundingClientRect());
    const above = from.top - height - MARGIN;
    const top = above > MARGIN ? above : Math.min(from.bottom + MARGIN, innerHeight - height - MARGIN);
    const left = clamp((from.left + from.right - width) / 2, MARGIN, innerWidth - width - MARGIN);
    Object.assign(card.style, { left: `${left}px`, top: `${top}px` });
  };

  close = ({ target }) => target !== this.card && this.card.togglePopover(false);

  destroy() {
    document.removeEventListener("click", this.open);
    removeEventListener("scroll", this.close, true);
  }
}
