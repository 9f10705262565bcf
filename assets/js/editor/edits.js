// Edits as functions from a drawing to a new one. A refused edit throws its reason.

export class Refusal extends Error {}

export function insist(condition, reason) {
  if (!condition) throw new Refusal(reason);
}

export const indices = (ids, kind) => [...ids].filter((id) => id[0] === kind).map((id) => Number(id.slice(1)));

export const isRow = ([, x]) => x < 0.5;

function freshName({ nodes }, mode, x) {
  const taken = new Set(nodes.map(([name]) => name));
  for (let k = 0; ; k++) {
    const letter = String.fromCharCode(97 + (k % 26)) + (k < 26 ? "" : Math.floor(k / 26));
    const name = { cities: `${k + 1}`, matrix: `${x < 0.5 ? "r" : "c"}${k + 1}` }[mode] ?? letter;
    if (!taken.has(name)) return name;
  }
}

export function addNode(drawing, [x, y], { mode, limits, fresh }) {
  insist(drawing.nodes.length < limits.nodes, `A drawing holds at most ${limits.nodes} nodes.`);
  const node = [freshName(drawing, mode, x), x, y, fresh[drawing.meaning][0], drawing.next_id, [], null];
  return { ...drawing, nodes: [...drawing.nodes, node], next_id: drawing.next_id + 1 };
}

/** The grid point furthest from every node, for adding one without a pointer. */
export function freeSpot({ nodes }) {
  const grid = Array.from({ length: 81 }, (_, k) => [(1 + (k % 9)) / 10, (1 + Math.floor(k / 9)) / 10]);
  const room = ([x, y]) => Math.min(1, ...nodes.map((node) => Math.hypot(node[1] - x, node[2] - y)));
  return grid.reduce((best, spot) => (room(spot) > room(best) ? spot : best));
}

export const findEdge = ({ edges }, ends) =>
  edges.findIndex(([nodes]) => nodes.length === ends.length && ends.every((end) => nodes.includes(end)));

export function connect(drawing, ends, { mode, limits, fresh }) {
  insist(findEdge(drawing, ends) < 0, "Those nodes are already joined.");
  insist(ends.length <= limits.ends, `A hyperedge joins at most ${limits.ends} nodes.`);
  insist(drawing.edges.length < limits.edges, `A drawing holds at most ${limits.edges} edges.`);
  const [u, v] = ends.map((end) => drawing.nodes[end]);
  insist(mode !== "matrix" || isRow(u) !== isRow(v), "Join a row on the left to a column on the right.");
  const weight = mode === "matrix" ? 1 : fresh[drawing.meaning][1];
  return { ...drawing, edges: [...drawing.edges, [ends.toSorted((a, b) => a - b), weight, null, "plain", []]] };
}

export const clear = ({ meaning, next_id, settings }, { lasting }) =>
  ({ nodes: [], edges: [], meaning, next_id, settings: { [lasting]: settings[lasting] ?? {} } });

export function remove(drawing, ids) {
  const kept = [...drawing.nodes.keys()].filter((i) => !ids.has(`n${i}`));
  const renumbered = new Map(kept.map((old, i) => [old, i]));
  const edges = drawing.edges
    .filter(([ends], i) => !ids.has(`e${i}`) && ends.every((end) => renumbered.has(end)))
    .map(([ends, ...numbers]) => [ends.map((end) => renumbered.get(end)), ...numbers]);
  return { ...drawing, nodes: kept.map((i) => drawing.nodes[i]), edges, typed: null };
}

export function change(drawing, id, update) {
  const [list, i] = [id[0] === "n" ? "nodes" : "edges", Number(id.slice(1))];
  return { ...drawing, [list]: drawing[list].with(i, update(drawing[list][i])) };
}

export const move = (drawing, id, [x, y], { mode }) =>
  change(drawing, id, (node) => {
    const side = isRow(node) ? Math.min(x, 0.45) : Math.max(x, 0.55);
    return node.with(1, mode === "matrix" ? side : x).with(2, y);
  });

export function rename(drawing, id, text, { limits }) {
  const name = text.trim();
  insist(name && name.length <= limits.name, `A name has 1 to ${limits.name} characters.`);
  insist(drawing.nodes.every(([other], i) => other !== name || `n${i}` === id), "Another node has that name.");
  return change(drawing, id, (node) => node.with(0, name));
}

const DECIMAL = String.raw`(\d+\.?\d*|\.\d+)`;
const NUMBER = new RegExp(String.raw`^([-+]?) *${DECIMAL}([eE][-+]?\d+)?(?:/${DECIMAL}| ?(%))?$`);

/**
 * Reads 0.5, 0,5, 1/2, 50% and 5e-1 as maxent_core/numerals.py does, without waiting for the server.
 * An emptied target is null, for the page to fill in.
 */
export function readNumber(text, isTarget) {
  const plain = text.trim().replace(/[−–—‐‑‒]/g, "-");
  if (isTarget && !plain) return null;
  insist(!/^[-+]? *[1-9]\d{0,2},\d{3}$/.test(plain), "That comma could mark decimals or thousands. Use a point, or leave it out.");
  const [, sign, digits, exponent = "", divisor = "1", percent] = NUMBER.exec(plain.replace(/(?<=\d),(?=\d)/g, ".")) ?? [];
  const value = Number(`${sign}${digits}${exponent}`) / (percent ? 100 : Number(divisor));
  insist(Number.isFinite(value) && (value !== 0 || Number(digits) === 0), "Type a number, such as -1.5 or 2/3.");
  return value;
}

export const withNumber = (drawing, id, column, value) => change(drawing, id, (item) => item.with(column, value));

export function setNumber(drawing, id, column, text, { mode }) {
  const changed = withNumber(drawing, id, column, readNumber(text, mode === "targets"));
  return mode === "targets" ? { ...changed, typed: Number(id.slice(1)) } : changed;
}
