// Reads what the browser has laid out, in HTML and SVG, as a flat list of shapes and texts.
// A shape is {path, fill, stroke, opacity, evenOdd, clip} and a text is {text, font, matrix, fill, halo}.
// A colour is [red, green, blue, alpha], each from 0 to 1, and a stroke is {colour, width, dash, cap, join}.
import { boxData, parsePath, transformed } from "./paths.js";

// Widths are measured at this size, where no hinting rounds them.
const LARGE = 1000;

export const context = (width, height) =>
  Object.assign(document.createElement("canvas"), { width, height }).getContext("2d", { willReadFrequently: true });

const ruler = context(1, 1);
const colours = new Map();

export const cssFont = ({ style, weight, family }, size) => `${style} ${weight} ${size}px ${family}`;

/** In ems. */
export function measure(text, font) {
  ruler.font = cssFont(font, LARGE);
  const { width, fontBoundingBoxAscent: ascent, fontBoundingBoxDescent: descent } = ruler.measureText(text);
  return { width: width / LARGE, ascent: ascent / LARGE, descent: descent / LARGE };
}

/** Any CSS colour, or null if it would not show. */
function colourOf(css, opacity = 1) {
  if (css === "none") return null;
  if (!colours.has(css)) {
    let values = css.startsWith("rgb") && css.match(/[\d.]+/g).map(Number);
    if (!values) {
      ruler.clearRect(0, 0, 1, 1);
      ruler.fillStyle = css;
      ruler.fillRect(0, 0, 1, 1);
      values = [...ruler.getImageData(0, 0, 1, 1).data].map((x, k) => (k < 3 ? x : x / 255));
    }
    colours.set(css, values);
  }
  const [red, green, blue, alpha = 1] = colours.get(css);
  return alpha * opacity > 0 ? [red / 255, green / 255, blue / 255, alpha * Math.min(1, opacity)] : null;
}

export const fontOf = (style) => ({
  family: style.fontFamily, size: parseFloat(style.fontSize), style: style.fontStyle, weight: style.fontWeight >= 600 ? "bold" : "normal",
});

function strokeOf(style, scale) {
  const [colour, width] = [colourOf(style.stroke, style.strokeOpacity), scale * parseFloat(style.strokeWidth.replace("calc(", ""))];
  const dash = (style.strokeDasharray.match(/[\d.]+/g) ?? []).map((length) => scale * length);
  return colour && width > 0 ? { colour, width, dash: dash.some(Boolean) ? dash : [], cap: style.strokeLinecap, join: style.strokeLinejoin } : null;
}

const lengths = (element, ...names) => names.map((name) => element[name].baseVal.value);

const OUTLINES = {
  path: (element) => element.getAttribute("d") ?? "",
  line: (element) => `M${lengths(element, "x1", "y1", "x2", "y2")}`,
  rect: (element) => boxData(...lengths(element, "x", "y", "width", "height", "rx")),
  circle(element) {
    const [x, y, r] = lengths(element, "cx", "cy", "r");
    return boxData(x - r, y - r, 2 * r, 2 * r, r);
  },
};

/** A picture's pixels as boxes, so that a heat map's cells stay sharp. Gives path data by colour. */
async function cells(element) {
  const image = Object.assign(new Image(), { src: element.href.baseVal });
  await image.decode();
  const { naturalWidth: columns, naturalHeight: rows } = image;
  const pen = context(columns, rows);
  pen.drawImage(image, 0, 0);
  const { data } = pen.getImageData(0, 0, columns, rows);
  const pixels = new Uint32Array(data.buffer);
  const [left, top, width, height] = lengths(element, "x", "y", "width", "height");
  const [dx, dy, boxes] = [width / columns, height / rows, new Map()];
  const sameRows = (a, b) => pixels.subarray(a * columns, (a + 1) * columns).every((pixel, x) => pixel === pixels[b * columns + x]);
  for (let y = 0, below = 1; y < rows; y = below++) {
    while (below < rows && sameRows(y, below)) below++;
    for (let x = 0, right = 1; x < columns; x = right++) {
      const at = y * columns + x;
      while (right < columns && pixels[y * columns + right] === pixels[at]) right++;
      const colour = `rgba(${data.subarray(4 * at, 4 * at + 3)},${data[4 * at + 3] / 255})`;
      boxes.set(colour, (boxes.get(colour) ?? "") + boxData(left + x * dx, top + y * dy, (right - x) * dx, (below - y) * dy));
    }
  }
  return boxes;
}

function textNodes(element) {
  return [...element.childNodes].flatMap((node) => (node instanceof Text ? [node] : textNodes(node)));
}

/** The lines into which the browser has broken an HTML text, each with its box. */
function linesOf(node) {
  const [range, lines] = [new Range(), []];
  for (const { 0: character, index } of node.data.matchAll(/\S/gu)) {
    range.setStart(node, index);
    range.setEnd(node, index + character.length);
    const box = [...range.getClientRects()].at(-1);
    if (!box) continue;
    if (!lines.length || box.top > lines.at(-1).top + box.height / 2) lines.push({ start: index, left: box.left, top: box.top, height: box.height });
    Object.assign(lines.at(-1), { end: index + character.length, left: Math.min(box.left, lines.at(-1).left) });
  }
  return lines.map((line) => ({ ...line, text: node.data.slice(line.start, line.end).replace(/\s+/g, " ") }));
}

