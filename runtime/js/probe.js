// The shape of a sweep or an overlap, and the triangles that it meets.
import { convexOf, overlaps, sweepConvex } from "./convex.js";
import { faceAt, runOf, treeOf, worldPose } from "./faces.js";
import { trianglesOfField } from "./heightfield.js";
import { IDENTITY, add, checkedPose, compose, dot, finite, finiteNumber, invert, length, rotate, scale, unit }
  from "./math.js";
import { enterShape } from "./ray-shapes.js";
import { areaNormal, cornersOf } from "./triangles.js";

/** @import {Pose, Quat, Vec} from "./math.js" */
/** @import {Part} from "./body.js" */
/** @import {Face} from "./faces.js" */
/** @import {EngineHit, Primitive} from "./types.js" */

/**
 * A sphere, a capsule between the centres of its caps, or a box.
 * @typedef {{position: Vec, radius: number} | {from: Vec, to: Vec, radius: number}
 *   | {position: Vec, size: Vec, rotation?: Quat}} QueryShape
 */
/**
 * The same in a collider's terms. `extent` is the radius of a sphere around it.
 * @typedef {Pose & {shape: Primitive, extent: number}} Probe
 */

/** The least and the greatest size, in metres, and the farthest that a query goes. Engines count in float32. */
const SMALLEST = 1e-6;
export const FARTHEST = 1e7;

/** @type {(name: string, size: number) => number} */
function checkedSize(name, size) {
  if (finiteNumber(name, size) >= SMALLEST && size <= FARTHEST) return size;
  throw new RangeError(`${name} must be from ${SMALLEST} to ${FARTHEST} m, not ${size}`);
}

/** @type {(name: string, point: Vec) => Vec} */
function checkedPoint(name, point) {
  if (length(finite(name, point)) <= FARTHEST) return point;
  throw new RangeError(`${name} must be within ${FARTHEST} m of the origin, not ${JSON.stringify(point)}`);
}

/** Checks a caller's shape. @type {(given: QueryShape) => Probe} */
export function probeOf(given) {
  if (typeof given !== "object" || given === null) {
    throw new TypeError("a shape is {position, radius}, {from, to, radius} or {position, size, rotation}");
  }
  if ("size" in given) {
    const size = finite("size", given.size).map((side) => checkedSize("size", side));
    checkedPoint("position", given.position);
    return { ...checkedPose(given), shape: { type: "box", size }, extent: length(size) / 2 };
  }
  const radius = checkedSize("radius", given.radius);
  const from = "from" in given ? checkedPoint("from", given.from) : checkedPoint("position", given.position);
  const to = "from" in given ? checkedPoint("to", given.to) : from;
  const axis = add(to, from, -1);
  const position = add(from, axis, 0.5);
  if (length(axis) < SMALLEST) {
    return { position, rotation: IDENTITY, shape: { type: "sphere", radius }, extent: radius };
  }

  // A capsule is the same either way up, and half a turn has no one axis.
  const [x, y, z] = scale(unit(axis), axis[1] < 0 ? -1 : 1);
  const height = length(axis) + 2 * radius;
  const pose = checkedPose({ position, rotation: [z, 0, -x, 1 + y] });
  return { ...pose, shape: { type: "capsule", radius, height }, extent: height / 2 };
}

/**
 * The triangles of a part, in its own space, whose boxes pass a test.
 * @param {Part} part @param {(min: Vec, max: Vec) => boolean} wanted
 * @returns {Generator<{triangle: number, corners: Vec[]}>}
 */
function* trianglesOf({ shape, mesh, heightfield, scale: size }, wanted) {
  if (heightfield && shape.type === "heightfield") yield* trianglesOfField(heightfield, shape.size, wanted);
  if (!mesh) return;
  /** @param {Vec} point */
  const scaled = (point) => point.map((x, axis) => x * size[axis]);
  for (const triangle of treeOf(mesh).search((min, max) => wanted(scaled(min), scaled(max)))) {
    yield { triangle, corners: cornersOf(mesh, triangle).map(scaled) };
  }
}

/**
 * The triangles of a part that a probe touches.
 * @param {Part} part @param {Probe} probe @param {(triangle: number) => boolean} [wanted]
 */
function* trianglesTouching(part, probe, wanted = () => true) {
  const local = compose(invert(worldPose(part)), probe);
  const convex = convexOf(probe.shape, local);
  /** @type {(min: Vec, max: Vec) => boolean} */
  const isNear = (min, max) => local.position.every((x, i) => x >= min[i] - probe.extent && x <= max[i] + probe.extent);
  for (const { triangle, corners } of trianglesOf(part, isNear)) {
    if (wanted(triangle) && overlaps(convex, { points: corners, radius: 0 })) yield triangle;
  }
}

/** @type {(part: Part, probe: Probe) => boolean} */
export const touchesTriangles = (part, probe) => !trianglesTouching(part, probe).next().done;

/**
 * The faces that a probe touches, of a part that it overlaps: each entity and material once.
 * @type {(part: Part, probe: Probe) => Face[]}
 */
export function facesTouching(part, probe) {
  /** @type {Face[]} */
  const faces = [];
  /** @param {number} triangle */
  const isNew = (triangle) => {
    const { entity, material } = runOf(part.runs, triangle);
    return !faces.some((face) => face.entity === entity && face.material === material);
  };
  for (const triangle of part.variesByFace ? trianglesTouching(part, probe, isNew) : []) {
    faces.push(runOf(part.runs, triangle));
  }
  return faces.length > 0 ? faces : [faceAt(part, probe.position)];
}

/**
 * Sweeps a probe at one side of a part's triangles, where an engine cannot.
 * @type {(side: "front" | "back", part: Part, probe: Probe, direction: Vec, reach: number) => EngineHit | undefined}
 */
export function sweepAtSide(side, part, probe, direction, reach) {
  const pose = worldPose(part);
  const local = compose(invert(pose), probe);
  const along = rotate(invert(pose).rotation, direction);
  const convex = convexOf(probe.shape, local);
  /** @type {ReturnType<typeof sweepConvex>} */
  let first;
  /** @type {(min: Vec, max: Vec) => boolean} */
  const isOnTheWay = (min, max) => {
    const size = max.map((x, axis) => x - min[axis] + 2 * probe.extent);
    const entry = enterShape({ type: "box", size }, add(local.position, add(min, max), -0.5), along);
    return entry !== undefined && entry.distance <= (first?.distance ?? reach);
  };
  for (const { corners } of trianglesOf(part, isOnTheWay)) {
    const facing = dot(areaNormal(corners), along) > 0 ? "back" : "front";
    if (facing !== side) continue;
    first = sweepConvex(convex, { points: corners, radius: 0 }, along, first?.distance ?? reach) ?? first;
  }
  if (!first) return undefined;
  const point = add(pose.position, rotate(pose.rotation, first.point));
  return { part, distance: first.distance, point, normal: rotate(pose.rotation, first.normal) };
}
