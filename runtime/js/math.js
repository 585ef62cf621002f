/** @typedef {number[]} Vec x, y, z */
/** @typedef {number[]} Quat x, y, z, w */
/** @typedef {{position: Vec, rotation: Quat}} Pose */

export const ZERO = [0, 0, 0];
export const ONE = [1, 1, 1];
export const IDENTITY = [0, 0, 0, 1];
export const RADIANS = Math.PI / 180;

/** @type {(a: Vec, b: Vec, times?: number) => Vec} */
export const add = (a, b, times = 1) => [a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times];
/** @type {(a: Vec, by: number) => Vec} */
export const scale = (a, by) => [a[0] * by, a[1] * by, a[2] * by];
/** @type {(a: Vec, b: Vec) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @type {(a: Vec, b: Vec) => Vec} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
/** @type {(a: Vec) => number} */
export const length = (a) => Math.sqrt(dot(a, a));
/** @type {(a: Vec) => Vec} */
export const unit = (a) => scale(a, 1 / (length(a) || 1));
/** @type {(q: Quat, v: Vec) => Vec} */
export const rotate = (q, v) => add(v, cross(q, add(cross(q, v), v, q[3])), 2);
/** @type {(a: Quat, b: Quat) => Quat} */
export const multiply = (a, b) => [...add(add(cross(a, b), b, a[3]), a, b[3]), a[3] * b[3] - dot(a, b)];
/** @type {(q: Quat) => Quat} */
export const conjugate = (q) => [-q[0], -q[1], -q[2], q[3]];
/** The rotation about v by its length in radians. @type {(v: Vec) => Quat} */
export const turn = (v) => [...scale(unit(v), Math.sin(length(v) / 2)), Math.cos(length(v) / 2)];

/** @type {(x: number, least: number, most: number) => number} */
export const clamp = (x, least, most) => Math.min(Math.max(x, least), most);

/** What is left of x after whole periods, from 0 up to the period. @type {(x: number, period: number) => number} */
export function wrap(x, period) {
  if (period === 0) return 0;
  const rest = x % period;
  return rest < 0 ? rest + period : rest;
}

/** Fills in what the format leaves out. @type {(p: Partial<Pose>) => Pose} */
export const poseOf = ({ position = ZERO, rotation = IDENTITY }) => ({ position, rotation });
/** The same, rounded to the float32 that Go reads. @type {(p: Partial<Pose>) => Pose} */
export function storedPose(p) {
  const { position, rotation } = poseOf(p);
  return { position: position.map(Math.fround), rotation: rotation.map(Math.fround) };
}
/** Applies b, then a. @type {(a: Pose, b: Pose) => Pose} */
export const compose = (a, b) => ({ position: add(a.position, rotate(a.rotation, b.position)), rotation: multiply(a.rotation, b.rotation) });
/** @type {(p: Pose) => Pose} */
export const invert = (p) => ({ position: rotate(conjugate(p.rotation), scale(p.position, -1)), rotation: conjugate(p.rotation) });

/**
 * The 3 by 3 tensor that has these principal moments about the axes of a rotation.
 * @type {(moments: Vec, rotation: Quat) => Vec[]}
 */
export function tensor(moments, rotation) {
  const axes = [[1, 0, 0], [0, 1, 0], [0, 0, 1]].map((axis) => rotate(rotation, axis));
  return [0, 1, 2].map((row) => axes.reduce((sum, axis, k) => add(sum, axis, moments[k] * axis[row]), ZERO));
}

/**
 * Refuses what would corrupt an engine's state.
 * @type {(name: string, v: number[], count?: number) => number[]}
 */
export function finite(name, v, count = 3) {
  if (v?.length !== count || !v.every(Number.isFinite)) throw new TypeError(`${name} must be ${count} finite numbers, not ${JSON.stringify(v)}`);
  return v;
}

/** @type {(name: string, x: number) => number} */
export function finiteNumber(name, x) {
  if (Number.isFinite(x)) return x;
  throw new TypeError(`${name} must be a finite number, not ${typeof x === "number" ? x : JSON.stringify(x)}`);
}

/** A caller's pose, checked and with a unit rotation. @type {(p: Partial<Pose>, otherwise?: Pose) => Pose} */
export function checkedPose(p, otherwise = poseOf({})) {
  const rotation = finite("rotation", p.rotation ?? otherwise.rotation, 4);
  const size = Math.hypot(...rotation);
  if (size === 0) throw new TypeError("rotation must not be all zeros; no rotation is [0, 0, 0, 1]");
  return { position: [...finite("position", p.position ?? otherwise.position)], rotation: rotation.map((x) => x / size) };
}
