// Vectors and rotations in Rapier's terms.

/** @import R from "@dimforge/rapier3d-compat" */
/** @import {Pose, Quat, Vec} from "../math.js" */

/** @type {(v: Vec) => R.Vector} */
export const vec = ([x, y, z]) => ({ x, y, z });
/** @type {(q: Quat) => R.Rotation} */
export const quat = ([x, y, z, w]) => ({ x, y, z, w });
/** @type {(v: R.Vector) => Vec} */
export const fromVec = (v) => [v.x, v.y, v.z];
/** @type {(q: R.Rotation) => Quat} */
export const fromQuat = (q) => [q.x, q.y, q.z, q.w];
/** @type {(object: R.RigidBody | R.Collider) => Pose} */
export function poseOfNative(object) {
  return { position: fromVec(object.translation()), rotation: fromQuat(object.rotation()) };
}
