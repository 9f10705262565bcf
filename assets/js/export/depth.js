// Puts faces, lines and dots in space in order from back to front, cutting those that cross.
// A piece is {points, ...}: one point is a dot, two are a line, and more are a flat, convex face.
// A plane is {normal, offset}, and a face knows its own.
import { dot } from "../player/projection.js";

const THIN = 1e-6; // in a box whose longest side is 1

export const minus = (a, b) => a.map((x, k) => x - b[k]);
export const along = (point, direction, length) => point.map((x, k) => x + length * direction[k]);
export const cross = (a, b) => [0, 1, 2].map((k) => a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3]);
export const unit = (vector) => vector.map((x) => x / Math.hypot(...vector));

/** Null for a triangle with no area. */
export function planeOf([a, b, c]) {
  const across = cross(minus(b, a), minus(c, a));
  return Math.hypot(...across) > THIN ** 2 ? { normal: unit(across), offset: dot(unit(across), a) } : null;
}

function heightOver({ normal, offset }, point) {
  const height = normal[0] * point[0] + normal[1] * point[1] + normal[2] * point[2] - offset;
  return Math.abs(height) < THIN ? 0 : height;
}

/** 1 if some of the points are below the plane, 2 if some are above it, 3 if both, and 0 if neither. */
function sidesOf(points, plane) {
  let sides = 0;
  for (let i = 0; i < points.length; i++) {
    const height = heightOver(plane, points[i]);
    sides |= height < 0 ? 1 : height > 0 ? 2 : 0;
  }
  return sides;
}

/** The parts of `pieces` that are below the plane, in it and above it. */
export function split(pieces, plane) {
  const [below, level, above] = [[], [], []];
  for (const piece of pieces) {
    const { points } = piece;
    const sides = sidesOf(points, plane);
    if (sides < 3) {
      (sides === 1 ? below : sides === 2 ? above : level).push(piece);
      continue;
    }
    const heights = points.map((point) => heightOver(plane, point));
    const part = (side) => points.flatMap((point, i) => {
      const j = points.length > 2 ? (i + 1) % points.length : 1;
      const crossing = heights[i] * heights[j] < 0 ? [along(point, minus(points[j], point), heights[i] / (heights[i] - heights[j]))] : [];
      return side * heights[i] >= 0 ? [point, ...crossing] : crossing;
    });
    below.push({ ...piece, points: part(-1) });
    above.push({ ...piece, points: part(1) });
  }
  return [below, level, above];
}

/** Of a few of the faces' planes, the one that cuts the fewest others. */
function gentlest(faces) {
  const sample = (most) => Array.from({ length: Math.min(most, faces.length) }, (_, i) => faces[Math.floor(i * Math.max(1, faces.length / most))]);
  const others = sample(40);
  const cuts = (plane) => others.filter(({ points }) => sidesOf(points, plane) === 3).length;
  return sample(5).map(({ plane }) => [cuts(plane), plane]).sort((a, b) => a[0] - b[0])[0][1];
}

/**
 * Groups of pieces, the furthest from `eye` first, by binary space partition. A group is either
 * faces of one plane, or lines and dots that no face comes between.
 */
export function backToFront(pieces, eye) {
  const [groups, waiting] = [[], [{ pieces }]];
  while (waiting.length) {
    const { pieces, flat } = waiting.pop();
    const faces = flat ? [] : pieces.filter(({ plane }) => plane);
    if (!faces.length) {
      if (pieces.length) groups.push(pieces);
      continue;
    }
    const plane = gentlest(faces);
    const [below, level, above] = split(pieces, plane);
    const [near, far] = heightOver(plane, eye) > 0 ? [above, below] : [below, above];
    waiting.push({ pieces: [...near, ...level.filter(({ plane }) => !plane)] },
      { pieces: level.filter(({ plane }) => plane), flat: true }, { pieces: far });
  }
  return groups;
}
