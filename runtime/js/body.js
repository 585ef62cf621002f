import { withDefaults } from "./format.js";
import { IDENTITY, ZERO, add, checkedPose, compose, conjugate, cross, finite, invert, multiply, poseOf, rotate }
  from "./math.js";
import { makePart } from "./part.js";
import { Route } from "./route.js";

/** @import {Pose, Vec} from "./math.js" */
/** @import {Run} from "./faces.js" */
/** @import {Bump} from "./sweeper.js" */
/** @import {Actor, Collider, Engine, Entity, Filter, Heightfield, Host, Material, Mesh} from "./types.js" */
/** @import {Motion, Physics, Shape, Velocity} from "./types.js" */

/**
 * A collider in a world, with its indexes and defaults resolved. Its pose is in its body's space. `runs` is empty
 * unless its faces were published, and `variesByFace` says that they differ in their entity or their material.
 * @typedef {Pose & {id: number, body: Body, collider: Collider, shape: Shape, mesh?: Mesh, heightfield?: Heightfield,
 *   scale: Vec, filter: Filter, material: Material, runs: Run[], variesByFace: boolean, contactOffset: number,
 *   trigger: boolean, simulation: boolean, query: boolean}} Part
 */

/** @type {Motion} */
const BARE = withDefaults("Body", { type: "static" });

/** An entity in a world. */
export class Body {
  /** False while it waits in a pool, and once it is removed. */
  enabled = true;
  /** The bodies that a joint keeps it from colliding with. @type {Set<Body>} */
  jointed = new Set();
  /** The body that a kinematic child follows, and its pose there. @type {{parent: Body, local: Pose} | undefined} */
  mount;
  /** Where a kinematic body goes in the next step. @type {Pose | undefined} */
  target;
  /** A kinematic body's velocity. @type {Velocity} */
  drift = { linear: ZERO, angular: ZERO };
  /** What a character's last move ran into. @type {Bump[]} */
  bumps = [];
  /** The body whose collider a character stood on after its last move. @type {Body | undefined} */
  support;
  /** The bodies at the other ends of its joints. @type {Set<Body>} */
  partners = new Set();
  /** @type {Actor | undefined} */
  #actor;
  #host;

  /** @param {Host} host @param {Engine} engine @param {Entity} entity @param {number} id */
  constructor(host, engine, entity, id) {
    const { scene, room, parts } = host;
    this.#host = host;
    /** The entity's ID. A spawned body has one from 2^31 up, which no scene uses. */
    this.id = id;
    /** As published, with its scripts. */
    this.entity = entity;
    /** @type {Physics} */
    this.physics = entity.physics === undefined ? room.physics : { ...room.physics, ...scene.physics[entity.physics] };
    const motion = { ...BARE, ...entity.body };
    if (this.physics.mode === "2d") {
      motion.freezePosition = [motion.freezePosition[0], motion.freezePosition[1], true];
      motion.freezeRotation = [true, true, motion.freezeRotation[2]];
    }
    // No floor could hold up an infinite mass.
    if (motion.mass === 0) motion.gravityFactor = 0;
    this.motion = motion;
    this.type = motion.type;
    /** @type {Part[]} */
    this.parts = (entity.colliders ?? []).map((collider) => makePart(host, this, collider));
    for (const part of this.parts) parts.set(part.id, part);
    this.#actor = engine.addBody(this, poseOf(entity));
    this.launch(IDENTITY);
  }

