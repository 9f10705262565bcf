// SVG path data as absolute moves, lines and cubic curves, which every format can draw.
// A path is a list of [letter, ...points], with the letters M, L, C and Z.

const NUMBERS = /[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?/gi;
const ARITY = { M: 2, L: 2, H: 1, V: 1, C: 6, Q: 4, A: 7 };

export const rounded = (value, places = 2) => Number(value.toFixed(places));

/** The curves of an upright elliptical arc, each at most a quarter turn. */
function arc(from, to, [rx, ry, , large, sweep]) {
  const [u, v] = [(from[0] - to[0]) / (2 * rx), (from[1] - to[1]) / (2 * ry)];
  const half = Math.hypot(u, v);
  if (!half || !Number.isFinite(half)) return [["L", to]];
  const aside = (large === sweep ? -1 : 1) * Math.sqrt(Math.max(0, 1 / half ** 2 - 1));
  const [cu, cv, grown] = [aside * v, -aside * u, Math.max(1, half)];
  const start = Math.atan2(v - cv, u - cu);
  let turn = Math.atan2(-v - cv, -u - cu) - start;
  if (turn > 0 !== Boolean(sweep)) turn += sweep ? 2 * Math.PI : -2 * Math.PI;
  const count = Math.ceil(Math.abs(turn) / (Math.PI / 2));
  const handle = (4 / 3) * Math.tan(turn / count / 4);
  const at = (i, along) => {
    const [cos, sin] = [Math.cos, Math.sin].map((f) => grown * f(start + (turn * i) / count));
    return [(from[0] + to[0]) / 2 + rx * (cu + cos - along * sin), (from[1] + to[1]) / 2 + ry * (cv + sin + along * cos)];
  };
  return Array.from({ length: count }, (_, i) => ["C", at(i, handle), at(i + 1, -handle), at(i + 1, 0)]);
}

export function parsePath(data) {
  const path = [];
  let [here, start] = [[0, 0], [0, 0]];
  for (const [, letter, rest] of data.matchAll(/([MLHVCQAZ])([^MLHVCQAZ]*)/gi)) {
    let kind = letter.toUpperCase();
    const [relative, numbers] = [kind !== letter, (rest.match(NUMBERS) ?? []).map(Number)];
    if (kind === "Z") {
      path.push(["Z"]);
      here = start;
    }
    for (let i = 0; i + ARITY[kind] <= numbers.length; i += ARITY[kind]) {
      const values = numbers.slice(i, i + ARITY[kind]);
      const point = (k) => [0, 1].map((axis) => values[k + axis] + relative * here[axis]);
      if (kind === "A") path.push(...arc(here, point(5), values));
      else if (kind === "H") path.push(["L", [values[0] + relative * here[0], here[1]]]);
      else if (kind === "V") path.push(["L", [here[0], values[0] + relative * here[1]]]);
      else if (kind === "C") path.push(["C", point(0), point(2), point(4)]);
      else if (kind === "Q") path.push(["C", ...[here, point(2)].map((end) => end.map((x, k) => (x + 2 * point(0)[k]) / 3)), point(2)]);
      else path.push([kind, point(0)]);
      here = path.at(-1).at(-1);
      if (kind === "M") [start, kind] = [here, "L"];
    }
  }
  return path;
}

/** The path data of a box, with its corners rounded by `radius`. */
export function boxData(x, y, width, height, radius = 0) {
  const r = Math.min(radius, width / 2, height / 2);
  if (!r) return `M${x} ${y}h${width}v${height}h${-width}z`;
  const corner = (dx, dy) => `a${r} ${r} 0 0 1 ${dx * r} ${dy * r}`;
  const [w, h] = [width - 2 * r, height - 2 * r];
  return `M${x + r} ${y}h${w}${corner(1, 1)}v${h}${corner(-1, 1)}h${-w}${corner(-1, -1)}v${-h}${corner(1, -1)}z`;
}

export const transformed = (path, { a, b, c, d, e, f }) =>
  path.map(([letter, ...points]) => [letter, ...points.map(([x, y]) => [a * x + c * y + e, b * x + d * y + f])]);
