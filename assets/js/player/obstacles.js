// What labels keep clear of: a figure's marks and its bold lines, such as a path or an arrow.
// They are those of the whole run, so a step neither moves a label nor costs anything here.
import { atStep, stepsOf } from "./motion.js";

const MOST_POINTS = 400;
const MOST_STEPS = 25;
// In pixels.
const CLEARANCE = 6;
const STRIDE = 8;
// To cover a mark is as bad as to cover this many strides of a line.
const MARK = 10;

/** At most `most` indices below `count`, evenly spread, with the first and the last. */
function spread(count, most) {
  const length = Math.min(count, most);
  return Array.from({ length }, (_, i) => Math.round((i * (count - 1)) / (length - 1 || 1)));
}

/** A gap in a line is null. */
function pointsAt(columns, step) {
  const [x, ...others] = atStep(columns, step);
  const points = x.map((first, i) => (first === null ? null : [first, ...others.map((column) => column[i])]));
  // Thinning would join the strokes on either side of a gap.
  if (x.length > MOST_POINTS && points.includes(null)) return [];
  return spread(x.length, MOST_POINTS).map((i) => points[i]);
}

function strides(from, to) {
  const count = Math.min(MOST_POINTS, Math.ceil(Math.hypot(to[0] - from[0], to[1] - from[1]) / STRIDE));
  return Array.from({ length: count }, (_, i) => from.map((x, k) => x + ((i + 1) / count) * (to[k] - x)));
}

export class Obstacles {
  marks = [];
  lines = [];

  constructor(traces) {
    for (const { x, y, z, mode, line, opacity } of traces) {
      if (!mode || opacity === 0) continue;
      const columns = z ? [x, y, z] : [x, y];
      const steps = stepsOf(columns);
      if (line?.width >= (z ? 4 : 2)) this.lines.push(pointsAt(columns, steps - 1));
      if (!mode.includes("markers")) continue;
      // A trail's last step holds all the others.
      const sampled = x.$upto ? [steps - 1] : spread(steps, MOST_STEPS);
      this.marks.push(...sampled.flatMap((step) => pointsAt(columns, step)).filter(Boolean));
    }
  }

  /** A function that says how much a box covers, once `project` has put the figure on the screen. */
  seenBy(project) {
    const marks = this.marks.map((point) => project(point));
    const lines = this.lines.map((line) => line.map((point) => point && project(point)))
      .flatMap((line) => line.flatMap((to, i) => (to && line[i - 1] ? strides(line[i - 1], to) : [])));
    return ([x, y], width, height) => {
      const under = ([u, v]) => Math.abs(u - x) < CLEARANCE + width / 2 && Math.abs(v - y) < CLEARANCE + height / 2;
      return MARK * marks.filter(under).length + lines.filter(under).length;
    };
  }
}
