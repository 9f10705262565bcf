// A 3-D figure's camera as a scene keeps it (Camera in pages/common/scene/scene.py): {eye, center}.
import { clamp } from "../dom.js";

const FURTHEST = 1000;
const LEAST_TILT = 0.005;
const LEAST_GIVEN_TILT = 0.001;

const listed = (point) => [..."xyz"].map((name) => point?.[name] ?? 0);
const named = ([x, y, z]) => ({ x, y, z });
const tiltOf = (eye, center) => Math.hypot(eye[0] - center[0], eye[1] - center[1]);

export const fromPlotly = ({ eye, center }) => ({ eye: listed(eye), center: listed(center) });

export const forPlotly = ({ eye, center }) => ({ eye: named(eye), center: named(center) });

/** For an address: the panel's name, the eye and the center, with commas between. */
export const cameraText = ({ panel, eye, center }) => [panel, ...eye, ...center].join();

/** Null unless the text is a camera that a scene could hold. */
export function parseCamera(text) {
  const [panel, ...parts] = text.split(",");
  const numbers = parts.map(Number);
  const [eye, center] = [numbers.slice(0, 3), numbers.slice(3)];
  const isSound = /^[\w-]+$/.test(panel) && numbers.length === 6 && numbers.every((x) => Math.abs(x) <= FURTHEST);
  return isSound && tiltOf(eye, center) >= LEAST_GIVEN_TILT ? { panel, eye, center } : null;
}

/** The same view from `factor` times as far. */
export const steppedBack = ({ eye, center }, factor) => ({ eye: eye.map((x, k) => center[k] + factor * (x - center[k])), center });

/** Where the hand has put the camera of Plotly's private `scene`, which had stepped back by `factor`. */
export function liveCamera(scene, factor) {
  const { eye, center } = steppedBack(fromPlotly(scene.getCamera()), 1 / factor);
  // From straight above or below, only a slight tilt can say which way the picture is turned.
  if (tiltOf(eye, center) < LEAST_TILT) {
    const { view } = scene.glplot.cameraParams;
    [eye[0], eye[1]] = [center[0] + LEAST_TILT * view[4], center[1] - LEAST_TILT * view[0]];
  }
  const kept = (point) => point.map((x) => Number(clamp(x, -FURTHEST, FURTHEST).toFixed(4)));
  return { eye: kept(eye), center: kept(center) };
}
