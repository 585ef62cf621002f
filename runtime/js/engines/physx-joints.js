// Joints in PhysX's terms.
import { clamped, locked, targets } from "../joint.js";
import { turn } from "../math.js";
import { HUGE } from "./shared.js";

/** @import PhysX from "physx-js-webidl" */
/** @import {JointPlan, Range} from "../joint.js" */
/** @import {PhysXBuilder} from "./physx-build.js" */

/** @typedef {[PhysX.PxPhysics, PhysX.PxRigidActor, PhysX.PxTransform, PhysX.PxRigidActor, PhysX.PxTransform]} Ends */

/** PhysX refuses a swing of half a turn. */
const WIDEST_SWING = Math.PI - 0.01;

/** @type {(range: Range | undefined) => range is Range} */
const hasPlay = (range) => range !== undefined && !locked(range);

/** @type {(build: PhysXBuilder, range: Range) => PhysX.PxSpring} */
const spring = ({ P, scratch }, { stiffness, damping }) => scratch.own(new P.PxSpring(stiffness, stiffness ? damping : 0));

/** @type {(build: PhysXBuilder, joint: PhysX.PxD6Joint, plan: JointPlan) => void} */
function limitLines(build, joint, plan) {
  const { P, scratch, host } = build;
  const ranges = plan.ranges.slice(0, 3);
  const tube = plan.tube && ranges.filter(hasPlay).length === 2;
  if (plan.tube && !tube) {
    host.warn(plan.path, "a limit on two linear axes is square and not round when the third is limited too");
  }
  ranges.forEach((range, axis) => {
    if (!hasPlay(range)) return;
    const softness = spring(build, range);
    if (tube) joint.setDistanceLimit(scratch.own(new P.PxJointLinearLimit(range.max, softness)));
    else joint.setLinearLimit(axis, scratch.own(new P.PxJointLinearLimitPair(...clamped(range, HUGE), softness)));
  });
}

/** @type {(build: PhysXBuilder, joint: PhysX.PxD6Joint, plan: JointPlan) => void} */
function limitAngles(build, joint, plan) {
  const { P, scratch, host } = build;
  const [twist, ...swings] = plan.ranges.slice(3);
  if (hasPlay(twist)) {
    joint.setTwistLimit(scratch.own(new P.PxJointAngularLimitPair(twist.min, twist.max, spring(build, twist))));
  }
  const first = swings.find(hasPlay);
  if (!first) return;
  if (swings.some((range) => hasPlay(range) && range.stiffness !== first.stiffness)) {
    host.warn(plan.path, "two swing limits share the first one's stiffness");
  }
  const [y, z] = swings.map((range) => clamped(hasPlay(range) ? range : first, WIDEST_SWING));
  if (plan.cone) joint.setSwingLimit(scratch.own(new P.PxJointLimitCone(y[1], z[1], spring(build, first))));
  else joint.setPyramidSwingLimit(scratch.own(new P.PxJointLimitPyramid(...y, ...z, spring(build, first))));
}

/** @type {(build: PhysXBuilder, joint: PhysX.PxD6Joint, plan: JointPlan) => void} */
function setDrives({ P, scratch }, joint, plan) {
  const { eX, eY, eZ, eTWIST, eSWING1, eSWING2 } = P.PxD6DriveEnum;
  joint.setAngularDriveConfig(P.PxD6AngularDriveConfigEnum.eSWING_TWIST);
  joint.setConstraintFlag(P.PxConstraintFlagEnum.eDRIVE_LIMITS_ARE_FORCES, true);
  [eX, eY, eZ, eTWIST, eSWING1, eSWING2].forEach((name, axis) => {
    const drive = plan.drives[axis];
    if (!drive) return;
    const { stiffness, damping, maxForce = HUGE, mode } = drive;
    joint.setDrive(name, scratch.own(new P.PxD6JointDrive(stiffness, damping, maxForce, mode === "acceleration")));
  });
}

/**
 * Must be called inside `scratch.scoped`.
 * @type {(build: PhysXBuilder, joint: PhysX.PxD6Joint, plan: JointPlan) => void}
 */
export function setTargets({ vec, pose }, joint, plan) {
  const position = targets(plan, "positionTarget", 0);
  const rotation = turn(targets(plan, "positionTarget", 3));
  joint.setDrivePosition(pose({ position, rotation }));
  // PhysX takes an angular velocity as that of the first frame, seen from the second.
  joint.setDriveVelocity(vec(targets(plan, "velocityTarget", 0)), vec(targets(plan, "velocityTarget", 3).map((x) => -x)));
}

/** @type {(build: PhysXBuilder, ends: Ends, range: Range) => PhysX.PxJoint} */
function rope({ P }, ends, { min, max, stiffness, damping }) {
  const joint = P.DistanceJointCreate(...ends);
  joint.setMaxDistance(Math.min(max, HUGE));
  joint.setMinDistance(min);
  joint.setTolerance(0.001);
  joint.setStiffness(stiffness);
  joint.setDamping(damping);
  joint.setDistanceJointFlag(P.PxDistanceJointFlagEnum.eMIN_DISTANCE_ENABLED, min > 0);
  joint.setDistanceJointFlag(P.PxDistanceJointFlagEnum.eSPRING_ENABLED, stiffness > 0);
  return joint;
}

/**
 * Must be called inside `scratch.scoped`.
 * @type {(build: PhysXBuilder, plan: JointPlan, a: PhysX.PxRigidActor, b: PhysX.PxRigidActor) =>
 *   [PhysX.PxD6Joint, ...PhysX.PxJoint[]]}
 */
export function jointsOf(build, plan, a, b) {
  const { P, pose } = build;
  /** @type {Ends} */
  const ends = [build.sdk.physics, a, pose(plan.frames[0]), b, pose(plan.frames[1])];
  const joint = build.accepted(P.D6JointCreate(...ends), plan.path);
  const { eFREE, eLOCKED, eLIMITED } = P.PxD6MotionEnum;
  plan.ranges.forEach((range, axis) => {
    const bounded = locked(range) ? eLOCKED : eLIMITED;
    joint.setMotion(axis, range ? bounded : eFREE);
  });
  limitLines(build, joint, plan);
  limitAngles(build, joint, plan);
  setDrives(build, joint, plan);
  setTargets(build, joint, plan);
  return plan.distance ? [joint, rope(build, ends, plan.distance)] : [joint];
}
