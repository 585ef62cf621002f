// Characters move by sweeping their colliders, so that they obey the same filters and limits in every engine.
import { blocks } from "./contact.js";
import { add, compose, dot, length, unit } from "./math.js";
import { isSweepable } from "./part.js";

/** @import {Pose, Vec} from "./math.js" */
/** @import {Body, Part} from "./body.js" */
/** @import {Accept, Engine, EngineHit} from "./types.js" */

/** What a part ran into. @typedef {{part: Part, hit: EngineHit}} Bump */

/** A length in metres, or a cosine, that counts as none. */
export const TINY = 1e-4;
/** The most surfaces that one move slides along. */
const SLIDES = 4;
/** How far a sweep steps off a surface that it starts on, in metres, and how often. */
const CLEARANCE = 0.002;
const CLEARINGS = 3;

/** Tries out a character's moves, without changing the world. */
export class Sweeper {
  /** @type {Bump[]} */
  bumps = [];
  #engine;
  #skinWidth;

  /** @param {Engine} engine @param {Body} body */
  constructor(engine, body) {
    this.#engine = engine;
    this.#skinWidth = body.motion.skinWidth;
    this.start = body.pose;
    this.parts = body.parts.filter((part) => !part.trigger && part.simulation && isSweepable(part));
  }

  /**
   * Goes straight until the skin meets something.
   * @param {Vec} from @param {Vec} by @param {Accept} [accept] which obstacles count
   * @returns {{to: Vec, hit?: EngineHit}}
   */
  advance(from, by, accept = () => true) {
    const direction = unit(by);
    const reach = length(by);
    /** @type {Bump | undefined} */
    let nearest;
    for (const part of reach > TINY ? this.parts : []) {
      const pose = compose({ position: from, rotation: this.start.rotation }, part);
      const isObstacle = (/** @type {Part} */ other) => blocks(part, other) && accept(other);
      const hit = this.#firstObstacle(part, pose, direction, reach + this.#skinWidth, isObstacle);
      if (hit && hit.distance < (nearest?.hit.distance ?? Infinity)) nearest = { part, hit };
    }
    if (!nearest) return { to: add(from, by) };
    this.bumps.push(nearest);
    const { hit } = nearest;
    const free = hit.distance + this.#skinWidth / dot(hit.normal, direction);
    return { to: add(from, direction, Math.max(0, free)), hit };
  }

  /**
   * Moves along whatever is in the way.
   * @param {Vec} from @param {Vec} by @param {Accept} [accept] which obstacles count
   * @param {(normal: Vec) => Vec} [deflect] the normal to slide by, given that of the surface
   */
  slide(from, by, accept, deflect = (normal) => normal) {
    let position = from;
    let rest = by;
    for (let i = 0; i < SLIDES && dot(rest, by) > 0; i++) {
      const { to, hit } = this.advance(position, rest, accept);
      if (!hit) return to;
      const normal = deflect(hit.normal);
      rest = add(rest, add(to, position, -1), -1);
      rest = add(rest, normal, -dot(rest, normal));
      position = to;
    }
    return position;
  }

  /**
   * The first surface that a part runs into, as opposed to one that it grazes or leaves.
   * @param {Part} part @param {Pose} pose @param {Vec} direction @param {number} reach @param {Accept} accept
   */
  #firstObstacle(part, { position, rotation }, direction, reach, accept) {
    const left = new Set();
    let from = position;
    for (let attempt = 0; ; attempt++) {
      const isAhead = (/** @type {Part} */ other) => !left.has(other) && accept(other);
      const hit = this.#engine.sweep(part, { position: from, rotation }, direction, reach, isAhead);
      if (!hit || dot(hit.normal, direction) < -TINY) return hit;
      // One collider may be both the floor underfoot and the wall ahead, so it is left out only as a last resort.
      if (attempt < CLEARINGS) from = add(from, hit.normal, CLEARANCE);
      else left.add(hit.part);
    }
  }
}
