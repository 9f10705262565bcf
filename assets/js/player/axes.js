// The ticks and titles of a figure's axes, which labels must keep clear of.
// In 3-D they are labels themselves: WebGL's own text is slanted, and its place cannot be read.
import { plainText } from "../dom.js";
import { AXES } from "./projection.js";

const titleOf = (axis) => plainText(axis?.title?.text ?? "").replaceAll("\u200b", "");

/** The titles of all the axes of a layout. */
export const axisTitles = (layout) =>
  Object.entries({ ...layout, ...layout.scene }).filter(([name]) => /^[xyz]axis/.test(name))
    .map(([, axis]) => titleOf(axis)).filter(Boolean);

/** Takes the text off a 3-D layout's axes. */
export function silence({ scene }) {
  if (!scene) return;
  for (const name of AXES) scene[name] = { ...scene[name], showticklabels: false, title: { text: "" } };
}

/** The boxes of a flat figure's text, as [centre, width, height] within `frame`. */
export function textBoxes(plot, frame) {
  const { left, top } = frame.getBoundingClientRect();
  return [...plot.querySelectorAll("text")].map((text) => text.getBoundingClientRect())
    .map(({ x, y, width, height }) => [[x + width / 2 - left, y + height / 2 - top], width, height]);
}

/** Each axis of a 3-D figure along an outer edge of its box: the lowest, or the upright's leftmost. */
export function outerAxes(layout, { project, ranges, ticks }) {
  const middle = ranges.map(([low, high]) => (low + high) / 2);
  const centre = project(middle);
  return AXES.flatMap((name, k) => {
    const spec = layout.scene?.[name] ?? {};
    if (spec.visible === false) return [];
    const edges = [[0, 0], [0, 1], [1, 0], [1, 1]].map((ends) => {
      const at = (value) => project(ranges.map((range, i) => (i === k ? value : range[ends[(i - k + 2) % 3]])));
      const [[ax, ay], [bx, by]] = ranges[k].map(at);
      const normal = [ay - by, bx - ax].map((x) => x / (Math.hypot(bx - ax, by - ay) || 1));
      const reach = normal[0] * (ax - centre[0]) + normal[1] * (ay - centre[1]);
      const floor = k === 2 || ends[1 - k] === 0;
      return { at, reach: Math.abs(reach), outward: normal.map((x) => x * Math.sign(reach)), floor };
    });
    const score = ({ reach, outward, floor }) => (k === 2 ? -reach * outward[0] : floor * reach);
    const { at, outward } = edges.reduce((best, edge) => (score(edge) > score(best) ? edge : best));
    const shown = spec.showticklabels === false ? [] : ticks[k].map(({ value, text }) => ({ text: plainText(text), point: at(value) }));
    return [{ title: titleOf(spec), point: at(middle[k]), outward, ticks: shown }];
  });
}
