// A panel's key. Plotly's own legend would cost a layout pass at every step.
import { html, plainText, svg } from "../dom.js";
import { atStep, moves, valueAt } from "./motion.js";

const OUTLINES = {
  diamond: "M9 1l5 5-5 5-5-5z",
  star: "M9 1.5l1.1 3.4h3.6l-2.9 2.1 1.1 3.4L9 8.3l-2.9 2.1 1.1-3.4-2.9-2.1h3.6z",
  triangle: "M9 2l5 8.5H4z",
  x: "M5 2l8 8M13 2l-8 8",
};

function swatch({ line = {}, marker = {}, mode = "", color, fill, fillcolor, opacity }) {
  const colour = [line.color, marker.color, color].find((c) => typeof c === "string");
  const symbol = typeof marker.symbol === "string" ? marker.symbol : "circle";
  if (fill && fillcolor) {
    const shade = { fill: fillcolor, "fill-opacity": line.width === 0 && Math.max(0.3, opacity ?? 1) };
    return svg("rect", { x: 2, y: 1, width: 14, height: 10, rx: 3, ...shade, stroke: colour, "stroke-width": Math.min(line.width, 1.5), "stroke-dasharray": line.dash && "3 2" });
  }
  if (mode.includes("lines")) {
    return svg("path", { d: "M0 6h18", stroke: colour, "stroke-width": 2.5, "stroke-dasharray": line.dash && "4 3" });
  }
  const shape = symbol.split("-")[0];
  const pen = { fill: symbol.includes("open") ? "none" : colour, stroke: colour, "stroke-width": 1.5 };
  if (shape in OUTLINES) return svg("path", { d: OUTLINES[shape], ...pen });
  return svg("rect", { x: 4, y: 1, width: 10, height: 10, rx: shape === "circle" && mode ? 5 : 1, ...pen });
}

/** A fixed trace with a gap for its only point stands in the key for a shape, and so counts. */
function isDrawn(trace, step) {
  if (valueAt(trace.visible, step) === false || valueAt(trace.opacity, step) === 0) return false;
  return [trace.x, trace.y].every((column) => {
    const values = valueAt(column, step);
    if (!Array.isArray(values)) return true;
    return values === column && !(column.length && moves(column[0])) ? column.length > 0
      : values.some((value) => valueAt(value, step) !== null);
  });
}

export class Legend {
  element = html("div", { class: "legend" });

  load(traces, theme, glossary) {
    const entries = new Map();
    for (const trace of traces.filter(({ showlegend }) => showlegend)) {
      const style = atStep({ ...trace, x: null, y: null, z: null, meta: null }, 0, theme.recolour);
      const name = plainText(style.name);
      if (!entries.has(name)) {
        const mark = svg("svg", { viewBox: "0 0 18 12", "aria-hidden": "true" }, swatch(style));
        entries.set(name, { traces: [], element: html("span", {}, mark, glossary.explaining(glossary.termsFor(name), name)) });
      }
      entries.get(name).traces.push(trace);
    }
    this.entries = [...entries.values()];
    this.element.replaceChildren(...this.entries.map(({ element }) => element));
    this.width = null;
  }

  /** Room is kept for every entry, so that the figure stays put as they come and go. */
  draw(step, width) {
    if (width !== this.width) {
      this.width = width;
      for (const { element } of this.entries) element.hidden = false;
      this.element.style.minHeight = "";
      this.element.style.minHeight = `${this.element.getBoundingClientRect().height}px`;
    }
    const shown = this.entriesAt(step);
    for (const entry of this.entries) entry.element.toggleAttribute("hidden", !shown.includes(entry));
  }

  entriesAt(step) {
    return this.entries.filter(({ traces }) => traces.some((trace) => isDrawn(trace, step)));
  }
}
