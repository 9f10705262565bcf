// A 3-D figure as SVG, seen as Plotly's camera sees it, but with no WebGL and no pixels.
// "Space" is Plotly's: the axes' box, centred on the origin, with its sides in the aspect ratio.
import { clamp, svg } from "../dom.js";
import { dots } from "../player/marks.js";
import { AXES, dot } from "../player/projection.js";
import { along, backToFront, cross, minus, planeOf, split, unit } from "./depth.js";

const SLAB = 0.08; // Lines closer in depth than this are drawn in the figure's own order.
const DASH = [5, 4];

const cornersOf = (sides) => [0, 1, 2, 3, 4, 5, 6, 7].map((bits) => sides.map((side, k) => (((bits >> k) & 1) - 0.5) * side));

const pointsOf = ({ x, y, z }) => x.map((_, i) => [x[i], y[i], z[i]]).map((point) => (point.every(Number.isFinite) ? point : null));

export const hasAxes = (scene) => AXES.some((name) => scene[name].visible !== false);

/** Two or three round numbers within a range. */
function ticksWithin([low, high]) {
  const rough = (high - low) / 3;
  const gap = [1, 2, 5, 10].map((x) => x * 10 ** Math.floor(Math.log10(rough))).find((x) => x >= rough);
  const first = Math.ceil(low / gap);
  return Array.from({ length: Math.floor(high / gap) - first + 1 }, (_, i) => Number(((first + i) * gap).toPrecision(12)))
    .map((value) => ({ value, text: String(value).replaceAll("-", "−") }));
}

/**
 * The view (see player/projection.js) that fills `room`, [left, top, right, bottom], with the axes'
 * box or, if they are not drawn, with the `traces`. The `extents` of another view may stand for those.
 */
export function viewFor(scene, camera, room, traces, extents) {
  const ranges = AXES.map((name) => scene[name].range);
  const sides = [..."xyz"].map((name) => scene.aspectratio[name]);
  const ahead = unit(minus(camera.center, camera.eye));
  const right = unit(cross(ahead, [0, 0, 1]));
  const down = cross(ahead, right);
  // A camera that was pushed into the box steps back until it sees all of it.
  const eye = along(camera.eye, ahead, Math.min(0, ...cornersOf(sides).map((corner) => dot(minus(corner, camera.eye), ahead) - 0.6)));
  const depth = (point) => dot(minus(point, eye), ahead);
  const seen = (point) => [right, down].map((axis) => dot(minus(point, eye), axis) / depth(point));
  const toSpace = (point) => point.map((x, k) => sides[k] * ((x - ranges[k][0]) / (ranges[k][1] - ranges[k][0]) - 0.5));
  const drawn = hasAxes(scene) ? [] : traces.flatMap(pointsOf).filter(Boolean)
    .map((point) => toSpace(point.map((x, k) => clamp(x, ...ranges[k]))));
  const framed = (drawn.length > 1 ? drawn : cornersOf(sides)).map(seen);
  extents ??= [0, 1].map((k) => [Math.min, Math.max].map((end) => framed.reduce((x, point) => end(x, point[k]), framed[0][k])));
  const zoom = Math.max(1, Math.min(...extents.map(([low, high], k) => (room[k + 2] - room[k]) / Math.max(0.1 / depth([0, 0, 0]), high - low))));
  const toPixels = (point) => seen(point).map((x, k) => (room[k] + room[k + 2]) / 2 + zoom * (x - (extents[k][0] + extents[k][1]) / 2));
  return {
    project: (point) => toPixels(toSpace(point)),
    spans: ranges.map(([low, high]) => high - low),
    ranges, ticks: ranges.map(ticksWithin),
    extents, sides, eye, ahead, depth, toPixels, toSpace,
    light: unit(along(along(right, down, -1), ahead, -1.5)),
    /** The point that looks the same, but is `pixels` nearer. A line then lies on top of its face. */
    lifted: (point, pixels) => along(point, minus(eye, point), pixels / zoom),
  };
}

/** The lines of the ticks, on the three far walls. */
function grid(scene, { ranges, ticks, project, eye }, colour) {
  const lines = ticks.flatMap((values, k) => (scene[AXES[k]].visible === false || scene[AXES[k]].showgrid === false ? []
    : values.flatMap(({ value }) => [1, 2].map((turn) => {
      const wall = (k + turn) % 3;
      const ends = [0, 1].map((end) => ranges.map((range, i) => (i === k ? value : range[i === wall ? Number(eye[wall] < 0) : end])));
      return `M${ends.map(project).join("L")}`;
    }))));
  return svg("path", { d: lines.join(""), fill: "none", stroke: colour });
}

