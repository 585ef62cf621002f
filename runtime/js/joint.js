import { IDENTITY, multiply, poseOf, turn } from "./math.js";

/** @import {Pose} from "./math.js" */
/** @import {Body} from "./body.js" */
/** @import {Drive, Joint, Limit} from "./types.js" */

/** @typedef {{min: number, max: number, stiffness: number, damping: number}} Range a stiffness of 0 is a hard limit */

/**
 * A joint as engines describe one. Its six axes are linear X, Y, Z, then angular X, Y, Z.
 * @typedef {object} JointPlan
 * @property {string} path
 * @property {(Body | undefined)[]} bodies undefined is the world
 * @property {Pose[]} frames
 * @property {(Range | undefined)[]} ranges undefined is free. Angular ones lie within half a turn of zero
 * @property {(Drive | undefined)[]} drives
 * @property {Range} [distance] between the frames' origins
 * @property {boolean} cone angular Y and Z bound a cone, not a pyramid
 * @property {boolean} tube two linear ranges bound a circle, not a square
 */

/** Rotations that take X to X, Y and Z, and the other axes round with it. */
const CYCLES = [IDENTITY, [0.5, 0.5, 0.5, 0.5], [-0.5, -0.5, -0.5, 0.5]];
/** The axis of the turn about X. */
const TWIST = 3;
/** Half a turn, which as a float32 is a little more than pi. */
const HALF_TURN = Math.fround(Math.PI);

/** @type {(range: Range | undefined) => boolean} */
export const locked = (range) => range?.min === 0 && range.max === 0 && range.stiffness === 0;
/** @type {(range: Range, bound: number) => [number, number]} */
export const clamped = ({ min, max }, bound) => [Math.max(min, -bound), Math.min(max, bound)];

/** Sorts a joint's limits and drives by axis. */
class Axes {
  /** @type {(Range | undefined)[]} */
  ranges = Array(6).fill(undefined);
  /** @type {(Drive | undefined)[]} */
  drives = Array(6).fill(undefined);
  /** @type {Range | undefined} */
  distance;
  /** @type {number | undefined} */
  coneAxis;
  tube = false;

  /** @param {(what: string) => void} warn */
  constructor(warn) {
    this.warn = warn;
  }

  /** @param {Drive} drive */
  addDrive(drive) {
    const { stiffness = 0, damping = 0, positionTarget = 0, velocityTarget = 0, axis: along = 0 } = drive;
    // Rapier would take this for a rigid motor.
    const hasNoForce = (stiffness === 0 && damping === 0) || drive.maxForce === 0;
    if (hasNoForce) return;
    const axis = along + (drive.type === "angular" ? 3 : 0);
    if (this.drives[axis]) this.warn("an axis has two drives; the last is used");
    const aimsFar = drive.type === "angular" && stiffness > 0 && Math.abs(positionTarget) > HALF_TURN;
    if (aimsFar) this.warn("a drive takes the shortest way to a target that is over half a turn away");
    this.drives[axis] = { ...drive, stiffness, damping, positionTarget, velocityTarget };
  }

  /** @param {Limit} limit @param {number[]} axes all linear or all angular */
  addLimit({ min = -Infinity, max = Infinity, stiffness, damping = 0 }, axes) {
    // Any stiffness makes a limit soft, so one of zero has only its damping.
    const onlyDamps = stiffness === 0;
    if (axes.length === 0 || (onlyDamps && damping === 0)) return;
    const isLock = axes.length === 1 ? min === max : max === 0;
    const becomesDrive = stiffness !== undefined && isLock && axes.every((axis) => !this.drives[axis]);
    if (becomesDrive) {
      // A soft lock is a spring, and every engine has that as a drive.
      for (const axis of axes) {
        const type = axis < 3 ? "linear" : "angular";
        this.addDrive({ type, mode: "force", axis: axis % 3, positionTarget: max, velocityTarget: 0, stiffness, damping });
      }
    } else if (onlyDamps) {
      this.warn("a soft limit with damping and no stiffness is ignored");
    } else if (axes.length === 1) {
      this.#bound(axes[0], { min, max, stiffness: stiffness ?? 0, damping });
    } else {
      this.#boundTogether(axes, { min, max, stiffness: stiffness ?? 0, damping });
    }
  }

