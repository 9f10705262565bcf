// A font for a PDF, made of the very letters that the browser shows. A page cannot read the
// system's font files, so each letter is drawn large and traced. Any symbol or script then works.
import { bytesOf, joined, words } from "./bytes.js";
import { context, cssFont, measure } from "./ink.js";

const UNITS = 1000;
const TRACED_SIZE = 400;
const TOLERANCE = 0.3; // in pixels at that size
// Letters of other scripts join or change places, so such a text is traced as a whole.
const SEPARATE = /^[\p{sc=Latn}\p{sc=Grek}\p{sc=Cyrl}\p{sc=Hani}\p{sc=Hira}\p{sc=Kana}\p{sc=Hang}\p{sc=Zyyy}\p{sc=Zinh}]*$/u;

const traced = new Map();

/** The closed curves where `level` is 0, by marching squares. Holes run the other way round. */
function contours(level, width, height) {
  const [next, places] = [new Map(), new Map()];
  for (let y = 0; y < height - 1; y++) {
    for (let x = 0; x < width - 1; x++) {
      const inside = level(x, y) > 0;
      if (level(x + 1, y) > 0 === inside && level(x, y + 1) > 0 === inside && level(x + 1, y + 1) > 0 === inside) continue;
      const corners = [[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1]];
      const crossings = corners.flatMap((from, k) => {
        const to = corners[(k + 1) % 4];
        const [a, b] = [level(...from), level(...to)];
        if (a > 0 === b > 0) return [];
        const side = (from[1] + to[1]) * 2 * width + from[0] + to[0];
        places.set(side, from.map((p, i) => p + 0.5 + (a / (a - b)) * (to[i] - p)));
        return [{ side, entering: b > 0 }];
      });
      crossings.forEach(({ side, entering }, k) => entering && next.set(side, crossings[(k + 1) % crossings.length].side));
    }
  }
  const loops = [];
  for (let [side] of next) {
    const loop = [];
    for (let after; (after = next.get(side)) !== undefined; side = after) {
      loop.push(places.get(side));
      next.delete(side);
    }
    loops.push(loop);
  }
  return loops;
}

/** Douglas and Peucker's fewer points, without the last. */
function simplified(points) {
  const [[ax, ay], [bx, by]] = [points[0], points.at(-1)];
  const length = Math.hypot(bx - ax, by - ay);
  const away = points.map(([x, y]) => (length ? Math.abs((x - ax) * (by - ay) - (y - ay) * (bx - ax)) / length : Math.hypot(x - ax, y - ay)));
  const far = away.reduce((best, distance, i) => (distance > away[best] ? i : best), 0);
  return away[far] <= TOLERANCE ? [points[0]] : [...simplified(points.slice(0, far + 1)), ...simplified(points.slice(far))];
}

function outlineOf(text, font) {
  const size = Math.min(TRACED_SIZE, 8000 / measure(text, font).width);
  const pen = context(1, 1);
  pen.font = cssFont(font, size);
  const box = pen.measureText(text);
  const [left, top, right, bottom] = ["Left", "Ascent", "Right", "Descent"].map((side) => Math.ceil(box[`actualBoundingBox${side}`]) + 8);
  const [width, height] = [left + right, top + bottom];
  Object.assign(pen.canvas, { width, height });
  pen.font = cssFont(font, size);
  pen.fillText(text, left, top);
  const { data } = pen.getImageData(0, 0, width, height);
  return contours((x, y) => data[4 * (y * width + x) + 3] - 127.5, width, height)
    .map((loop) => simplified([...loop, loop[0]]).map(([x, y]) => [x - left, top - y].map((p) => Math.round((p * UNITS) / size))))
    .filter((loop) => loop.length > 2);
}

/** A glyph's Type 2 charstring: its width, then moves and lines. */
function charstring(width, outline) {
  const number = (value) => (Math.abs(value) <= 107 ? [value + 139] : [28, ...words(2, value)]);
  const [MOVE, LINE, END] = [21, 5, 14];
  let here = [0, 0];
  const strokes = outline.flatMap((loop) => loop.flatMap((point, i) => {
    const shift = point.flatMap((p, k) => number(p - here[k]));
    here = point;
    return [...shift, i ? LINE : MOVE];
  }));
  return [...number(Math.min(width, 32767)), ...strokes, END];
}

/** The Compact Font Format's list of byte strings. */
function index(...parts) {
  let end = 1;
  return parts.length ? joined([words(2, parts.length), [4], words(4, 1, ...parts.map((part) => (end += part.length))), ...parts]) : [0, 0];
}

export class Font {
  glyphs = [{ text: "", width: 0, code: charstring(0, []) }];

  /** The glyphs of a text: each one's number, width and distance from the start. */
  spell(text, font) {
    const units = (part) => Math.round(UNITS * measure(part, font).width);
    const pieces = SEPARATE.test(text) ? [...new Intl.Segmenter().segment(text)] : [{ segment: text, index: 0 }];
    return pieces.map(({ segment, index }) => {
      const [key, width] = [`${cssFont(font, 1)} ${segment}`, units(segment)];
      if (!traced.has(key)) traced.set(key, { text: segment, width, code: charstring(width, outlineOf(segment, font)) });
      if (!this.glyphs.includes(traced.get(key))) this.glyphs.push(traced.get(key));
      return { number: this.glyphs.indexOf(traced.get(key)), width, x: units(text.slice(0, index + segment.length)) - width };
    });
  }

  /** The font file, in the Compact Font Format, with each glyph's number for its CID. */
  program(name) {
    const count = this.glyphs.length;
    const entry = (operator, ...values) => [...values.flatMap((value) => [29, ...words(4, value)]), ...operator];
    const charset = [0, ...words(2, ...Array.from({ length: count - 1 }, (_, i) => i + 1))];
    const [selection, settings] = [[3, ...words(2, 1, 0), 0, ...words(2, count)], entry([21], 0)];
    const outlines = index(...this.glyphs.map(({ code }) => code));
    // Every offset takes five bytes, so a first pass with none gives the lengths.
    const parts = ([, charsetAt = 0, selectionAt = 0, outlinesAt = 0, fontsAt = 0, settingsAt = 0]) => {
      const top = [entry([12, 30], 391, 392, 0), entry([12, 34], count), entry([15], charsetAt),
        entry([12, 37], selectionAt), entry([17], outlinesAt), entry([12, 36], fontsAt)].flat();
      const head = joined([[1, 0, 4, 4], index(bytesOf(name)), index(top), index(bytesOf("Adobe"), bytesOf("Identity")), index()]);
      return [head, charset, selection, outlines, index(entry([18], settings.length, settingsAt)), settings];
    };
    let end = 0;
    return joined(parts(parts([]).map(({ length }) => (end += length) - length)));
  }
}
