// Keeps a flat figure's own text inside its frame and clear of itself, at sizes that no page has.
import { plainText } from "../dom.js";
import { Space } from "../labels.js";
import { measure } from "./ink.js";

// What keeps its place first, and how many of its own heights it may move up or down.
const KINDS = [
  ["text[class$=title]", [0]],
  [".heatmap-label text", [0]],
  [".ytick text, .xtick text", [0]],
  [".bartext, .textpoint text", [0, -0.3, 0.3, -0.6, 0.6]],
  [".annotation-text-g", [0, -0.3, 0.3, -0.6, 0.6, -1, 1, -1.4, 1.4]],
];
// The share of a text's box that its letters fill, from top to bottom.
const INKED = 0.84;

/** Plotly's markup, broken between words into lines of at most `room` pixels. */
export function wrapped(markup, font, room) {
  const fits = (line) => measure(plainText(line), font).width * font.size <= room;
  return markup.split("<br>").flatMap((paragraph) => paragraph.split(/ (?![^<]*>)/).reduce((lines, word) => {
    const longer = `${lines.at(-1)} ${word}`;
    return lines.length && fits(longer) ? [...lines.slice(0, -1), longer] : [...lines, word];
  }, [])).join("<br>");
}

/** Slanted ticks stand side by side, so only their width across the slant counts. */
function sizeOf(element, { width, height }) {
  const angle = Math.abs(element.getAttribute("transform")?.match(/rotate\(([-\d.]+)/)?.[1] ?? 0) * (Math.PI / 180);
  if (!element.matches(".xtick text") || !angle) return angle ? [width - 2, height] : [width + 3, height - (1 - INKED) * Math.min(height, 20)];
  return [(INKED * element.getBBox().height) / Math.sin(angle), 1];
}

/** Moves or hides texts. Says how many were `lost`, if an axis is left `untitled`, and how to `undo` it before Plotly draws again. */
export function tidy(plot) {
  const frame = plot.getBoundingClientRect();
  const { _size: area, xaxis, yaxis } = plot._fullLayout;
  const [space, changes] = [new Space(frame.width, frame.height), []];
  let lost = 0;
  const change = (element, name, value) => {
    changes.push([element, name, element.getAttribute(name)]);
    element.setAttribute(name, value);
  };
  for (const [selector, lifts] of KINDS) {
    for (const element of plot.querySelectorAll(selector)) {
      const box = (element.querySelector("text") ?? element).getBoundingClientRect();
      if (!box.width || !element.textContent.trim() || getComputedStyle(element).opacity === "0") continue;
      const centre = [box.x + box.width / 2 - frame.x, box.y + box.height / 2 - frame.y];
      const outside = centre[0] < area.l - box.width / 2 || centre[0] > area.l + area.w + box.width / 2 ||
        centre[1] < area.t - box.height / 2 || centre[1] > area.t + area.h + box.height / 2;
      const clipped = outside && element.closest("[clip-path]");
      const size = sizeOf(element, box);
      const inset = [box.width - 2, box.height - 2].map((length, k) => Math.max(length, size[k]));
      const places = lifts.map((lift) => space.within([centre[0], centre[1] + lift * Math.min(box.height, 20)], ...inset));
      const place = !clipped && box.width <= frame.width && box.height <= frame.height && space.claim(places, ...size);
      if (place) {
        change(element, "transform", `translate(${place.map((x, k) => x - centre[k])}) ${element.getAttribute("transform") ?? ""}`);
        continue;
      }
      change(element.closest(".annotation") ?? element, "display", "none");
      // An axis of numbers can spare a tick. One of names cannot.
      const axis = element.matches(".xtick text") ? xaxis : element.matches(".ytick text") && yaxis;
      if (!clipped && !(axis && !/\p{L}/u.test(element.textContent) && !axis.ticktext)) lost++;
    }
  }
  const undo = () => changes.forEach(([element, name, value]) => (value === null ? element.removeAttribute(name) : element.setAttribute(name, value)));
  return { lost, untitled: Boolean(plot.querySelector("text[class$=title][display]")), undo };
}
