// A finger on a figure: up and down scrolls the page, and sideways turns a 3-D picture.

const RADIANS_A_PIXEL = 0.009;

export function scrollOrTurn(plot) {
  // Plotly would take every touch for itself. It still gets the mouse events that follow a tap.
  for (const type of ["touchstart", "touchmove", "touchend"]) {
    plot.addEventListener(type, (event) => event.stopPropagation(), { capture: true, passive: true });
  }
  let last;
  plot.addEventListener("pointerdown", (event) => (last = event));
  plot.addEventListener("pointermove", (event) => {
    const scene = plot._fullLayout?.scene?._scene;
    if (!scene || event.pointerType !== "touch" || !event.isPrimary) return;
    const { eye, center, up } = scene.getCamera();
    const angle = (last.clientX - event.clientX) * RADIANS_A_PIXEL;
    const [x, y, cos, sin] = [eye.x - center.x, eye.y - center.y, Math.cos(angle), Math.sin(angle)];
    const turned = [center.x + x * cos - y * sin, center.y + x * sin + y * cos, eye.z];
    scene.camera.lookAt(turned, [center.x, center.y, center.z], [up.x, up.y, up.z]);
    last = event;
  });
}