  /** The engine's side of the body. */
  get actor() {
    if (!this.#actor) throw new Error(`${this.entity.path} has been removed from its world`);
    return this.#actor;
  }

  /** @returns {Pose} */
  get pose() {
    return this.actor.pose();
  }

  /** In world space; the linear part is that of the centre of mass. @returns {Velocity} */
  get velocity() {
    return this.type === "dynamic" ? this.actor.velocity() : this.drift;
  }

  /** Sets a dynamic or kinematic body's velocity. Frozen axes stay still. @param {Vec} linear @param {Vec} [angular] */
  setVelocity(linear, angular = ZERO) {
    this.#need("setVelocity", "dynamic", "kinematic");
    const { freezePosition, freezeRotation } = this.motion;
    const velocity = {
      linear: finite("linear velocity", linear).map((v, i) => (freezePosition[i] ? 0 : v)),
      angular: finite("angular velocity", angular).map((v, i) => (freezeRotation[i] ? 0 : v)),
    };
    if (this.type === "dynamic") this.actor.setVelocity(velocity);
    else this.drift = velocity;
  }

  /** In the world. It is the origin of a body that is not dynamic. */
  get centreOfMass() {
    const { position, rotation } = this.pose;
    return add(position, rotate(rotation, this.motion.centerOfMass ?? ZERO));
  }

  /**
   * Changes a dynamic body's velocity at once.
   * @param {Vec} impulse in N s @param {Vec} [point] in the world; by default the centre of mass
   */
  applyImpulse(impulse, point) {
    this.#need("applyImpulse", "dynamic");
    this.#kick(finite("impulse", impulse), this.#moment(impulse, point));
  }

  /** @param {Vec} impulse in N m s, about the world's axes */
  applyAngularImpulse(impulse) {
    this.#need("applyAngularImpulse", "dynamic");
    this.#kick(ZERO, finite("impulse", impulse));
  }

  /**
   * Pushes a dynamic body during the next step.
   * @param {Vec} force in N @param {Vec} [point] in the world; by default the centre of mass
   */
  applyForce(force, point) {
    this.#need("applyForce", "dynamic");
    const torque = this.#moment(finite("force", force), point);
    this.actor.wake();
    this.actor.push(force, torque);
  }

  /** @param {Vec} torque in N m, about the world's axes, during the next step */
  applyTorque(torque) {
    this.#need("applyTorque", "dynamic");
    finite("torque", torque);
    this.actor.wake();
    this.actor.push(ZERO, torque);
  }

  /** Puts the body somewhere at once. @param {Partial<Pose>} pose */
  teleport(pose) {
    this.#need("teleport");
    const to = this.#place(pose);
    this.#host.wakeAround(this);
    this.actor.teleport(to);
    this.#host.wakeAround(this);
    this.target = undefined;
    if (pose.position) this.support = undefined;
  }

  /** Moves a kinematic body during the next step, pushing what is in its way. @param {Partial<Pose>} pose */
  moveTo(pose) {
    this.#need("moveTo", "kinematic");
    this.target = this.#place(pose);
  }

  /** What the engine computes from the solid colliders, whatever mass was published. */
  measure() {
    return this.actor.measure();
  }

  /** Measures the entity's curve, where the body is now. Keep the result. */
  route() {
    const { curve, path } = this.entity;
    if (!curve) throw new Error(`${path} has no curve; give its node curve: true and publish again`);
    return new Route(curve, this.pose);
  }

  /** Gives the body its authored velocity, turned as its prefab is. @param {number[]} rotation */
  launch(rotation) {
    if (this.type !== "dynamic" && this.type !== "kinematic") return;
    this.setVelocity(rotate(rotation, this.motion.linearVelocity), rotate(rotation, this.motion.angularVelocity));
  }

  /** Cuts the tie to an actor that is gone, so that a later use is an error and not a crash. */
  forget() {
    this.enabled = false;
    this.#actor = undefined;
  }

  /** @param {Vec} push @param {Vec} [point] */
  #moment(push, point) {
    return point === undefined ? ZERO : cross(add(finite("point", point), this.centreOfMass, -1), push);
  }

  /**
   * Engines differ in what an impulse does to frozen axes, so the velocity is worked out here.
   * @param {Vec} linear @param {Vec} angular
   */
  #kick(linear, angular) {
    const { mass, inertia, inertiaRotation, freezeRotation } = this.motion;
    const axes = multiply(this.pose.rotation, inertiaRotation);
    const free = angular.map((x, axis) => (freezeRotation[axis] ? 0 : x));
    const spin = rotate(conjugate(axes), free).map((x, axis) => (inertia[axis] ? x / inertia[axis] : 0));
    const now = this.velocity;
    this.setVelocity(add(now.linear, linear, mass ? 1 / mass : 0), add(now.angular, rotate(axes, spin)));
  }

  /** @param {Partial<Pose>} wanted */
  #place(wanted) {
    const pose = checkedPose(wanted, this.pose);
    if (this.mount) this.mount.local = compose(invert(this.mount.parent.pose), pose);
    return pose;
  }

  /** @param {string} action @param {string[]} types */
  #need(action, ...types) {
    if (!this.enabled) throw new Error(`${action}: ${this.entity.path} has been released or removed`);
    if (this.entity.joined) {
      throw new Error(`${action}: ${this.entity.path} is joined with the scenery around it; to move or remove it, `
        + "give its node cook: false and publish again");
    }
    if (types.length && !types.includes(this.type)) {
      throw new Error(`${action} needs a ${types.join(" or ")} body, and ${this.entity.path} is ${this.type}`);
    }
  }
}