  /** @param {number[]} axes two or three @param {Range} range of a distance or an angle */
  #boundTogether(axes, range) {
    const { min, max } = range;
    const isLinear = axes[0] < 3;
    if (axes.length === 3 && isLinear && max > 0) {
      this.distance = { ...range, min: Math.max(min, 0) };
      return;
    }
    if (min > 0) this.warn("the minimum of a cone, a turn or a distance from a line is ignored");
    if (max === Infinity) return;
    if (max > 0 && axes.length === 3) this.warn("a limit on the whole turn is applied to each axis");
    else if (max > 0 && isLinear) this.tube = true;
    else if (max > 0) this.coneAxis = [3, 4, 5].findIndex((axis) => !axes.includes(axis));
    for (const axis of axes) this.#bound(axis, { ...range, min: max ? -max : 0 });
  }

  /** @param {number} axis @param {Range} range */
  #bound(axis, range) {
    const earlier = this.ranges[axis];
    if (earlier) this.warn("an axis has two limits; their overlap is used, with the last one's stiffness");
    const min = Math.max(earlier?.min ?? -Infinity, range.min);
    const max = Math.min(earlier?.max ?? Infinity, range.max);
    this.ranges[axis] = { ...range, min, max };
  }

  /** Which of the three angular axes turns furthest. */
  freest() {
    const play = [3, 4, 5].map((axis) => {
      const range = this.ranges[axis];
      // More than any range that engines can hold, and most of all with a motor.
      const free = this.drives[axis] ? 200 : 100;
      return range ? range.max - range.min : free;
    });
    return this.coneAxis ?? play.indexOf(Math.max(...play));
  }
}

/** @type {(joint: Joint, bodies: (Body | undefined)[], warn: (where: string, what: string) => void) => JointPlan} */
export function planJoint(joint, bodies, warn) {
  const axes = new Axes((what) => warn(joint.path, what));
  for (const drive of joint.drives ?? []) axes.addDrive(drive);
  for (const limit of joint.limits ?? []) {
    axes.addLimit(limit, limit.linearAxes ?? []);
    axes.addLimit(limit, (limit.angularAxes ?? []).map((axis) => axis + 3));
  }
  // Engines measure a full turn only about X, so the frames are turned to put the freest axis there.
  const first = axes.freest();
  const order = [0, 1, 2, 3, 4, 5].map((i) => i - (i % 3) + ((i + first) % 3));
  const plan = {
    path: joint.path,
    bodies,
    frames: joint.frames.map(poseOf).map((frame) => ({ ...frame, rotation: multiply(frame.rotation, CYCLES[first]) })),
    ranges: order.map((i) => axes.ranges[i]),
    drives: order.map((i) => axes.drives[i]),
    distance: axes.distance,
    cone: axes.coneAxis !== undefined,
    tube: axes.tube,
  };
  centreTwist(plan);
  fitAngles(plan, axes.warn);
  return plan;
}

/**
 * Engines measure angles from -pi to pi, so a twist that may go past either is measured from its middle.
 * @param {JointPlan} plan
 */
function centreTwist({ frames, ranges, drives }) {
  const range = ranges[TWIST];
  if (!range || !(range.max - range.min <= 2 * HALF_TURN)) return;
  // Close to half a turn, a body that overshoots its limit would be taken to be at the other end.
  if (Math.max(-range.min, range.max) <= HALF_TURN / 2) return;
  const middle = (range.min + range.max) / 2;
  frames[1].rotation = multiply(frames[1].rotation, turn([-middle, 0, 0]));
  ranges[TWIST] = { ...range, min: range.min - middle, max: range.max - middle };
  const drive = drives[TWIST];
  if (drive) drives[TWIST] = { ...drive, positionTarget: drive.positionTarget - middle };
}

/**
 * Deals with angles that are still beyond half a turn.
 * @type {(plan: JointPlan, warn: (what: string) => void) => void}
 */
function fitAngles({ ranges }, warn) {
  /** @param {number} angle */
  const isBeyond = (angle) => Number.isFinite(angle) && Math.abs(angle) > HALF_TURN;
  for (const axis of [3, 4, 5]) {
    const range = ranges[axis];
    if (!range) continue;
    const spansATurn = range.max - range.min > 2 * HALF_TURN;
    const isOpen = range.min === -Infinity || range.max === Infinity;
    if (range.min === -Infinity && range.max === Infinity) {
      ranges[axis] = undefined;
    } else if (spansATurn && !isOpen) {
      warn("an angular limit of more than a full turn is ignored");
      ranges[axis] = undefined;
    } else if (isOpen || isBeyond(range.min) || isBeyond(range.max)) {
      warn("an angular limit stops at half a turn");
      const [min, max] = [range.min, range.max].map((angle) => Math.min(Math.max(angle, -Math.PI), Math.PI));
      ranges[axis] = { ...range, min, max };
    }
  }
}

/**
 * The drives' targets on three axes, from the first given.
 * @type {(plan: JointPlan, key: "positionTarget" | "velocityTarget", first: number) => number[]}
 */
export const targets = (plan, key, first) => plan.drives.slice(first, first + 3).map((drive) => drive?.[key] ?? 0);
