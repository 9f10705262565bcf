// A picture (see svg.js) as a one-page PDF of curves and real text, with its font embedded.
import { bytesOf, crc32, deflated, joined } from "./bytes.js";
import { Font } from "./font.js";
import { rounded } from "./paths.js";

const OPERATORS = { M: "m", L: "l", C: "c", Z: "h" };
const CAPS = { butt: 0, round: 1, square: 2 };
const JOINS = { miter: 0, round: 1, bevel: 2 };

const numbers = (values, places) => values.map((x) => rounded(x, places)).join(" ");
const hex = (code) => code.toString(16).padStart(4, "0");
const outline = (path) => path.map(([letter, ...points]) => `${numbers(points.flat())} ${OPERATORS[letter]}`).join("\n");

/** Numbered objects. Adding one gives the reference to it. */
class Objects {
  bodies = [];

  add = (body) => `${this.bodies.push(body)} 0 R`;

  stream(content, entries = "") {
    return this.add(deflated(content).then((data) =>
      joined([bytesOf(`<< ${entries} /Filter /FlateDecode /Length ${data.length} >>\nstream\n`), data, bytesOf("\nendstream")])));
  }

  async file(catalogue) {
    const bodies = (await Promise.all(this.bodies)).map((body) => (typeof body === "string" ? bytesOf(body) : body));
    const head = bytesOf("%PDF-1.4\n%éé\n");
    const objects = bodies.map((body, i) => joined([bytesOf(`${i + 1} 0 obj\n`), body, bytesOf("\nendobj\n")]));
    let end = head.length;
    const table = objects.map(({ length }) => `${String((end += length) - length).padStart(10, "0")} 00000 n \n`);
    const size = objects.length + 1;
    const tail = `xref\n0 ${size}\n0000000000 65535 f \n${table.join("")}trailer\n<< /Size ${size} /Root ${catalogue} >>\nstartxref\n${end}\n%%EOF\n`;
    return new Blob([head, ...objects, tail], { type: "application/pdf" });
  }
}

/** The map by which the text can be searched and copied. */
function unicodeMap(glyphs) {
  const entries = glyphs.slice(1).map(({ text }, i) =>
    `1 beginbfchar <${hex(i + 1)}> <${text.split("").map((unit) => hex(unit.charCodeAt(0))).join("")}> endbfchar`);
  return ["/CIDInit /ProcSet findresource begin 12 dict begin begincmap",
    "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def /CMapName /Adobe-Identity-UCS def /CMapType 2 def",
    "1 begincodespacerange <0000> <ffff> endcodespacerange", ...entries,
    "endcmap CMapName currentdict /CMap defineresource pop end end"].join("\n");
}

function embed(font, objects) {
  // Programs that join PDFs take fonts of one name to be the same, so the name follows the glyphs.
  const checksum = crc32(font.program(""));
  const name = `${String.fromCharCode(...[0, 1, 2, 3, 4, 5].map((k) => 65 + (Math.floor(checksum / 26 ** k) % 26)))}+Figure`;
  const file = objects.stream(font.program(name), "/Subtype /CIDFontType0C");
  const descriptor = objects.add(`<< /Type /FontDescriptor /FontName /${name} /Flags 4 /FontBBox [-300 -400 2000 1100]
    /ItalicAngle 0 /Ascent 900 /Descent -210 /CapHeight 700 /StemV 80 /FontFile3 ${file} >>`);
  const glyphs = objects.add(`<< /Type /Font /Subtype /CIDFontType0 /BaseFont /${name} /FontDescriptor ${descriptor}
    /CIDSystemInfo << /Registry (Adobe) /Ordering (Identity) /Supplement 0 >> /W [0 [${font.glyphs.map(({ width }) => width).join(" ")}]] >>`);
  return objects.add(`<< /Type /Font /Subtype /Type0 /BaseFont /${name} /Encoding /Identity-H
    /DescendantFonts [${glyphs}] /ToUnicode ${objects.stream(bytesOf(unicodeMap(font.glyphs)))} >>`);
}

