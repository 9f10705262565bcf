// Where a figure's data lands on the screen, for what is drawn over it.

export const dot = (a, b) => a.reduce((sum, x, i) => sum + x * b[i], 0);

export const AXES = ["xaxis", "yaxis", "zaxis"];

/** The axes' lengths and a map from data to pixels, from Plotly's private layout. In 3-D, also their ranges and ticks. */
export function viewOf(plot) {
  const layout = plot._fullLayout;
  const scene = layout?.scene?._scene;
  const span = (axis) => Math.abs(axis.range[1] - axis.range[0]);
  if (scene?.glplot) {
    const { model, view, projection } = scene.glplot.cameraParams;
    const box = scene.container;
    const apply = (v, m) => [0, 1, 2, 3].map((i) => dot(v, [m[i], m[4 + i], m[8 + i], m[12 + i]]));
    const project = (point) => {
      const scaled = [...point.map((x, i) => x * scene.dataScale[i]), 1];
      const [x, y, , w] = [model, view, projection].reduce(apply, scaled);
      return [box.offsetLeft + (box.offsetWidth * (1 + x / w)) / 2,
        box.offsetTop + (box.offsetHeight * (1 - y / w)) / 2];
    };
    const axes = AXES.map((name) => layout.scene[name]);
    const ticks = scene.axesOptions.ticks.map((ticks, k) => ticks.map(({ x, text }) => ({ value: x / scene.dataScale[k], text })));
    return { project, spans: axes.map(span), ranges: axes.map(({ range }) => range), ticks };
  }
  const axes = [layout?.xaxis, layout?.yaxis];
  if (!axes[0]?.l2p) return null;
  const project = (point) => axes.map((axis, i) => axis._offset + axis.l2p(point[i]));
  return { project, spans: axes.map(span) };
}
