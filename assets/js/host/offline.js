// Starts the player, beside a picture of the drawing, in an exported HTML file.
import { Canvas } from "../editor/canvas.js";
import Player from "../player/player.js";
import { themeOf } from "../theme.js";

const { drawing, mode, ...data } = JSON.parse(document.getElementById("scene").textContent);
const frame = document.querySelector(".frame");
const canvas = new Canvas();
frame.append(canvas.element);
themeOf(frame, data.palette);
addEventListener("maxent-paint", ({ detail: { paint } }) => {
  canvas.fit(drawing);
  canvas.draw(drawing, { mode, paint });
  document.querySelector(".status").textContent = paint?.legend ?? "";
});
new Player(document.querySelector("main"), window.Plotly).update(data, null);
