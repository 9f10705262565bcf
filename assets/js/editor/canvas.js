// Draws a drawing (pages/common/scene/drawing.py) as SVG, shaded by a Paint (pages/common/display/show.py).
// A node is [name, x, y, weight, identity, scores, fixed] and an edge is [nodes, weight, target,
// kind, table]. On the canvas, an item's id is "n" or "e" and its index.
import { clamp, reconcile, svg } from "../dom.js";
import { Space, alongEdge, aroundNode, besideEdge } from "../labels.js";
import { chips, chipsWidth, slices, stateColour, stateKey } from "./shares.js";
import { FORBIDDEN, fixedOf, hasScores, isWeighted, kindOf, scoresOf, statesOf } from "./states.js";

const MOST_LABELS = 70;
const MOST_WORDED = 8;
const MEANINGS = { ising: "Ising model: fields and couplings", maxcut: "Max-cut: an edge pays when its ends differ" };
const NEW_ITEMS = { cities: "city", matrix: "row or a column" };
const MOST_TAB_STOPS = 120;
const SIGNS = { table: "table", "must differ": "≠", "must agree": "=", "at most one": "at most one", "at least one": "at least one" };

export const shortNumber = (value) => String(Number(value.toPrecision(4))).replace("-", "−");

/** Where an item keeps the number that this mode edits, if it has one. */
export function numberColumn(drawing, mode, id) {
  if (mode === "weights" && hasDetails(drawing, id)) return null;
  if (id[0] === "n") return mode === "weights" && drawing.meaning !== "maxcut" ? 3 : null;
  return { weights: 1, matrix: 1, targets: 2 }[mode] ?? null;
}

export const itemOf = (drawing, id) => drawing[id[0] === "n" ? "nodes" : "edges"][id.slice(1)];

/** Whether an item has scores, a table or a rule in place of one weight. */
export function hasDetails(drawing, id) {
  const item = itemOf(drawing, id);
  return Boolean(item) && (id[0] === "n" ? hasScores(item) : !isWeighted(item));
}

/** The most states of any node, if they are shown as slices, and otherwise 0. */
function sliceCount({ nodes }, mode, paint) {
  const drawn = mode === "weights" ? nodes.map(statesOf) : [];
  const most = Math.max(paint?.shares?.[0]?.length ?? 0, ...drawn);
  return most > 2 ? most : 0;
}

/** The words on an item's label that say what it is. */
function signOf(id, item) {
  if (id[0] === "n") return fixedOf(item) !== null && `fixed to ${fixedOf(item)}`;
  return kindOf(item) === "at most one" && item[0].length === 2 ? "not both" : SIGNS[kindOf(item)];
}

const captionOf = ({ meaning, file }, mode) => mode === "weights" && !file && MEANINGS[meaning];

const centreOf = (points) => [0, 1].map((k) => points.reduce((sum, p) => sum + p[k], 0) / points.length);

function outline(points) {
  const [cx, cy] = centreOf(points);
  const angle = ([x, y]) => Math.atan2(y - cy, x - cx);
  return `M${points.toSorted((a, b) => angle(a) - angle(b)).join("L")}${points.length > 2 ? "Z" : ""}`;
}

/** Stands for a number that has no room. A click on it opens the number, as on any label. */
const ellipsis = (id, place, size) =>
  svg("g", { class: "label boxed ellipsis", "data-label": id, transform: `translate(${place})`, "font-size": size },
    svg("rect", { x: -0.6 * size, y: -0.35 * size, width: 1.2 * size, height: 0.7 * size, rx: 4 }),
    svg("text", { y: -0.3 * size }, "…"));

const holdsName = (name, radius) => radius >= 8 && [...name].length <= (radius >= 12 ? 3 : 2);

/** The share of their colour that hyperedges get, so that many on one spot do not hide the rest. */
function thinning(edges, points) {
  const extent = (near, k) => Math.max(...near.map((p) => p[k])) - Math.min(...near.map((p) => p[k]));
  const area = (near) => extent(near, 0) * extent(near, 1);
  const covered = edges.reduce((sum, [ends]) => sum + (ends.length > 2 ? area(ends.map((end) => points[end])) : 0), 0);
  return covered ? clamp(3 * area(points) / covered, 0.03, 1) : 1;
}