function dashes([from, to], view, travelled) {
  const length = Math.hypot(...minus(view.toPixels(to), view.toPixels(from)));
  const [period, parts] = [DASH[0] + DASH[1], []];
  for (let start = -(travelled.pixels % period); start < length; start += period) {
    const ends = [Math.max(0, start), Math.min(length, start + DASH[0])];
    if (ends[0] < ends[1]) parts.push(ends.map((end) => along(from, minus(to, from), end / length)));
  }
  travelled.pixels += length;
  return parts;
}

/** A trace's faces, lines and dots, as far as they are inside the box. */
function piecesOf(trace, order, view) {
  const { mode = "", line, marker } = trace;
  const points = pointsOf(trace).map((point) => point && view.toSpace(point));
  const inside = (shapes) => view.sides.flatMap((side, k) => [1, -1].map((sign) =>
    ({ normal: [0, 1, 2].map((i) => sign * (i === k)), offset: 0.5001 * side })))
    .reduce((kept, wall) => split(kept, wall)[0], shapes.filter((shape) => shape.points.every(Boolean)).map((shape) => ({ ...shape, trace, order })));
  const lifted = (pixels) => (piece) => ({ ...piece, points: piece.points.map((point) => view.lifted(point, pixels)) });
  if (trace.type === "mesh3d") {
    const triangles = trace.i.map((_, n) => [trace.i[n], trace.j[n], trace.k[n]].map((corner) => points[corner]));
    return inside(triangles.map((points) => ({ points, plane: points.every(Boolean) && planeOf(points) })).filter(({ plane }) => plane));
  }
  const travelled = { pixels: 0 };
  const lines = mode.includes("lines") ? inside(points.slice(1).map((to, i) => ({ points: [points[i], to] }))) : [];
  const drawn = line?.dash ? lines.flatMap((piece) => dashes(piece.points, view, travelled).map((points) => ({ ...piece, points }))) : lines;
  const marks = mode.includes("markers") ? inside(points.map((point) => ({ points: [point] }))) : [];
  return [...drawn.map(lifted(2 + line?.width / 2)), ...marks.map(lifted(4 + 1.5 * marker?.size))];
}

/** Lines are cut into slabs of depth, so that the nearer of two that cross is on top. */
function inSlabs(pieces, { depth, ahead, eye }) {
  const slabOf = ({ points }) => Math.floor(depth(points[0]) / (2 * SLAB) + depth(points.at(-1)) / (2 * SLAB)) - (points.length === 1);
  const cut = pieces.flatMap((piece) => {
    const [first, last] = [Math.min, Math.max].map((end) => Math.floor(end(...piece.points.map(depth)) / SLAB));
    let parts = [piece];
    for (let slab = first + 1; slab <= last; slab++) parts = split(parts, { normal: ahead, offset: slab * SLAB + dot(eye, ahead) }).flat();
    return parts;
  });
  return cut.sort((a, b) => slabOf(b) - slabOf(a) || a.order - b.order);
}

function element(run, view) {
  const [{ trace, plane, points }] = run;
  const { opacity = 1, line } = trace;
  const outlines = run.map((piece) => piece.points.map((point) => view.toPixels(point).map((x) => x.toFixed(2))));
  if (points.length === 1) return dots(outlines.flat(), trace);
  if (plane) {
    const { ambient = 0.8, diffuse = 0.8 } = trace.lighting ?? {};
    const lit = Math.min(1, ambient + 0.3 * diffuse * Math.abs(dot(plane.normal, view.light)));
    const fill = `color-mix(in srgb, ${trace.color} ${Math.round(100 * lit)}%, black)`;
    return svg("path", { d: outlines.map((outline) => `M${outline.join("L")}Z`).join(""), fill, "fill-opacity": opacity });
  }
  const d = outlines.map(([from, to], i) => `${String(from) === String(outlines[i - 1]?.[1]) ? "" : `M${from}`}L${to}`).join("");
  // Round ends hide the cuts in a line, unless they would show through each other.
  const cap = opacity === 1 && !line.dash ? "round" : "butt";
  return svg("path", { d, fill: "none", stroke: line.color, "stroke-width": line.width / 2, "stroke-opacity": opacity, "stroke-linecap": cap });
}

export function solidFigure(traces, scene, view, colours) {
  const pieces = traces.flatMap((trace, order) => piecesOf(trace, order, view));
  const runs = [];
  for (const group of backToFront(pieces, view.eye)) {
    for (const piece of group[0].plane ? group : inSlabs(group, view)) {
      const last = runs.at(-1)?.at(-1);
      const alike = piece.plane ? last?.plane && group.includes(last) : last?.points.length === piece.points.length;
      if (alike && last.trace === piece.trace) runs.at(-1).push(piece);
      else runs.push([piece]);
    }
  }
  const figure = svg("svg", { class: "marks" }, grid(scene, view, colours.faint));
  for (const run of runs) figure.append(element(run, view));
  return figure;
}
