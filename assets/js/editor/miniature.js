// On a phone, a small copy of the drawing beside the page's question (see player/heading.js).
import { svg } from "../dom.js";
import { Canvas, shortNumber } from "./canvas.js";
import { kindOf } from "./states.js";

const MARGIN = 26;
const MOST_NUMBERS = 6;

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

  /** There is room for a few numbers, which state the page's problem: targets, or plain weights. */
  labels({ nodes, edges, meaning, file }, points, radius, _em, { mode, sliced }) {
    const middle = (ends) => [0, 1].map((k) => ends.reduce((sum, end) => sum + points[end][k], 0) / ends.length);
    // Above a node, toward the rim, or else to its right.
    const beside = ([x, y]) => (y > radius + 18 ? [x + Math.sign(x - this.size[0] / 2) * 3, y - radius - 8] : [x + radius + 12, y]);
    let numbers = [];
    if (mode === "targets") {
      numbers = edges.filter(([, , target]) => target != null).map(([ends, , target]) => [middle(ends), `${Math.round(100 * target)}%`]);
    } else if (mode === "weights" && meaning === "weights" && !file && !sliced && edges.every((edge) => kindOf(edge) === "plain")) {
      numbers = [...edges.map(([ends, weight]) => [middle(ends), shortNumber(weight)]),
        ...nodes.map(([, , , weight], i) => [beside(points[i]), shortNumber(weight)])];
    }
    return (numbers.length > MOST_NUMBERS ? [] : numbers).map(([place, text]) =>
      svg("g", { class: "label", transform: `translate(${place})`, "font-size": 11 },
        svg("rect", { x: -3.5 * text.length - 2, y: -7, width: 7 * text.length + 4, height: 14, rx: 3 }), svg("text", {}, text)));
  }
}

export const miniature = new Miniature();
