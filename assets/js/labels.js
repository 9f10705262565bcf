// Finds a free place on the canvas for each label, or leaves the label out.
import { clamp } from "./dom.js";

export class Space {
  taken = [];

  constructor(width, height) {
    Object.assign(this, { width, height });
  }

  take([x, y], width, height) {
    this.taken.push({ x, y, width, height });
  }

  /** The place nearest to this one where a box of this size is not cut off. */
  within([x, y], width, height) {
    return [clamp(x, width / 2 + 1, this.width - width / 2 - 1), clamp(y, height / 2 + 1, this.height - height / 2 - 1)];
  }

  fits([x, y], width, height) {
    return Math.min(x, this.width - x) >= width / 2 && Math.min(y, this.height - y) >= height / 2 &&
      this.taken.every((box) =>
        Math.abs(x - box.x) >= (width + box.width) / 2 || Math.abs(y - box.y) >= (height + box.height) / 2);
  }

  /** The first of `places` where a box of this size fits, now taken. */
  claim(places, width, height, insist) {
    const place = places.find((each) => this.fits(each, width, height)) ?? (insist ? places[0] : null);
    if (place) this.take(place, width, height);
    return place;
  }
}

function distanceToEdge([x, y], [[ax, ay], [bx, by]]) {
  const [dx, dy] = [bx - ax, by - ay];
  const t = clamp(((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy || 1), 0, 1);
  return Math.hypot(ax + t * dx - x, ay + t * dy - y);
}

/** Places along an edge: the middle first, unless `others` cross there. */
export function alongEdge([ax, ay], [bx, by], others = []) {
  const room = (place) => Math.min(24, ...others.map((edge) => distanceToEdge(place, edge)));
  return [0.5, 0.4, 0.6, 0.32, 0.68, 0.25, 0.75, 0.18, 0.82]
    .map((t) => [ax + t * (bx - ax), ay + t * (by - ay)])
    .map((place) => [room(place), place]).sort(([a], [b]) => b - a).map(([, place]) => place);
}

/** The two places that touch the middle of an edge too short to carry its label. */
export function besideEdge([ax, ay], [bx, by], reachX, reachY) {
  const across = Math.atan2(by - ay, bx - ax) + Math.PI / 2;
  return [1, -1].map((side) =>
    [(ax + bx) / 2 + side * reachX * Math.cos(across), (ay + by) / 2 + side * reachY * Math.sin(across)]);
}

/** Places around a node, those furthest from its edges first. `slantX` is the reach at a corner. */
export function aroundNode([x, y], neighbours, reachX, reachY, slantX = reachX) {
  const edges = neighbours.map(([nx, ny]) => Math.atan2(ny - y, nx - x));
  const crowding = (angle) => Math.max(-1, ...edges.map((edge) => Math.cos(angle - edge)));
  return [2, 6, 0, 4, 1, 3, 5, 7].map((eighth) => (eighth * Math.PI) / 4)
    .sort((a, b) => crowding(a) - crowding(b))
    .map((angle) => [Math.round(Math.cos(angle)), Math.round(Math.sin(angle))])
    .map(([dx, dy]) => [x + dx * (dy ? slantX : reachX), y + dy * reachY]);
}
