// Starts the player, beside a picture of the drawing, in an exported HTML file or a notebook.
import Player from "../player/player.js";
import { StillDrawing } from "./still_drawing.js";

const data = JSON.parse(document.getElementById("scene").textContent);
const main = document.querySelector("main");
new StillDrawing(main).update(data);
new Player(main, await window.Plotly).update({ ...data, step: window.resumedStep ?? data.step }, null);