class Reader {
  items = [];

  constructor(root) {
    const { left, top } = root.getBoundingClientRect();
    this.origin = new DOMMatrix().translate(-left, -top);
  }

  matrixOf(element) {
    const { a, b, c, d, e, f } = element.getScreenCTM();
    return this.origin.multiply(new DOMMatrix([a, b, c, d, e, f]));
  }

  shape(data, matrix, paint) {
    const path = paint.fill || paint.stroke ? transformed(parsePath(data), matrix) : [];
    if (path.length > 1) this.items.push({ path, opacity: 1, ...paint });
  }

  /** A line of text in the box of its font's ascent and descent. */
  text(text, style, { left, top, height }, matrix, paint) {
    const font = fontOf(style);
    const { ascent, descent } = measure("x", font);
    const { a, b, c, d, e, f } = matrix.translate(left, top + (height + (ascent - descent) * font.size) / 2);
    const shown = text.replace(/[\u200b\p{Cc}\p{Cs}\ufffe\uffff]/gu, "");
    if (shown.trim() && paint.fill) this.items.push({ text: shown, font, matrix: [a, b, c, d, e, f], ...paint });
  }

  svgText(element, opacity) {
    const [matrix, count] = [this.matrixOf(element), element.getNumberOfChars()];
    let index = 0;
    for (const { data, parentElement } of textNodes(element)) {
      if (data && index < count) {
        const ends = [index, Math.min(count, index + data.length) - 1].map((i) => element.getExtentOfChar(i));
        const style = getComputedStyle(parentElement);
        const box = { left: Math.min(ends[0].x, ends[1].x), top: ends[0].y, height: ends[0].height };
        this.text(data, style, box, matrix, { fill: colourOf(style.fill, opacity * style.fillOpacity), halo: strokeOf(style, 1) });
      }
      index += data.length;
    }
  }

  async svgElement(element, style, opacity, clip) {
    const { localName: name } = element;
    if (name === "text") return this.svgText(element, opacity);
    if (name === "image") {
      for (const [css, data] of await cells(element)) {
        // A hairline closes the seam that a renderer would leave between two cells.
        const fill = colourOf(css);
        const stroke = fill && { colour: fill, width: 0.3, dash: [], cap: "butt", join: "miter" };
        this.shape(data, this.matrixOf(element), { fill, stroke, opacity, clip });
      }
    }
    if (!(name in OUTLINES)) return;
    const matrix = this.matrixOf(element);
    this.shape(OUTLINES[name](element), matrix, {
      fill: name === "line" ? null : colourOf(style.fill, style.fillOpacity),
      stroke: strokeOf(style, style.vectorEffect === "none" ? Math.hypot(matrix.a, matrix.b) : 1),
      evenOdd: style.fillRule === "evenodd", opacity, clip,
    });
  }

  /** A background, and a border all round or only beneath. */
  htmlElement(element, style) {
    const { x, y, width, height } = element.getBoundingClientRect();
    const rule = parseFloat(style.borderBottomWidth) > 0 && colourOf(style.borderBottomColor);
    const stroke = rule ? { colour: rule, width: 1, dash: [], cap: "butt", join: "miter" } : null;
    const boxed = parseFloat(style.borderLeftWidth) > 0;
    this.shape(boxData(x, y, width, height, parseFloat(style.borderTopLeftRadius)), this.origin,
      { fill: colourOf(style.backgroundColor), stroke: boxed ? stroke : null });
    if (!boxed) this.shape(`M${x} ${y + height}h${width}`, this.origin, { stroke });
    for (const node of element.childNodes) {
      for (const line of node instanceof Text ? linesOf(node) : []) this.text(line.text, style, line, this.origin, { fill: colourOf(style.color) });
    }
  }

  async read(element, opacity = 1, clip = null) {
    if (element.matches("defs, title, clipPath, .draglayer")) return;
    const style = getComputedStyle(element);
    opacity *= style.opacity;
    if (style.display === "none" || style.visibility === "hidden" || !opacity) return;
    const window = document.getElementById(element.getAttribute("clip-path")?.match(/#([^)'"]+)/)?.[1])?.querySelector("rect");
    if (window) clip = transformed(parsePath(OUTLINES.rect(window)), this.matrixOf(element));
    if (element instanceof SVGElement) await this.svgElement(element, style, opacity, clip);
    else this.htmlElement(element, style);
    if (element.localName !== "text") for (const child of element.children) await this.read(child, opacity, clip);
  }
}

/** What is drawn inside `root`, from back to front, in pixels from its corner. */
export async function inkOf(root) {
  const reader = new Reader(root);
  for (const child of root.children) await reader.read(child);
  return reader.items;
}
