// Labels on a figure's points, drawn over it so that they stay sharp and never overlap.
import { html } from "../dom.js";
import { Space, aroundNode } from "../labels.js";

export const isTags = (trace) => Boolean(trace.meta?.tags);

/** Points along the figure's bold lines, such as a path or an arrow, which labels keep clear of. */
function along({ x, y, z, line }) {
  if (!(line?.width >= (z ? 4 : 2)) || !Array.isArray(x) || !Array.isArray(y) || x.length > 400) return [];
  const points = x.map((_, i) => (z ? [x[i], y[i], z[i]] : [x[i], y[i]]));
  return points.slice(1).flatMap((to, i) => (x[i] === null || to[0] === null ? []
    : [0.3, 0.6, 1].map((t) => to.map((end, k) => points[i][k] + t * (end - points[i][k])))));
}

export class Tags {
  element = html("div", { class: "tags" });
  tags = [];

  load(traces, others) {
    this.lines = traces.length ? others.flatMap(along) : [];
    this.tags = traces.flatMap(({ x, y, z, meta, textfont }) => meta.tags.map((text, i) => ({
      point: z ? [x[i], y[i], z[i]] : [x[i], y[i]],
      element: html("span", { style: `color: ${textfont.color}` }, text),
    })));
    this.element.replaceChildren(...this.tags.map(({ element }) => element));
    this.placed = null;
  }

  place({ project }) {
    const points = this.tags.map(({ point }) => project(point).map(Math.round));
    if (!points.length || this.placed === String(points)) return;
    this.placed = String(points);
    const space = new Space(this.element.clientWidth, this.element.clientHeight);
    const centre = [0, 1].map((k) => points.reduce((sum, point) => sum + point[k], 0) / points.length);
    const sizes = this.tags.map(({ element }) => [element.offsetWidth, element.offsetHeight]);
    const lines = this.lines.map((point) => project(point));
    for (const point of points) space.take(point, 8, 8);
    this.tags.forEach(({ element }, i) => {
      const [width, height] = sizes[i];
      const covers = ([x, y]) => lines.some(([u, v]) => Math.abs(u - x) < 6 + width / 2 && Math.abs(v - y) < 6 + height / 2);
      const places = aroundNode(points[i], [centre], 7 + width / 2, 7 + height / 2);
      const place = space.claim(places.sort((a, b) => covers(a) - covers(b)), width, height);
      element.style.visibility = place ? "visible" : "hidden";
      if (place) element.style.translate = `${place[0] - width / 2}px ${place[1] - height / 2}px`;
    });
  }
}
