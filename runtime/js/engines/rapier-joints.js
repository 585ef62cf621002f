// Joints in Rapier's terms.
import R from "@dimforge/rapier3d-compat";
import { clamped, locked } from "../joint.js";
import { quat, vec } from "./rapier-math.js";
import { HUGE } from "./shared.js";

/** @import {JointPlan} from "../joint.js" */
/** @import {EngineJoint, Host} from "../types.js" */

/** @type {(host: Host, world: R.World, plan: JointPlan, a: R.RigidBody, b: R.RigidBody) => EngineJoint} */
export function addJoint(host, world, plan, a, b) {
  const { path, frames, ranges, drives, distance } = plan;
  if ([...ranges, distance].some((range) => range?.stiffness)) host.warn(path, "a soft limit is hard");
  if (plan.cone || plan.tube) host.warn(path, "a limit on two axes is applied to each, so it is square and not round");
  if (distance?.min) host.warn(path, "a minimum distance is ignored");
  const anchors = /** @type {[R.Vector, R.Vector]} */ (frames.map((frame) => vec(frame.position)));
  const mask = ranges.reduce((bits, range, axis) => (locked(range) ? bits | (1 << axis) : bits), 0);
  const joint = world.createImpulseJoint(R.JointData.generic(...anchors, vec([1, 0, 0]), mask), a, b, true);
  joint.setFrameX1(quat(frames[0].rotation));
  joint.setFrameX2(quat(frames[1].rotation));
  // Only the raw set has limits and motors for each axis of a generic joint.
  const raw = world.impulseJoints.raw;
  ranges.forEach((range, axis) => {
    if (range && !locked(range)) raw.jointSetLimits(joint.handle, axis, ...clamped(range, axis < 3 ? HUGE : Math.PI));
  });
  drives.forEach((drive, axis) => {
    if (!drive) return;
    raw.jointConfigureMotorModel(joint.handle, axis, drive.mode === "force" ? 1 : 0);
    raw.jointSetMotorMaxForce(joint.handle, axis, drive.maxForce ?? HUGE);
  });
  /** @param {JointPlan} changed */
  const setTargets = (changed) => changed.drives.forEach((drive, axis) => {
    if (!drive) return;
    const { positionTarget, velocityTarget, stiffness, damping } = drive;
    raw.jointConfigureMotor(joint.handle, axis, positionTarget, velocityTarget, stiffness, damping);
  });
  setTargets(plan);
  const joints = [joint];
  if (distance) {
    const rope = R.JointData.rope(Math.min(distance.max, HUGE), ...anchors);
    joints.push(world.createImpulseJoint(rope, a, b, true));
  }
  return { setTargets, remove: () => joints.forEach((each) => world.removeImpulseJoint(each, true)) };
}
