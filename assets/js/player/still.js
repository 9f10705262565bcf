// Keeps a figure's axes and camera where they were when a drag began.

const isAxis = (name) => /^[xyz]axis\d*$/.test(name);
const meaningOf = ({ title, type, visible } = {}) => `${title?.text} ${type === "log"} ${visible}`;

/** What `plot` shows now, from Plotly's private layout. */
export function frameOf(plot) {
  const full = plot._fullLayout;
  if (!full) return null;
  const axes = Object.entries(full.scene ?? full).filter(([name]) => isAxis(name));
  const given = plot.layout.scene ?? plot.layout;
  return structuredClone({
    axes: Object.fromEntries(axes.map(([name, { range }]) => [name, { range, meaning: meaningOf(given[name]) }])),
    camera: full.scene?._scene?.getCamera(),
    aspectratio: full.scene?.aspectratio,
  });
}

/** Put `layout` in that frame, apart from axes that now measure something else. */
export function holdStill(layout, { axes, camera, aspectratio }) {
  if (Boolean(layout.scene) !== Boolean(camera)) return;
  const holder = layout.scene ?? layout;
  for (const [name, { range, meaning }] of Object.entries(axes)) {
    if (meaningOf(holder[name]) !== meaning) continue;
    holder[name] = { ...holder[name], range: [...range], autorange: false };
  }
  if (camera) Object.assign(holder, structuredClone({ camera, aspectratio }));
}
