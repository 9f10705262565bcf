// Keeps a figure's axes and camera where they were when a drag began.

// The share at each end of a figure's own range that is only margin.
const MARGIN = 0.08;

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

/** The `held` range, grown just enough to show what the `wanted` one would. Either may run backwards. */
function grown(held, wanted) {
  const margin = MARGIN * (wanted[1] - wanted[0]);
  const [first, last] = held[0] < held[1] ? [Math.min, Math.max] : [Math.max, Math.min];
  return [first(held[0], wanted[0] + margin), last(held[1], wanted[1] - margin)];
}

/**
 * Put `layout` in that frame, apart from axes that now measure something else. A flat picture's
 * axis gives way before anything leaves it, unless the hand is in the picture.
 */
export function holdStill(layout, { axes, camera, aspectratio }, underHand) {
  if (Boolean(layout.scene) !== Boolean(camera)) return;
  const holder = layout.scene ?? layout;
  for (const [name, held] of Object.entries(axes)) {
    if (meaningOf(holder[name]) !== held.meaning) continue;
    const wanted = holder[name]?.range;
    if (!camera && !underHand && wanted?.every(Number.isFinite)) held.range = grown(held.range, wanted);
    holder[name] = { ...holder[name], range: [...held.range], autorange: false };
  }
  if (camera) Object.assign(holder, structuredClone({ camera, aspectratio }));
}
