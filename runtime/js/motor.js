// A joint in play, whose drives can be given new targets.
import { planJoint } from "./joint.js";
import { finiteNumber } from "./math.js";

/** @import {Body} from "./body.js" */
/** @import {Drive, Engine, Host, Joint} from "./types.js" */

/**
 * @typedef {object} MotorTarget
 * @property {number} [position] metres or radians; the drive's stiffness pulls toward it
 * @property {number} [velocity] a second; the drive's damping pulls toward it
 * @property {Drive["type"]} [type] with `axis`, picks one of several drives
 * @property {number} [axis] 0, 1 or 2 for X, Y or Z
 */

export class LiveJoint {
  #joint;
  #bodies;
  #host;
  #native;

  /** @param {Host} host @param {Engine} engine @param {Joint} joint @param {(Body | undefined)[]} bodies */
  constructor(host, engine, joint, bodies) {
    this.path = joint.path;
    this.#joint = joint;
    this.#bodies = bodies;
    this.#host = host;
    this.#native = engine.addJoint(planJoint(joint, bodies, host.warn));
  }

  /** @param {MotorTarget} target */
  setMotor({ position, velocity, type, axis }) {
    const { drives = [] } = this.#joint;
    const drive = this.#pickDrive(drives, type, axis);
    const changed = { ...drive };
    if (position !== undefined) changed.positionTarget = this.#checked("position", position, drive, "stiffness");
    if (velocity !== undefined) changed.velocityTarget = this.#checked("velocity", velocity, drive, "damping");
    // The scene's own joint is shared with other worlds and instances.
    this.#joint = { ...this.#joint, drives: drives.map((each) => (each === drive ? changed : each)) };
    this.#native.setTargets(planJoint(this.#joint, this.#bodies, this.#host.warn));
    for (const body of this.#bodies) {
      if (body?.type === "dynamic") body.actor.wake();
    }
  }

  remove() {
    this.#native.remove();
  }

  /** @param {Drive[]} drives @param {string} [type] @param {number} [axis] */
  #pickDrive(drives, type, axis) {
    if (drives.length === 0) throw new Error(`${this.path} has no motor; give its joint a drive in joint.drives`);
    const names = drives.map((drive) => `${drive.type} ${drive.axis ?? 0}`);
    const found = drives.filter((drive) => {
      const own = drive.axis ?? 0;
      return (type ?? drive.type) === drive.type && (axis ?? own) === own;
    });
    const isOneAxis = new Set(found.map((drive) => names[drives.indexOf(drive)])).size === 1;
    if (isOneAxis) return found[found.length - 1];
    throw new Error(`${this.path}: type and axis must pick one drive; the choices are: ${names.join(", ")}`);
  }

  /** @param {string} name @param {number} target @param {Drive} drive @param {"stiffness" | "damping"} gain */
  #checked(name, target, drive, gain) {
    if (!drive[gain]) throw new Error(`${this.path}: a ${name} does nothing, since the drive has no ${gain}`);
    return finiteNumber(name, target);
  }
}