/** The edges and the nodes, as shapes. */
function shapes({ nodes, edges }, points, radius, em, { paint, selected, editable, ruled, sliced }) {
  const control = (id, label) => editable && {
    "data-id": id, role: "button", "aria-label": label, "aria-pressed": String(selected.has(id)),
    tabindex: nodes.length + edges.length <= MOST_TAB_STOPS ? 0 : -1,
  };
  const classes = (kind, id, marks) =>
    [kind, selected.has(id) && "selected", marks?.includes(Number(id.slice(1))) && "marked"].filter(Boolean).join(" ");

  const thin = thinning(edges, points);
  const edgeShapes = edges.map((edge, i) => {
    const [[ends], kind] = [edge, ruled ? kindOf(edge) : "plain"];
    const [id, shade] = [`e${i}`, ruled && !isWeighted(edge) && kind !== "table" ? null : paint?.edges?.[i]];
    const d = outline(ends.map((end) => points[end]));
    const thickness = ends.length > 2 ? 2 * radius + 10 : clamp(radius / 8, 0.6, 2) * (1 + 2.5 * (shade ?? 0.1));
    return svg("g", {
      class: classes(ends.length > 2 ? "hyperedge" : "edge", id, paint?.marked_edges),
      "data-testid": "graph-edge", "data-kind": kind, "data-shade": shade, style: `--shade: ${shade ?? 0}; --width: ${thickness}px; --thin: ${thin}`,
      ...control(id, `Edge ${ends.map((end) => nodes[end][0]).join(", ")}`),
    }, svg("path", { d, class: "halo" }), svg("path", { d, class: "line" }),
    kind === "potts" && ends.length === 2 && svg("path", { d, class: "gap" }));
  });
  const ringed = new Set(paint?.ringed_nodes);
  const nodeShapes = nodes.map((node, i) => {
    const [[name], id, shade, state] = [node, `n${i}`, sliced ? null : paint?.nodes?.[i], paint?.states?.[i]];
    const even = () => Array(statesOf(node)).fill(1 / statesOf(node));
    const side = radius + (sliced ? 7 : 4);
    return svg("g", {
      class: classes(sliced ? "node sliced" : shade > 0.6 ? "node filled" : "node", id, paint?.marked_nodes) + (ringed.has(i) ? " ringed" : ""),
      transform: `translate(${points[i]})`,
      "data-testid": "graph-node", "data-shade": shade, style: `--shade: ${shade ?? 0}`,
      ...control(id, `Node ${name}`),
    }, ruled && fixedOf(node) !== null && svg("rect", { class: "pin", x: -side, y: -side, width: 2 * side, height: 2 * side, rx: 3 }),
    svg("circle", { r: radius + (sliced ? 8 : 5), class: "halo" }),
    state != null && svg("circle", { r: 1.22 * radius, class: "chosen", "data-state": state, style: `stroke: ${stateColour(state)}; stroke-width: ${0.24 * radius}` }),
    svg("circle", { r: radius, class: "disc" }), sliced ? slices(paint?.shares?.[i] ?? even(), 0.96 * radius) : null,
    svg("title", {}, name), holdsName(name, radius) && svg("text", { "font-size": Math.min(em, 1.2 * radius) }, name));
  });
  return { edgeShapes, nodeShapes };
}

/** A label's box and lines. A number in it is drawn between two arrowheads, as it can be dragged. */
function label(id, lines, { place, width, height, size, kind, attributes }) {
  const y = (line) => 1.08 * size * (line - (lines.length - 1) / 2);
  const row = attributes ? lines.findIndex(([kind]) => kind.startsWith("number")) : -1;
  const head = (side) => `M${side * (width / 2 - 0.42 * size)} ${y(row) - 0.22 * size}l${side * 0.26 * size} ${0.22 * size}l${-side * 0.26 * size} ${0.22 * size}z`;
  return svg("g", { class: `label ${kind}`, "data-label": id, transform: `translate(${place})`, "font-size": size, ...attributes },
    svg("rect", { x: -width / 2, y: -height / 2, width, height, rx: id[0] === "n" ? 10 : 4 }),
    lines.map(([kind, text], line) => (kind === "scores" ? svg("g", {}, chips(text, y(line), size)) : svg("text", { class: kind, y: y(line) }, text))),
    row >= 0 && svg("path", { class: "arrowheads", d: head(-1) + head(1) }));
}

/** Where an item's label may go, the best first. */
function placesFor(id, { edges }, points, radius, [width, height], crowded) {
  const i = Number(id.slice(1));
  if (id[0] === "n") {
    const near = edges.flatMap(([ends]) => (ends.includes(i) ? ends.filter((end) => end !== i) : []));
    const [reachX, reachY] = [radius + 2 + width / 2, radius + 2 + height / 2];
    // Corner to corner, a long name would seem to be another node's.
    return aroundNode(points[i], near.map((end) => points[end]), reachX, reachY, Math.min(reachX, 1.2 * reachY));
  }
  const cornersOf = ([ends]) => ends.map((end) => points[end]);
  const near = cornersOf(edges[i]);
  if (near.length > 2) return near.flatMap((p) => [centreOf(near), ...alongEdge(centreOf(near), p)]);
  const others = crowded ? [] : edges.filter(([ends], k) => k !== i && ends.length === 2).map(cornersOf);
  return [...alongEdge(...near, others), ...besideEdge(...near, width / 2, height / 2)];
}

