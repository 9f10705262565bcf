// The drawing where it cannot be edited, painted by the player: in exported files and on a site.
import { Canvas } from "../editor/canvas.js";
import { html, svg } from "../dom.js";
import { drawPicture } from "../editor/painter.js";
import { themeOf } from "../theme.js";

export class StillDrawing {
  canvas = new Canvas();
  frame = html("div", { class: "frame" });
  status = html("div", { class: "status" });
  element = html("section", { class: "lab editor", "aria-label": "Drawing" }, this.frame, this.status);

  constructor(parent) {
    parent.append(this.element);
    addEventListener("maxent-paint", ({ detail }) => this.draw(detail.paint));
    new ResizeObserver(() => this.draw(this.paint)).observe(this.frame);
  }

  /** `data` is that of `player_data` in pages/common/runtime/offline.py. */
  update(data) {
    const { drawing, picture, brushes } = (this.data = data);
    this.paint = null;
    themeOf(this.element, data.palette);
    this.element.style.display = picture || drawing?.nodes.length ? "" : "none";
    this.element.classList.toggle("painter", Boolean(picture));
    this.frame.replaceChildren(picture ? svg("svg", { class: "pixels" }) : this.canvas.element);
    if (picture) drawPicture(this.frame.firstChild, picture.pixels, brushes[picture.labels]);
    this.status.textContent = picture ? "The original, before the noise." : "";
  }

  draw(paint) {
    const { drawing, picture, mode } = this.data ?? {};
    this.paint = paint;
    if (picture || !drawing?.nodes.length || !this.frame.clientWidth) return;
    this.canvas.fit(drawing);
    this.canvas.draw(drawing, { mode, paint });
    this.status.textContent = paint?.legend ?? "";
  }
}
