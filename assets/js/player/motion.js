// Reads the moving values that pages/common/display/motion.py writes into any spec.

const isObject = (value) => value !== null && typeof value === "object";
const position = (mover, step) => (mover.at ? mover.at[step] : step);

const MOVERS = {
  $each: (mover, step) => mover.$each[position(mover, step)],
  $upto: (mover, step) => mover.$upto.slice(0, position(mover, step) + 1),
  $affine(mover, step) {
    const [offset, ...row] = mover.rows[position(mover, step)];
    return mover.$affine.map((point) => point.reduce((sum, x, i) => sum + x * row[i], offset));
  },
};

const moverOf = (spec) => MOVERS[Object.keys(spec)[0]];

/** What `spec` is at `step`, without a copy, and so with whatever moves inside it still moving. */
export const valueAt = (spec, step) => (isObject(spec) && !Array.isArray(spec) && moverOf(spec) ? moverOf(spec)(spec, step) : spec);

/** A fresh copy of `spec` as it stands at `step`, with each colour in `recolour` swapped. */
export function atStep(spec, step, recolour = new Map()) {
  if (!isObject(spec)) return recolour.get(spec) ?? spec;
  if (Array.isArray(spec)) return spec.map((item) => atStep(item, step, recolour));
  const mover = moverOf(spec);
  if (mover) return atStep(mover(spec, step), step, recolour);
  return Object.fromEntries(
    Object.entries(spec).map(([key, value]) => [key, atStep(value, step, recolour)]));
}

/** Through how many steps `spec` moves: 1 if it is still. */
export function stepsOf(spec) {
  if (!isObject(spec)) return 1;
  if (moverOf(spec)) return (spec.at ?? spec.rows ?? spec.$each ?? spec.$upto).length;
  return Object.values(spec).reduce((most, part) => Math.max(most, stepsOf(part)), 1);
}

export const moves = (spec) =>
  isObject(spec) && (Array.isArray(spec) ? spec.some(moves) : Boolean(moverOf(spec)) || Object.values(spec).some(moves));
