// Labels on a figure's points and 3-D axes, drawn over it so that they stay sharp and never overlap.
import { html } from "../dom.js";
import { Space, aroundNode } from "../labels.js";
import { outerAxes, textBoxes } from "./axes.js";
import { Obstacles } from "./obstacles.js";

const PROBES = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]];
// From a point to its label, in pixels. A handle is wider than a dot.
const [GAP, HANDLE_GAP] = [7, 16];

export const isTags = (trace) => Boolean(trace.meta?.tags);

const sizeOf = (element) => [element.offsetWidth, element.offsetHeight];

function put(element, place, [width, height]) {
  element.style.visibility = place ? "visible" : "hidden";
  if (place) element.style.translate = `${place[0] - width / 2}px ${place[1] - height / 2}px`;
}

/** Where a box of this size stands when it is `gap` pixels from `point`, in the direction `outward`. */
function beyond(point, outward, gap, size) {
  const reach = gap + (Math.abs(outward[0]) * size[0] + Math.abs(outward[1]) * size[1]) / 2;
  return point.map((x, k) => x + reach * outward[k]);
}

/** Places for a box that is `gap` from `point`, those away from `centre` first. */
function placesBy(point, gap, centre, [width, height], space) {
  const around = aroundNode(point, [centre], gap + width / 2, gap + height / 2);
  // Between those, the box slides along the point.
  const slid = [1, -1].flatMap((u) => [1, -1].flatMap((v) =>
    [[width / 2 - gap, gap + height / 2], [gap + width / 2, height / 2]].map(([x, y]) => [point[0] + u * x, point[1] + v * y])));
  return [...around, ...slid, ...around.map((place) => space.within(place, width, height))];
}

export class Tags {
  corners = html("div", { class: "tags" });
  axes = html("div", { class: "axes" });
  element = html("div", { class: "labels" }, this.axes, this.corners);
  tags = [];

  constructor(plot, glossary) {
    Object.assign(this, { plot, glossary });
  }

  load(traces, others, layout, handles) {
    this.layout = layout;
    this.obstacles = new Obstacles(traces.length ? others : []);
    this.tags = traces.flatMap(({ x, y, z, meta, textfont }) => meta.tags.map((text, i) => ({
      point: z ? [x[i], y[i], z[i]] : [x[i], y[i]],
      gap: handles.some(({ point }) => point[0] === x[i] && point[1] === y[i]) ? HANDLE_GAP : GAP,
      element: html("span", { style: `color: ${textfont.color}` }, text),
    })));
    this.corners.replaceChildren(...this.tags.map(({ element }) => element));
    if (!layout.scene) this.axes.replaceChildren();
    this.placed = null;
  }

  place(view) {
    const { project, spans } = view;
    const solid = spans.length === 3;
    // Until Plotly has redrawn, a figure that turns flat is still seen as solid.
    if (solid ? !this.layout.scene : !this.tags.length) return;
    const points = this.tags.map(({ point }) => project(point).map(Math.round));
    // The figure's own words may move from step to step, and the labels then make way.
    const words = solid ? [] : textBoxes(this.plot, this.element);
    const seen = String([points, words, solid && PROBES.map((point) => project(point).map(Math.round))]);
    if (this.placed === seen) return;
    this.placed = seen;
    const space = new Space(this.element.clientWidth, this.element.clientHeight);
    for (const point of points) space.take(point, 8, 8);
    if (solid) this.placeAxes(space, view);
    else for (const box of words) space.take(...box);
    this.placeCorners(space, points, this.obstacles.seenBy(project));
  }

  placeAxes(space, view) {
    const { glossary } = this;
    const axes = outerAxes(this.layout, view);
    const ticks = axes.flatMap(({ ticks, outward }) => ticks.map(({ text, point }) =>
      ({ point, outward, gaps: [6], element: html("span", { class: "tick" }, text) })));
    const titles = axes.filter(({ title }) => title).map(({ title, point, outward }) => ({
      point, outward, gaps: [28, 36, 48], element: html("span", {}, glossary.explaining(glossary.termsFor(title), title)),
    }));
    const labels = [...ticks, ...titles];
    this.axes.replaceChildren(...labels.map(({ element }) => element));
    const sizes = labels.map(({ element }) => sizeOf(element));
    labels.forEach(({ point, outward, gaps, element }, i) => {
      let places = gaps.map((gap) => beyond(point, outward, gap, sizes[i]));
      // A tick that has no room is left out. A title moves in from the edge, and up or down.
      if (i >= ticks.length) {
        places = [0, -20, 20, -40, 40].flatMap((lift) => places.map(([x, y]) => space.within([x, y + lift], ...sizes[i])));
      }
      put(element, space.claim(places, ...sizes[i]), sizes[i]);
    });
  }

  placeCorners(space, points, covered) {
    const centre = [0, 1].map((k) => points.reduce((sum, point) => sum + point[k], 0) / points.length);
    const labels = this.tags.map(({ element, gap }, i) => {
      const size = sizeOf(element);
      const places = placesBy(points[i], gap, centre, size, space).filter((place) => space.fits(place, ...size));
      const harm = new Map(places.map((place) => [place, covered(place, ...size)]));
      places.sort((a, b) => harm.get(a) - harm.get(b));
      return { element, size, places, harm, clear: places.filter((place) => !harm.get(place)).length };
    });
    // Those with the fewest clear places choose first.
    for (const { element, size, places, harm } of labels.sort((a, b) => a.clear - b.clear)) {
      const place = space.claim(places, ...size);
      element.classList.toggle("sheer", harm.get(place) > 0);
      put(element, place, size);
    }
  }
}
