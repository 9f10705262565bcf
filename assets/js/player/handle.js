// Points that can be dragged over a Plotly figure, by pointer or by arrow keys.
import { html } from "../dom.js";
import { ARROWS, drag } from "../drag.js";
import { atStep } from "./motion.js";
import { dot, viewOf } from "./projection.js";

/** The nearest point to `point` whose picture lies `shift` pixels further. */
function slide({ project, spans }, point, shift) {
  const here = project(point);
  const nudged = point.map((_, i) => project(point.map((x, j) => x + (i === j) * spans[j] * 1e-3)));
  const [u, v] = [0, 1].map((k) => nudged.map((there) => there[k] - here[k]));
  const [uu, uv, vv] = [dot(u, u), dot(u, v), dot(v, v)];
  const area = uu * vv - uv * uv;
  const [a, b] = [(vv * shift[0] - uv * shift[1]) / area, (uu * shift[1] - uv * shift[0]) / area];
  return point.map((x, i) => x + (a * u[i] + b * v[i]) * spans[i] * 1e-3);
}

class Handle {
  constructor(plot) {
    const move = (shift) => {
      this.point = slide(viewOf(plot), this.point, shift);
      this.place(viewOf(plot));
      drag.move({ action: { name: this.name, point: this.point } });
    };
    this.element = html("button", {
      type: "button",
      class: "handle",
      "data-testid": "handle",
      onpointerdown: (event) => {
        this.element.setPointerCapture(event.pointerId);
        this.grip = event;
      },
      onpointermove: (event) => {
        if (!this.grip || (event.clientX === this.grip.clientX && event.clientY === this.grip.clientY)) return;
        move([event.clientX - this.grip.clientX, event.clientY - this.grip.clientY]);
        this.grip = event;
      },
      onpointercancel: () => drag.cancel(),
      onlostpointercapture: () => {
        this.grip = null;
        drag.release();
      },
      onkeyup: (event) => ARROWS[event.key] && drag.release(),
      onblur: () => !this.grip && drag.holds(this.name) && drag.release(),
      onkeydown: (event) => {
        if (event.key === "Escape" && drag.holds(this.name)) {
          this.grip = null;
          drag.cancel();
        }
        if (!ARROWS[event.key]) return;
        event.preventDefault();
        move(ARROWS[event.key].map((x) => 6 * x));
      },
    });
  }

  place({ project }) {
    this.element.hidden = !this.point;
    if (this.point) this.element.style.translate = project(this.point).map((x) => `${x.toFixed(1)}px`).join(" ");
  }

  /** Python's position wins, except while this is being dragged. */
  update({ name, label, point }) {
    this.element.dataset.handle = this.name = name;
    this.element.title = `${label}: drag, or use the arrow keys`;
    this.element.setAttribute("aria-label", this.element.title);
    if (!this.point || !drag.holds(name)) this.point = point;
  }
}

/** A panel's handles. Each stays the same element from Show to Show, as a finger may be on it. */
export class Handles {
  element = html("div");
  handles = new Map();

  constructor(plot) {
    this.plot = plot;
  }

  get dragged() {
    return this.handles.has(drag.latest?.action?.name);
  }

  load(specs, step) {
    for (const [name, { element }] of this.handles) {
      if (specs.some((spec) => spec.name === name) || drag.holds(name)) continue;
      element.remove();
      this.handles.delete(name);
    }
    for (const spec of atStep(specs, step)) {
      if (!this.handles.has(spec.name)) {
        this.handles.set(spec.name, new Handle(this.plot));
        this.element.append(this.handles.get(spec.name).element);
      }
      this.handles.get(spec.name).update(spec);
    }
  }

  place(view) {
    for (const handle of this.handles.values()) handle.place(view);
  }
}