export class Canvas {
  element = svg("svg", { class: "canvas", role: "group", "aria-label": "Drawing" });

  /** Scale so that the unit square and every node are in view. */
  fit(drawing) {
    const { width, height } = this.element.getBoundingClientRect();
    const ranges = [1, 2].map((k) => {
      const values = drawing.nodes.map((node) => node[k]);
      return [Math.min(0, ...values), Math.max(1, ...values)];
    });
    const margin = drawing.nodes.length > 30 ? 24 : 56;
    const room = [width, height - (drawing.meaning in MEANINGS ? 18 : 0)];
    this.size = [width, height];
    this.scale = Math.max(1, Math.min(...ranges.map(([low, high], k) => (room[k] - margin) / (high - low))));
    this.origin = ranges.map(([low, high], k) => (room[k] - this.scale * (low + high)) / 2);
  }

  toPixels = (point) => point.map((x, k) => this.origin[k] + this.scale * x);

  fromPixels = (pixels) => pixels.map((x, k) => {
    const inside = clamp(x, 10, this.size[k] - 10);
    return Number(clamp((inside - this.origin[k]) / this.scale, -4, 5).toFixed(3));
  });

  /** `dragged` has the `id` of a number under the hand, and perhaps a `value` to show for it. */
  draw(drawing, { mode, paint, selected = new Set(), dragged, editable = false }) {
    const { nodes, edges } = drawing;
    this.element.drawn = { drawing, mode }; // for "Save a figure"
    const points = nodes.map(([, x, y]) => this.toPixels([x, y]));
    const em = parseFloat(getComputedStyle(this.element).fontSize) || 15;
    const [sliced, ruled] = [sliceCount(drawing, mode, paint), mode === "weights" || paint?.ruled];
    const radius = mode === "cities" ? clamp(40 / Math.sqrt(nodes.length), 3, 7) * Math.min(1, this.scale / 240)
      : clamp((0.2 * this.scale) / Math.sqrt(nodes.length), 2.5, (sliced ? 1.2 : 1.05) * em);
    const { edgeShapes, nodeShapes } = shapes(drawing, points, radius, em, { paint, selected, editable, ruled, sliced });
    const groups = (paint?.groups ?? []).map((group) =>
      svg("path", { class: "group", d: outline(group.map((i) => points[i])), "stroke-width": paint.groups.length > 12 ? 1 : 2 * radius + 14 }));
    const links = (paint?.links ?? []).map((link) => svg("path", { class: "link", d: outline(link.map((i) => points[i])) }));
    const divider = mode === "matrix" ? [svg("path", { class: "divider", d: `M${this.toPixels([0.5, 0])[0]} 0V${this.size[1]}` })] : [];
    const caption = captionOf(drawing, mode);
    const captions = caption ? [svg("text", { class: "meaning", x: 8, y: this.size[1] - 0.7 * em }, caption)] : [];
    if (sliced) captions.push(stateKey(sliced, em));
    const invitation = editable && !nodes.length
      ? [svg("text", { class: "invitation", x: this.size[0] / 2, y: this.size[1] / 2 }, `Click here to add a ${NEW_ITEMS[mode] ?? "node"}`)] : [];
    const isWide = (shape) => shape.classList.contains("hyperedge");

    this.element.classList.toggle("dense", edges.length > 5 * nodes.length);
    const { id: focused, label: focusedLabel } = this.element.querySelector(":focus")?.dataset ?? {};
    const labelled = (shown) => this.labels(drawing, points, sliced ? 1.35 * radius : radius, em, { mode, paint: shown, selected, dragged, editable, ruled, sliced });
    let labels = labelled(paint);
    // The drawing's own numbers come before painted ones, which the shades still show.
    if (this.hidden && paint?.numbers) labels = labelled({ ...paint, numbers: false });
    const layers = [[...divider, ...captions, ...invitation, ...groups], edgeShapes.filter(isWide), links,
      edgeShapes.filter((shape) => !isWide(shape)), nodeShapes, labels];
    reconcile(this.element, layers.map((layer) => svg("g", {}, layer)));
    const focus = focused ? this.find(focused) : this.element.querySelector(`[data-label="${focusedLabel}"][tabindex]`);
    if (focused || focusedLabel) (focus ?? this.element).focus({ preventScroll: true });
  }

