// Starts the player, beside a picture of the drawing, in an exported HTML file or a notebook.
import { Canvas } from "../editor/canvas.js";
import { svg } from "../dom.js";
import { drawPicture } from "../editor/painter.js";
import Player from "../player/player.js";
import { themeOf } from "../theme.js";

const { drawing, mode, picture, brushes, ...data } = JSON.parse(document.getElementById("scene").textContent);
const frame = document.querySelector(".frame");
const status = document.querySelector(".status");
themeOf(frame, data.palette);
if (picture) {
  frame.parentElement.classList.add("painter");
  drawPicture(frame.appendChild(svg("svg", { class: "pixels" })), picture.pixels, brushes[picture.labels]);
  status.textContent = "The original, before the noise.";
} else if (!drawing.nodes.length) {
  frame.parentElement.remove();
} else {
  const canvas = new Canvas();
  frame.append(canvas.element);
  addEventListener("maxent-paint", ({ detail: { paint } }) => {
    canvas.fit(drawing);
    canvas.draw(drawing, { mode, paint });
    status.textContent = paint?.legend ?? "";
  });
}
new Player(document.querySelector("main"), await window.Plotly).update({ ...data, step: window.resumedStep ?? data.step }, null);
