// On a phone, a small copy of the drawing beside the page's question (see player/heading.js).
import { svg } from "../dom.js";
import { Canvas } from "./canvas.js";

const MARGIN = 26;
const MOST_TARGETS = 6;

class Miniature extends Canvas {
  show(drawing, mode, paint) {
    const slot = document.querySelector(".st-key-stage .miniature");
    if (!slot?.offsetWidth || !drawing.nodes.length) return this.element.remove();
    if (this.element.parentNode !== slot) slot.append(this.element);
    this.element.ariaHidden = "true";
    this.fit(drawing);
    this.draw(drawing, { mode, paint });
    // The test ids are the editor's alone.
    for (const shape of this.element.querySelectorAll("[data-testid]")) shape.removeAttribute("data-testid");
  }

  /** The nodes fill the picture. */
  fit({ nodes }) {
    const ranges = [1, 2].map((k) => nodes.map((node) => node[k])).map((xs) => [Math.min(...xs), Math.max(...xs)]);
    this.size = [this.element.clientWidth, this.element.clientHeight];
    const scale = Math.min(...ranges.map(([low, high], k) => (this.size[k] - MARGIN) / Math.max(high - low, 0.1)));
    this.toPixels = (point) => point.map((x, k) => this.size[k] / 2 + scale * (x - (ranges[k][0] + ranges[k][1]) / 2));
    this.scale = Math.min(this.size[1], 50 * Math.sqrt(nodes.length)); // which sets the nodes' size
  }

  /** There is room only for a few edges' targets, which are the question itself. */
  labels({ edges }, points, _radius, _em, { mode }) {
    if (mode !== "targets" || edges.length > MOST_TARGETS) return [];
    return edges.filter(([, , target]) => target != null).map(([ends, , target]) => {
      const middle = [0, 1].map((k) => ends.reduce((sum, end) => sum + points[end][k], 0) / ends.length);
      return svg("g", { class: "label", transform: `translate(${middle})`, "font-size": 11 },
        svg("rect", { x: -13, y: -7, width: 26, height: 14, rx: 3 }), svg("text", {}, `${Math.round(100 * target)}%`));
    });
  }
}

export const miniature = new Miniature();
