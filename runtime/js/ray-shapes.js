// Where a ray meets a sphere, a capsule or a box at the origin. Directions have length 1.
import { add, clamp, dot, scale, unit } from "./math.js";

/** @import {Vec} from "./math.js" */
/** @import {HitboxShape} from "./types.js" */

/** @typedef {{distance: number, normal: Vec}} Entry */

/**
 * A ray that starts inside enters at once, against its own direction.
 * @type {(shape: HitboxShape, origin: Vec, direction: Vec) => Entry | undefined}
 */
export function enterShape(shape, origin, direction) {
  if (shape.type === "box") return enterBox(shape.size, origin, direction);
  const half = shape.type === "capsule" ? Math.max(0, shape.height / 2 - shape.radius) : 0;
  const distance = distanceToCapsule(shape.radius, half, origin, direction);
  if (distance === Infinity) return undefined;
  if (distance === 0) return { distance, normal: scale(direction, -1) };
  const [x, y, z] = add(origin, direction, distance);
  return { distance, normal: unit([x, y - clamp(y, -half, half), z]) };
}

/**
 * 0 from inside, and Infinity for a miss. It counts in lengths of the direction, so that may be shorter than 1.
 * @type {(radius: number, origin: Vec, direction: Vec) => number}
 */
export function distanceToSphere(radius, origin, direction) {
  if (dot(origin, origin) <= radius * radius) return 0;
  const speedSq = dot(direction, direction);
  const toNearest = -dot(origin, direction) / speedSq;
  if (!(toNearest > 0)) return Infinity;
  const nearest = add(origin, direction, toNearest);
  const depthSq = radius * radius - dot(nearest, nearest);
  return depthSq < 0 ? Infinity : Math.max(0, toNearest - Math.sqrt(depthSq / speedSq));
}

/**
 * `half` is from its middle to the centre of a cap.
 * @type {(radius: number, half: number, origin: Vec, direction: Vec) => number}
 */
function distanceToCapsule(radius, half, origin, direction) {
  const [x, y, z] = origin;
  const toTube = distanceToSphere(radius, [x, 0, z], [direction[0], 0, direction[2]]);
  if (toTube === Infinity || Math.abs(y + direction[1] * toTube) <= half) return toTube;
  const toTop = distanceToSphere(radius, [x, y - half, z], direction);
  const toBottom = distanceToSphere(radius, [x, y + half, z], direction);
  return Math.min(toTop, toBottom);
}

/** @type {(size: Vec, origin: Vec, direction: Vec) => Entry | undefined} */
function enterBox(size, origin, direction) {
  let distance = 0;
  let exit = Infinity;
  let normal = scale(direction, -1);
  for (let axis = 0; axis < 3; axis++) {
    const half = size[axis] / 2;
    const side = Math.sign(direction[axis]);
    if (side === 0) {
      if (Math.abs(origin[axis]) > half) return undefined;
      continue;
    }
    const entry = (-side * half - origin[axis]) / direction[axis];
    exit = Math.min(exit, (side * half - origin[axis]) / direction[axis]);
    if (entry > distance) {
      distance = entry;
      normal = [0, 0, 0];
      normal[axis] = -side;
    }
  }
  return distance <= exit ? { distance, normal } : undefined;
}