class Page {
  objects = new Objects();
  font = new Font();
  opacities = new Map();
  groups = [];

  constructor({ width, height }) {
    this.box = numbers([0, 0, width, height]);
  }

  opacity(fill = 1, stroke = 1) {
    if (fill === 1 && stroke === 1) return "";
    const state = `<< /ca ${rounded(fill, 3)} /CA ${rounded(stroke, 3)} >>`;
    if (!this.opacities.has(state)) this.opacities.set(state, `/A${this.opacities.size}`);
    return `${this.opacities.get(state)} gs`;
  }

  get states() {
    return `/ExtGState << ${[...this.opacities].map(([state, name]) => `${name} ${state}`).join(" ")} >>`;
  }

  paint(fill, stroke, opacity = 1) {
    return [
      this.opacity(opacity * (fill?.[3] ?? 1), opacity * (stroke?.colour[3] ?? 1)),
      fill && `${numbers(fill.slice(0, 3), 3)} rg`,
      stroke && `${numbers(stroke.colour.slice(0, 3), 3)} RG ${rounded(stroke.width)} w [${numbers(stroke.dash)}] 0 d ${CAPS[stroke.cap]} J ${JOINS[stroke.join]} j`,
    ].filter(Boolean).join(" ");
  }

  shape({ path, fill, stroke, opacity, evenOdd, clip }) {
    const operator = fill ? (stroke ? "B" : "f") + (evenOdd ? "*" : "") : "S";
    const drawn = (alpha) => `${this.paint(fill, stroke, alpha)}\n${outline(path)} ${operator}`;
    const window = clip ? `${outline(clip)} W n\n` : "";
    if (!fill || !stroke || opacity === 1) return window + drawn(opacity);
    // A fill and its border fade as one, or they would be darker where they overlap.
    const content = bytesOf(drawn(1));
    this.groups.push(this.objects.stream(content, `/Subtype /Form /BBox [${this.box}] /Group << /S /Transparency >> /Resources << ${this.states} >>`));
    return `${window}${this.opacity(opacity, opacity)} /G${this.groups.length - 1} Do`;
  }

  text({ text, font, matrix: [a, b, c, d, e, f], fill, halo }) {
    let pen = 0;
    const glyphs = this.font.spell(text, font).map(({ number, width, x }) => {
      const back = pen - x;
      pen = x + width;
      return `${back || ""}<${hex(number)}>`;
    });
    const written = (mode) => `BT /F ${rounded(font.size)} Tf ${mode} Tr ${numbers([a, b, -c, -d, e, f], 3)} Tm [${glyphs.join("")}] TJ ET`;
    return `${halo ? `q ${this.paint(null, halo)} ${written(1)} Q ` : ""}${this.paint(fill)} ${written(0)}`;
  }
}

export function toPdf(picture) {
  const { items, width, height, points } = picture;
  const page = new Page(picture);
  const { objects } = page;
  const content = objects.stream(bytesOf([
    `${numbers([points, 0, 0, -points, 0, height * points], 5)} cm 4 M q 1 g ${page.box} re f Q`,
    ...items.map((item) => `q ${item.path ? page.shape(item) : page.text(item)} Q`),
  ].join("\n")));
  const fonts = page.font.glyphs.length > 1 ? `/Font << /F ${embed(page.font, objects)} >>` : "";
  const groups = page.groups.map((group, i) => `/G${i} ${group}`).join(" ");
  const sheet = objects.add(`<< /Type /Page /Parent ${objects.bodies.length + 2} 0 R /MediaBox [${numbers([0, 0, width * points, height * points], 3)}]
    /Contents ${content} /Resources << ${fonts} ${page.states} /XObject << ${groups} >> >> >>`);
  const pages = objects.add(`<< /Type /Pages /Kids [${sheet}] /Count 1 >>`);
  return objects.file(objects.add(`<< /Type /Catalog /Pages ${pages} >>`));
}
