// A picture ({items, width, height} in pixels, and its `points` a pixel) as SVG, and from that as pixels.
import { svg } from "../dom.js";
import { bytesOf, crc32, joined, words } from "./bytes.js";
import { context } from "./ink.js";
import { rounded } from "./paths.js";

const PNG_DOTS_AN_INCH = 300;
const PNG_HEADER_BYTES = 33;

const dataOf = (path) => path.map(([letter, ...points]) => letter + points.flat().map((x) => rounded(x)).join(" ")).join("");
const hex = (colour) => `#${colour.slice(0, 3).map((x) => Math.round(255 * x).toString(16).padStart(2, "0")).join("")}`;
const unlessOne = (opacity) => opacity < 1 && rounded(opacity, 3);

function paint(fill, stroke) {
  return {
    fill: fill ? hex(fill) : "none",
    "fill-opacity": fill && unlessOne(fill[3]),
    ...(stroke && {
      stroke: hex(stroke.colour),
      "stroke-opacity": unlessOne(stroke.colour[3]),
      "stroke-width": rounded(stroke.width),
      "stroke-dasharray": stroke.dash.map((x) => rounded(x)).join(" ") || null,
      "stroke-linecap": stroke.cap !== "butt" && stroke.cap,
      "stroke-linejoin": stroke.join !== "miter" && stroke.join,
    }),
  };
}

function lettering({ text, font, matrix, fill, halo }) {
  const attributes = {
    transform: `matrix(${matrix.map((x) => rounded(x, 3)).join(" ")})`,
    "font-family": font.family,
    "font-size": rounded(font.size),
    "font-weight": font.weight !== "normal" && font.weight,
    "font-style": font.style !== "normal" && font.style,
  };
  return [halo && paint(null, halo), paint(fill)].filter(Boolean).map((pen) => svg("text", { ...attributes, ...pen }, text));
}

export function toSvg({ items, width, height, points }) {
  const clips = [...new Set(items.map(({ clip }) => clip).filter(Boolean))];
  const shape = ({ path, fill, stroke, opacity, evenOdd, clip }) => svg("path", {
    d: dataOf(path), ...paint(fill, stroke), opacity: unlessOne(opacity),
    "fill-rule": evenOdd && "evenodd", "clip-path": clip && `url(#clip${clips.indexOf(clip)})`,
  });
  const size = { width: `${rounded(width * points)}pt`, height: `${rounded(height * points)}pt` };
  const root = svg("svg", { ...size, viewBox: `0 0 ${rounded(width)} ${rounded(height)}`, "text-rendering": "geometricPrecision" },
    clips.map((clip, i) => svg("clipPath", { id: `clip${i}` }, svg("path", { d: dataOf(clip) }))),
    svg("rect", { width: rounded(width), height: rounded(height), fill: "#ffffff" }));
  root.setAttributeNS("http://www.w3.org/XML/1998/namespace", "xml:space", "preserve");
  for (const item of items) root.append(...(item.path ? [shape(item)] : lettering(item)));
  return new Blob([new XMLSerializer().serializeToString(root)], { type: "image/svg+xml" });
}

/** A canvas's context with the picture on it, `zoom` times its size in pixels. */
export async function painted(picture, zoom) {
  const pen = context(Math.round(zoom * picture.width), Math.round(zoom * picture.height));
  const image = Object.assign(new Image(), { src: URL.createObjectURL(toSvg(picture)) });
  await image.decode();
  pen.fillStyle = "#ffffff";
  pen.fillRect(0, 0, pen.canvas.width, pen.canvas.height);
  pen.drawImage(image, 0, 0, pen.canvas.width, pen.canvas.height);
  URL.revokeObjectURL(image.src);
  return pen;
}

/** With its resolution written in, so that it is placed at its real size. */
export async function toPng(picture) {
  const { canvas } = await painted(picture, (picture.points * PNG_DOTS_AN_INCH) / 72);
  const png = await new Promise((resolve) => canvas.toBlob(resolve));
  const dotsAMetre = Math.round(PNG_DOTS_AN_INCH / 0.0254);
  const chunk = joined([bytesOf("pHYs"), words(4, dotsAMetre, dotsAMetre), [1]]);
  const resolution = joined([words(4, chunk.length - 4), chunk, words(4, crc32(chunk))]);
  return new Blob([png.slice(0, PNG_HEADER_BYTES), resolution, png.slice(PNG_HEADER_BYTES)], { type: "image/png" });
}
