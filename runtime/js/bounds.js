// How much room parts and bodies take.
import { add, conjugate, dot, length, rotate, scale } from "./math.js";

/** @import {Pose, Vec} from "./math.js" */
/** @import {Body, Part} from "./body.js" */

/** @typedef {{centre: Vec, half: Vec}} Box */

const AXES = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];
/** How far a plane is taken to reach, in metres. */
const PLANE_REACH = 1e5;

/**
 * How far a part reaches from its body's origin, in a unit direction of the body's space.
 * @type {(part: Part, direction: Vec) => number}
 */
export function extent({ shape, mesh, position, rotation, scale: size }, direction) {
  const d = rotate(conjugate(rotation), direction).map((x, axis) => x * size[axis]);
  let reach = PLANE_REACH;
  if (shape.type === "box" || shape.type === "heightfield") reach = dot(d.map(Math.abs), shape.size) / 2;
  else if (shape.type === "sphere") reach = shape.radius;
  else if (shape.type === "capsule") reach = shape.radius + Math.abs(d[1]) * (shape.height / 2 - shape.radius);
  else if (mesh) {
    const v = mesh.vertices;
    reach = -Infinity;
    for (let i = 0; i < v.length; i += 3) reach = Math.max(reach, d[0] * v[i] + d[1] * v[i + 1] + d[2] * v[i + 2]);
  }
  return reach + dot(position, direction);
}

/** @type {WeakMap<Body, Box>} */
const localBoxes = new WeakMap();

/** @type {(body: Body) => Box} */
function localBox(body) {
  /** @param {Vec} direction */
  const reach = (direction) => body.parts.reduce((most, part) => Math.max(most, extent(part, direction)), -Infinity);
  const max = AXES.map(reach);
  const min = AXES.map((axis) => -reach(scale(axis, -1)));
  return { centre: scale(add(max, min), 0.5), half: scale(add(max, min, -1), 0.5) };
}

/**
 * A box along the world's axes around a body that has parts.
 * @type {(body: Body, pose: Pose, margin?: number) => Box}
 */
export function boundsOf(body, { position, rotation }, margin = 0) {
  const local = localBoxes.get(body) ?? localBox(body);
  localBoxes.set(body, local);
  const half = AXES.reduce(
    (sum, axis, i) => add(sum, rotate(rotation, axis).map(Math.abs), local.half[i]),
    [margin, margin, margin],
  );
  return { centre: add(position, rotate(rotation, local.centre)), half };
}

/** Whether two boxes come within a distance of each other. @type {(a: Box, b: Box, distance: number) => boolean} */
export function within(a, b, distance) {
  const gaps = a.centre.map((x, axis) => Math.max(0, Math.abs(x - b.centre[axis]) - a.half[axis] - b.half[axis]));
  return length(gaps) <= distance;
}
