// The moving dots and lines of a 3-D figure, drawn over it. A step then costs no WebGL frame.
import { reconcile, svg } from "../dom.js";
import { moves } from "./motion.js";

/** During a drag, anything may move. */
export const isMarks = ({ type, mode, hoverinfo, line, marker, ...rest }, dragged) =>
  type === "scatter3d" && hoverinfo === "skip" && (dragged || moves(rest)) && typeof (line ?? marker)?.color === "string" &&
  (mode === "lines" || (mode === "markers" && /^(circle|square|diamond)/.test(marker.symbol)));

function shapes(trace, project) {
  const { x, y, z, line, opacity } = trace;
  const points = x.map((_, i) => (x[i] === null ? null : project([x[i], y[i], z[i]]).map((p) => p.toFixed(1))));
  if (!line) return dots(points.filter(Boolean), trace);
  const d = points.map((point, i) => (point ? `${points[i - 1] ? "L" : "M"}${point}` : "")).join("");
  return svg("path", { d, fill: "none", stroke: line.color, "stroke-width": line.width / 2, "stroke-dasharray": line.dash ? "5 4" : null, opacity });
}

/** A 3-D trace's markers at these pixels. */
export function dots(points, { marker, opacity }) {
  const pen = marker.symbol.endsWith("open") ? { fill: "none", stroke: marker.color, "stroke-width": 2 } : { fill: marker.color };
  const r = 0.85 * marker.size;
  const shape = { width: 2 * r, height: 2 * r, rx: marker.symbol.startsWith("circle") ? r : 0 };
  return svg("g", { ...pen, opacity },
    points.map(([x, y]) => svg("rect", { x: x - r, y: y - r, transform: marker.symbol.startsWith("diamond") && `rotate(45 ${x} ${y})`, ...shape })));
}

export class Marks {
  element = svg("svg", { class: "marks", "aria-hidden": "true" });
  traces = [];

  load(traces) {
    Object.assign(this, { traces, seen: null });
    if (!traces.length) this.element.replaceChildren();
  }

  place({ project }) {
    if (!this.traces.length) return;
    const seen = String([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]].map((point) => project(point)));
    if (seen !== this.seen) reconcile(this.element, this.traces.map((trace) => shapes(trace, project)));
    this.seen = seen;
  }
}
