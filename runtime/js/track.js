// The value of a track at a time. sceneconfig/track.go gives the same, so keys are read as the float32 that it has.
import { IDENTITY } from "./math.js";

/** @import {Quat} from "./math.js" */
/** @import {Track} from "./types.js" */

/** The numbers in a value. @type {(track: Track) => number} */
export const widthOf = ({ property }) => (property === "rotation" ? 4 : 3);

/**
 * A position, or a rotation of length 1. Before the first key and after the last, their values hold.
 * @type {(track: Track, seconds: number) => number[]}
 */
export function sample(track, seconds) {
  const value = blend(track, seconds);
  if (track.property !== "rotation") return value;
  const size = Math.sqrt(dot4(value, value));
  return size === 0 ? IDENTITY : value.map((x) => x / size);
}

/** @type {(track: Track, seconds: number) => number[]} */
function blend(track, seconds) {
  const { times, interpolation } = track;
  const key = keyAt(track, seconds);
  const start = Math.fround(times[key]);
  const from = valueOf(track, key);
  const holds = interpolation === "step" || key === times.length - 1 || !(seconds > start);
  if (holds) return from;

  const span = Math.fround(times[key + 1]) - start;
  const s = (seconds - start) / span;
  const to = valueOf(track, key + 1);
  if (interpolation === "cubic") {
    const leaving = element(track, 3 * key + 2);
    const arriving = element(track, 3 * key + 3);
    const eased = s * s * (3 - 2 * s);
    const bend = span * s * (1 - s);
    return from.map((x, i) => x + eased * (to[i] - x) + bend * ((1 - s) * leaving[i] - s * arriving[i]));
  }
  return track.property === "rotation" ? slerp(from, to, s) : from.map((x, i) => x + s * (to[i] - x));
}

/** The last key at or before a time, or the first key. @type {(track: Track, seconds: number) => number} */
export function keyAt({ times }, seconds) {
  let low = 0;
  let high = times.length;
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (Math.fround(times[middle]) <= seconds) low = middle;
    else high = middle;
  }
  return low;
}

/** @type {(track: Track, key: number) => number[]} */
const valueOf = (track, key) => element(track, track.interpolation === "cubic" ? 3 * key + 1 : key);

/** A value or a slope, by its position among all of them. @type {(track: Track, index: number) => number[]} */
function element(track, index) {
  const width = widthOf(track);
  return track.values.slice(width * index, width * (index + 1)).map(Math.fround);
}

/** @type {(a: Quat, b: Quat) => number} */
const dot4 = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];

/** Takes the shorter arc. @type {(from: Quat, to: Quat, s: number) => Quat} */
function slerp(from, to, s) {
  const cos = dot4(from, to);
  const angle = Math.acos(Math.min(Math.abs(cos), 1));
  /** @param {number} share */
  const weight = (share) => (angle === 0 ? share : Math.sin(share * angle) / Math.sin(angle));
  const ofFrom = weight(1 - s);
  const ofTo = cos < 0 ? -weight(s) : weight(s);
  return from.map((x, i) => ofFrom * x + ofTo * to[i]);
}

/** Bounds the length of a position track's value at any time. @param {Track} track */
export function reachOf(track) {
  const { times, interpolation } = track;
  let furthest = 0;
  let overshoot = 0;
  for (let key = 0; key < times.length; key++) {
    furthest = Math.max(furthest, Math.hypot(...valueOf(track, key)));
    if (interpolation !== "cubic" || key === 0) continue;
    const slopes = Math.hypot(...element(track, 3 * key - 1)) + Math.hypot(...element(track, 3 * key));
    // The weight of a slope is at most 4/27.
    overshoot = Math.max(overshoot, (4 / 27) * slopes * (times[key] - times[key - 1]));
  }
  return furthest + overshoot;
}
