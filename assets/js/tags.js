// Labels on a figure's points, drawn over it so that they stay sharp and never overlap.
import { html } from "./dom.js";
import { Space, aroundNode } from "./labels.js";

export const isTags = (trace) => Boolean(trace.meta?.tags);

export class Tags {
  element = html("div", { class: "tags" });
  tags = [];

  load(traces) {
    this.tags = traces.flatMap(({ x, y, z, meta, textfont }) => meta.tags.map((text, i) => ({
      point: z ? [x[i], y[i], z[i]] : [x[i], y[i]],
      element: html("span", { style: `color: ${textfont.color}` }, text),
    })));
    this.element.replaceChildren(...this.tags.map(({ element }) => element));
    this.placed = null;
  }

  place({ project }) {
    const points = this.tags.map(({ point }) => project(point).map(Math.round));
    if (this.placed === String(points)) return;
    this.placed = String(points);
    const space = new Space(this.element.clientWidth, this.element.clientHeight);
    const centre = [0, 1].map((k) => points.reduce((sum, point) => sum + point[k], 0) / points.length);
    const sizes = this.tags.map(({ element }) => [element.offsetWidth, element.offsetHeight]);
    for (const point of points) space.take(point, 8, 8);
    this.tags.forEach(({ element }, i) => {
      const [width, height] = sizes[i];
      const place = space.claim(aroundNode(points[i], [centre], 7 + width / 2, 7 + height / 2), width, height);
      element.style.visibility = place ? "visible" : "hidden";
      if (place) element.style.translate = `${place[0] - width / 2}px ${place[1] - height / 2}px`;
    });
  }
}
