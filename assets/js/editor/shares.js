// States in colour: a node's marginals as slices, its scores as chips, and the key to both.
import { svg } from "../dom.js";

const NAMED_COLOURS = 8;

/** A file can have more states than the palette. The golden angle keeps their hues apart. */
export const stateColour = (state) => (state < NAMED_COLOURS ? `var(--state${state})` : `oklch(0.62 0.09 ${137.5 * state})`);

/** Clockwise from the top. */
export function slices(shares, radius) {
  const at = (turn) => [radius * Math.sin(2 * Math.PI * turn), -radius * Math.cos(2 * Math.PI * turn)].map((x) => x.toFixed(2));
  let turned = 0;
  return shares.map((share, state) => {
    const [from, to] = [turned, (turned += share)];
    const arc = (end) => `A${radius} ${radius} 0 0 1 ${at(end)}`;
    return share > 0.002 && svg("path", {
      class: "slice", "data-share": share, style: `fill: ${stateColour(state)}`,
      d: `M0 0L${at(from)}${arc((from + to) / 2)}${arc(to)}Z`,
    });
  });
}

const chipWidth = (text, size) => size * (0.5 + 0.52 * Math.max(1.5, text.length));

export const chipsWidth = (texts, size) => texts.reduce((sum, text) => sum + chipWidth(text, size), 0);

/** A row with a text for each state, centred at height `y`. */
export function chips(texts, y, size) {
  let x = -chipsWidth(texts, size) / 2;
  return texts.map((text, state) => {
    const width = chipWidth(text, size);
    x += width;
    return svg("g", { class: "chip", "data-entry": state, transform: `translate(${x - width / 2} ${y})` },
      svg("rect", { x: 0.5 - width / 2, y: -0.56 * size, width: width - 1, height: 1.12 * size, rx: 4, style: `fill: ${stateColour(state)}` }),
      svg("text", {}, text));
  });
}

/** Which colour is which state, along the canvas's top edge. */
export function stateKey(count, em) {
  const size = 0.8 * em;
  const texts = Array.from({ length: Math.min(count, NAMED_COLOURS) }, (_, state) => `${state}`);
  const width = chipsWidth(texts, size);
  return svg("g", { class: "state-key", "font-size": size, transform: `translate(${3.6 * size + width / 2} ${size})` },
    svg("text", { x: -width / 2 - 1.6 * size }, "state"), chips(texts, 0, size),
    count > NAMED_COLOURS && svg("text", { x: width / 2 + 1.4 * size }, `to ${count - 1}`));
}
