// Keeps thin continuous bodies on the front of triangles.
//
// Jolt's linear cast lets a body that already touches a surface move on, so a board that lands on one edge slaps
// down through it. Once a shape's centre is behind a triangle, Jolt no longer collides the two.
import { solves } from "../contact.js";
import { ZERO, add, compose, dot, length, rotate, unit } from "../math.js";
import { isTriangles } from "../part.js";
import { fromVec } from "./jolt-build.js";

/** @import {Pose, Vec} from "../math.js" */
/** @import {Body, Part} from "../body.js" */
/** @import {Engine} from "../types.js" */
/** @import {JoltBuilder} from "./jolt-build.js" */

/** @type {(build: JoltBuilder, part: Part, bodyPose: Pose) => Vec} */
function centreOf(build, part, bodyPose) {
  const { position, rotation } = compose(bodyPose, part);
  return add(position, rotate(rotation, fromVec(build.shape(part).GetCenterOfMass())));
}

/**
 * The move that brings back each collider whose centre has gone through a triangle, or nearly so, since a pose.
 * @type {(build: JoltBuilder, raycast: Engine["raycast"], body: Body, before: Pose) => Vec}
 */
export function wayBack(build, raycast, body, before) {
  const after = body.pose;
  let back = ZERO;
  for (const part of body.parts) {
    const from = centreOf(build, part, before);
    const to = add(centreOf(build, part, after), back);
    const travel = add(to, from, -1);
    if (part.trigger || length(travel) === 0) continue;
    const radius = build.shape(part).GetInnerRadius();
    const hit = raycast(from, unit(travel), length(travel) + radius, (other) => isTriangles(other) && solves(part, other));
    if (!hit || dot(hit.normal, travel) >= 0) continue;
    const height = dot(add(to, hit.point, -1), hit.normal);
    // Much deeper than this, some triangles push a board down and others up, and it stays wedged.
    if (height < radius / 2) back = add(back, hit.normal, radius - height);
  }
  return back;
}
