// On a phone, a small copy of the drawing beside the page's question (see player/heading.js).
import { Canvas } from "./canvas.js";

const MARGIN = 26;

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

  labels() {
    return [];
  }
}

export const miniature = new Miniature();
