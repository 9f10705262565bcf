// Keeps a figure's axes and camera where they were when a drag began.

const isAxis = (name) => /^[xyz]axis\d*$/.test(name);

/** What `plot` shows now, from Plotly's private layout. */
export function frameOf(plot) {
  const full = plot._fullLayout;
  if (!full) return null;
  const axes = Object.entries(full.scene ?? full).filter(([name]) => isAxis(name));
  return structuredClone({
    axes: Object.fromEntries(axes.map(([name, { range, type }]) => [name, { range, type }])),
    camera: full.scene?._scene?.getCamera(),
    aspectratio: full.scene?.aspectratio,
  });
}

/** Put `layout` in that frame, unless it is now another kind of picture. */
export function holdStill(layout, { axes, camera, aspectratio }) {
  if (Boolean(layout.scene) !== Boolean(camera)) return;
  const holder = layout.scene ?? layout;
  for (const [name, { range, type }] of Object.entries(axes)) {
    if ((holder[name]?.type === "log") !== (type === "log")) continue;
    holder[name] = { ...holder[name], range: [...range], autorange: false };
  }
  if (camera) Object.assign(holder, structuredClone({ camera, aspectratio }));
}
