// Joints in Jolt's terms.
import { clamped, locked, targets } from "../joint.js";
import { ZERO, add, rotate, turn } from "../math.js";
import { fromVec } from "./jolt-build.js";
import { HUGE } from "./shared.js";

/** @import Jolt from "jolt-physics" */
/** @import {JointPlan, Range} from "../joint.js" */
/** @import {JoltBuilder} from "./jolt-build.js" */

/**
 * @type {(J: typeof Jolt, spring: Jolt.SpringSettings, from: {stiffness: number, damping: number, mode?: string}) =>
 *   void}
 */
function setSpring(J, spring, { stiffness, damping, mode }) {
  const ignoresMass = mode === "acceleration";
  spring.mMode = ignoresMass ? J.ESpringMode_MassNormalizedStiffnessAndDamping : J.ESpringMode_StiffnessAndDamping;
  spring.mStiffness = stiffness;
  spring.mDamping = damping;
}

/** @type {(build: JoltBuilder, range: Range, anchors: Jolt.RVec3[]) => Jolt.DistanceConstraintSettings} */
function rope({ J, scratch }, range, anchors) {
  const settings = scratch.own(new J.DistanceConstraintSettings());
  settings.mSpace = J.EConstraintSpace_LocalToBodyCOM;
  [settings.mPoint1, settings.mPoint2] = anchors;
  [settings.mMinDistance, settings.mMaxDistance] = clamped(range, HUGE);
  if (range.stiffness) setSpring(J, settings.mLimitsSpringSettings, range);
  return settings;
}

/**
 * Must be called inside `scratch.scoped`.
 * @type {(build: JoltBuilder, plan: JointPlan, a: Jolt.Body, b: Jolt.Body) => Jolt.Constraint[]}
 */
export function constraintsOf(build, plan, a, b) {
  const { J, host, scratch, vec, point } = build;
  const { path, frames, ranges, drives, distance } = plan;
  if (plan.tube) host.warn(path, "a limit on two linear axes is applied to each, so it is square and not round");
  const anchors = [a, b].map((body, i) => {
    const centre = plan.bodies[i] ? fromVec(body.GetShape().GetCenterOfMass()) : ZERO;
    return point(add(frames[i].position, centre, -1));
  });
  const settings = scratch.own(new J.SixDOFConstraintSettings());
  settings.mSpace = J.EConstraintSpace_LocalToBodyCOM;
  [settings.mPosition1, settings.mPosition2] = anchors;
  [settings.mAxisX1, settings.mAxisX2] = frames.map((frame) => vec(rotate(frame.rotation, [1, 0, 0])));
  [settings.mAxisY1, settings.mAxisY2] = frames.map((frame) => vec(rotate(frame.rotation, [0, 1, 0])));
  settings.mSwingType = plan.cone ? J.ESwingType_Cone : J.ESwingType_Pyramid;
  ranges.forEach((range, axis) => {
    if (!range) return;
    if (locked(range)) return settings.MakeFixedAxis(axis);
    // Jolt reads equal bounds as a lock at zero.
    const [min, max] = clamped(range, axis < 3 ? HUGE : Math.PI);
    settings.SetLimitedAxis(axis, min, Math.max(max, min + 1e-4));
    if (range.stiffness && axis < 3) setSpring(J, settings.get_mLimitsSpringSettings(axis), range);
    else if (range.stiffness) host.warn(path, "a soft angular limit is hard");
  });
  drives.forEach((drive, axis) => {
    if (!drive) return;
    const motor = settings.get_mMotorSettings(axis);
    setSpring(J, motor.mSpringSettings, drive);
    motor.mMaxForceLimit = motor.mMaxTorqueLimit = drive.maxForce ?? HUGE;
    motor.mMinForceLimit = motor.mMinTorqueLimit = -(drive.maxForce ?? HUGE);
  });
  const joint = J.castObject(settings.Create(a, b), J.SixDOFConstraint);
  drives.forEach((drive, axis) => drive && joint.SetMotorState(axis, J.EMotorState_PositionAndVelocity));
  setTargets(build, joint, plan);
  return distance ? [joint, rope(build, distance, anchors).Create(a, b)] : [joint];
}

/**
 * Must be called inside `scratch.scoped`, with the first of a plan's constraints.
 * @type {(build: JoltBuilder, constraint: Jolt.Constraint, plan: JointPlan) => void}
 */
export function setTargets({ J, vec, quat }, constraint, plan) {
  const joint = J.castObject(constraint, J.SixDOFConstraint);
  joint.SetTargetPositionCS(vec(targets(plan, "positionTarget", 0)));
  joint.SetTargetOrientationCS(quat(turn(targets(plan, "positionTarget", 3))));
  joint.SetTargetVelocityCS(vec(targets(plan, "velocityTarget", 0)));
  joint.SetTargetAngularVelocityCS(vec(targets(plan, "velocityTarget", 3)));
}
