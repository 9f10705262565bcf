// An animated GIF that loops, which slide programs and browsers both play.
import { bytesOf, joined, little } from "./bytes.js";

const UNCHANGED = 255; // the palette's transparent place
const [CLEAR, END, MOST_CODES] = [256, 257, 4096];

/** GIF's LZW coding of one byte a pixel, in blocks. */
function coded(indices) {
  const [bytes, table] = [[], new Map()];
  let [size, held, bits, prefix] = [9, 0, 0, indices[0]];
  const write = (code) => {
    held |= code << bits;
    for (bits += size; bits >= 8; bits -= 8, held >>= 8) bytes.push(held & 255);
  };
  write(CLEAR);
  for (const index of indices.subarray(1)) {
    const [key, free] = [(prefix << 8) | index, END + 1 + table.size];
    if (table.has(key)) {
      prefix = table.get(key);
      continue;
    }
    write(prefix);
    prefix = index;
    if (free === MOST_CODES) {
      write(CLEAR);
      table.clear();
      size = 9;
    } else {
      if (free === 1 << size) size++;
      table.set(key, free);
    }
  }
  write(prefix);
  if (END + 1 + table.size === 1 << size && size < 12) size++;
  write(END);
  if (bits) bytes.push(held);
  const blocks = Array.from({ length: Math.ceil(bytes.length / 255) }, (_, i) => bytes.slice(255 * i, 255 * (i + 1)));
  return joined([[8], ...blocks.map((block) => [block.length, ...block]), [0]]);
}

const channels = (pixel) => little(3, pixel);
const apart = (a, b) => (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2;

/** A palette for these colours, with each one's place in it. The next to join is the worst served. */
function paletteFor(counts) {
  const colours = [...counts].map(([pixel, count]) => ({ pixel, count, rgb: channels(pixel), error: 2 ** 20 }));
  const palette = [];
  while (palette.length < Math.min(UNCHANGED, colours.length)) {
    const { rgb } = colours.reduce((worst, colour) => (colour.count * colour.error > worst.count * worst.error ? colour : worst));
    for (const colour of colours) {
      const error = apart(colour.rgb, rgb);
      if (error < colour.error) Object.assign(colour, { error, place: palette.length });
    }
    palette.push(rgb);
  }
  return { table: palette.flat(), places: new Map(colours.map(({ pixel, place }) => [pixel, place])) };
}

export class Gif {
  frames = [];

  /** Shows an ImageData for `seconds`. Only the pixels that changed are stored. */
  add({ data, width, height }, seconds) {
    const [pixels, before, counts] = [new Uint32Array(data.buffer), this.pixels, new Map()];
    pixels.forEach((pixel, i) => pixel !== before?.[i] && counts.set(pixel, (counts.get(pixel) ?? 0) + 1));
    const { table, places } = paletteFor(counts);
    const indices = new Uint8Array(pixels.map((pixel, i) => (pixel === before?.[i] ? UNCHANGED : places.get(pixel))));
    const timing = [0x21, 0xf9, 4, 0b101, ...little(2, Math.round(100 * seconds)), UNCHANGED, 0];
    this.frames.push(joined([timing, [0x2c, ...little(2, 0, 0, width, height), 0x87], table, Array(768 - table.length).fill(0), coded(indices)]));
    Object.assign(this, { pixels, width, height });
  }

  file() {
    const head = joined([bytesOf("GIF89a"), little(2, this.width, this.height), [0x70, 0, 0], [0x21, 0xff, 11], bytesOf("NETSCAPE2.0"), [3, 1, 0, 0, 0]]);
    return new Blob([head, ...this.frames, ";"], { type: "image/gif" });
  }
}
