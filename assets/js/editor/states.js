// States, tables and rules, and the edits that change them. pages/common/scene/tables.py is what
// the solvers are given; a table is worked out here only when a weight or a rule becomes one.
import { change, insist, readNumber } from "./edits.js";

export const KINDS = {
  plain: "Weight", potts: "Potts weight", table: "Table", "must differ": "Must differ",
  "must agree": "Must agree", "at most one": "At most one", "at least one": "At least one",
};
export const FORBIDDEN = "x";
const [SCORES, FIXED, KIND, TABLE] = [5, 6, 3, 4];
const NODE_UNITS = { weights: [0, 1], ising: [-1, 1], maxcut: [0, 0] };

export const hasScores = (node) => node[SCORES]?.length > 0;
export const statesOf = (node) => node[SCORES]?.length || 2;
export const fixedOf = (node) => node[FIXED] ?? null;
export const kindOf = (edge) => edge[KIND] ?? "plain";
export const isWeighted = (edge) => ["plain", "potts"].includes(kindOf(edge));
export const shapeOf = ({ nodes }, ends) => ends.map((end) => statesOf(nodes[end]));

export const scoresOf = (node, meaning) =>
  (hasScores(node) ? node[SCORES] : NODE_UNITS[meaning].map((unit) => unit * node[3] + 0));

/** Every combination of states, with the last changing fastest. */
export const combinations = (shape) =>
  shape.reduce((rows, size) => rows.flatMap((row) => Array.from({ length: size }, (_, state) => [...row, state])), [[]]);

export function tableOf(drawing, edge) {
  if (kindOf(edge) === "table") return edge[TABLE];
  const [ends, weight] = edge;
  return combinations(shapeOf(drawing, ends)).map((states) => {
    const [distinct, on] = [new Set(states).size, states.filter(Boolean).length];
    const agree = distinct === 1;
    const paid = { weights: agree && states[0] === 1, ising: agree ? 1 : -1, maxcut: !agree };
    if (isWeighted(edge)) return weight * (kindOf(edge) === "potts" ? agree : paid[drawing.meaning]) + 0;
    const allowed = { "must differ": distinct === ends.length, "must agree": agree, "at most one": on <= 1, "at least one": on >= 1 };
    return allowed[kindOf(edge)] ? 0 : null;
  });
}

/** Two scores that a weight can stand for are kept as that weight. */
function withScores(node, scores, meaning) {
  const [name, x, y, weight, id] = node;
  const fixed = fixedOf(node) < scores.length ? fixedOf(node) : null;
  const isWeight = scores.length === 2 && scores.every((score, k) => score === NODE_UNITS[meaning][k] * scores[1]);
  return isWeight ? [name, x, y, scores[1], id, [], fixed] : [name, x, y, weight, id, scores, fixed];
}

export function checkTables(drawing, limits) {
  const sizes = drawing.edges.map(([ends]) => shapeOf(drawing, ends).reduce((a, b) => a * b));
  insist(sizes.every((size) => size <= limits.table), `An edge's nodes have at most ${limits.table} joint states.`);
  const entries = sizes.reduce((sum, size, i) => sum + (kindOf(drawing.edges[i]) === "table" ? size : 0), 0);
  insist(entries <= limits.entries, `A drawing's tables hold at most ${limits.entries} entries.`);
  return drawing;
}

/** The states that stay keep their scores and their entries in every table. New ones score 0. */
export function setStates(drawing, id, count, { limits }) {
  insist(count >= 2 && count <= limits.states, `A node has 2 to ${limits.states} states.`);
  const resized = checkTables(change(drawing, id, (node) => {
    const old = scoresOf(node, drawing.meaning);
    return withScores(node, Array.from({ length: count }, (_, k) => (k < old.length ? old[k] : 0)), drawing.meaning);
  }), limits);
  const edges = drawing.edges.map((edge) => {
    if (kindOf(edge) !== "table") return edge;
    const old = new Map(combinations(shapeOf(drawing, edge[0])).map((states, k) => [`${states}`, edge[TABLE][k]]));
    return edge.with(TABLE, combinations(shapeOf(resized, edge[0])).map((states) => (old.has(`${states}`) ? old.get(`${states}`) : 0)));
  });
  return { ...resized, edges };
}

export const setFixed = (drawing, id, state) =>
  change(drawing, id, (node) => [...node.slice(0, SCORES), node[SCORES] ?? [], state]);

/** A new table starts from what the edge scored and forbade before. */
export const setKind = (drawing, id, kind, { limits }) =>
  checkTables(change(drawing, id, (edge) => [...edge.slice(0, KIND), kind, kind === "table" ? tableOf(drawing, edge) : []]), limits);

export const entriesOf = (drawing, id, item) => (id[0] === "n" ? scoresOf(item, drawing.meaning) : tableOf(drawing, item));

export const withEntry = (drawing, id, entry, value) => change(drawing, id, (item) => {
  const entries = entriesOf(drawing, id, item).with(entry, value);
  return id[0] === "n" ? withScores(item, entries, drawing.meaning) : item.with(TABLE, entries);
});

export const setEntry = (drawing, id, entry, text) =>
  withEntry(drawing, id, entry, /^([x×]|[-−–](inf|∞))$/i.test(text.trim()) ? null : readNumber(text));

/** Between nodes with more states, a new edge is a Potts weight that prefers different ones. */
export function fitNewEdge(drawing, data) {
  const many = shapeOf(drawing, drawing.edges.at(-1)[0]).some((size) => size > 2);
  const isPotts = many && drawing.meaning === "weights";
  return setKind(drawing, `e${drawing.edges.length - 1}`, isPotts ? "potts" : "plain", data);
}