  find = (id) => this.element.querySelector(`[data-id="${id}"]`);

  /** For each item: its name if the disc cannot hold it, its number, and its painted value. */
  labels(drawing, points, radius, em, { mode, paint, selected, dragged, editable, ruled, sliced }) {
    const { nodes, edges } = drawing;
    const count = nodes.length + edges.length;
    const space = new Space(...this.size);
    if (captionOf(drawing, mode)) space.take([0, this.size[1]], 36 * em, 2.6 * em);
    if (sliced) space.take([0, 0], (7 + 2.1 * Math.min(sliced, 10)) * em, 2.8 * em);
    for (const point of points) space.take(point, 2 * radius, 2 * radius);
    const crowded = count > MOST_LABELS || drawing.file || mode === "cities";
    const all = [...nodes.map((_, i) => `n${i}`), ...edges.map((_, i) => `e${i}`)];
    const size = em * (count > 20 ? 0.76 : 0.9);
    // During a drag the labels keep their places, though their numbers grow and shrink.
    const kept = dragged ? this.anchors : null;
    Object.assign(this, { anchors: new Map(), numbers: new Map() });
    this.hidden = crowded && !drawing.file && ["n0", "e0"].some((id) => numberColumn(drawing, mode, id));
    return [...new Set([...selected, ...(crowded ? [] : all)])].flatMap((id) => {
      const [item, i, column] = [itemOf(drawing, id), Number(id.slice(1)), numberColumn(drawing, mode, id)];
      const isNode = id[0] === "n";
      const value = (id === dragged?.id && dragged.entry === null ? dragged.value : null) ?? item[column] ?? paint?.[isNode ? "node_targets" : "targets"]?.[i];
      const numbered = column || (isNode && value != null);
      const shade = paint?.numbers && count <= 20 ? paint[isNode ? "nodes" : "edges"]?.[i] : null;
      const scores = mode === "weights" && isNode && hasScores(item) ? scoresOf(item) : [];
      const scored = scores.some((score) => score !== 0) || (scores.length && (selected.has(id) || count <= 6));
      const worded = mode === "targets" && numbered && shade != null && count <= MOST_WORDED;
      const prefix = worded ? "want " : column && !isNode && mode === "weights" && kindOf(item) === "potts" ? "agree " : "";
      const lines = [
        ["name", isNode && !holdsName(item[0], radius) && item[0].replace(/^(.{13}).{2,}/u, "$1…")],
        [column && item[column] == null ? "number assumed" : "number", numbered && (value == null ? "?" : prefix + shortNumber(value))],
        ["scores", scored && scores.map((score) => (score === null ? FORBIDDEN : shortNumber(score)))],
        [signOf(id, item)?.length === 1 ? "sign symbol" : "sign", ruled && signOf(id, item)],
        ["painted", (isNode || !ruled || isWeighted(item) || kindOf(item) === "table") && shade?.toFixed(3).replace(/^/, worded ? "now " : "")],
      ].filter(([, text]) => text);
      if (!lines.length) return [];
      const attributes = editable && numbered && value != null && {
        role: "slider", "aria-valuenow": value, tabindex: count <= MOST_TAB_STOPS / 2 ? 0 : -1,
        "aria-label": `Number of ${isNode ? item[0] : item[0].map((end) => nodes[end][0]).join(", ")}`, "data-dragged": id === dragged?.id,
      };
      if (attributes) this.numbers.set(id, value);
      const width = size * Math.max(...lines.map(([kind, text]) =>
        (kind === "scores" ? 0.3 + chipsWidth(text, 1)
          : (attributes && kind.startsWith("number") ? 1.15 : 0.9) + 0.52 * Math.max(2, text.length))));
      const height = size * (0.35 + 1.08 * lines.length);
      const places = kept?.has(id) ? [kept.get(id)] : placesFor(id, drawing, points, radius, [width, height], crowded);
      const place = space.claim(places, width, height, selected.has(id) || kept?.has(id));
      if (!place && (numbered || scored)) {
        this.hidden = true;
        const spot = space.claim(places, 1.2 * size, 0.7 * size);
        return spot ? ellipsis(id, spot, size) : [];
      }
      if (!place) return [];
      this.anchors.set(id, place);
      return label(id, lines, { place, width, height, size, kind: !numbered ? "" : isNode ? "tinted" : "boxed", attributes });
    });
  }
}
