// Rays, sweeps and overlaps, at an engine's colliders and at the hitboxes together.
import { faceAt } from "./faces.js";
import { finite, scale } from "./math.js";
import { pick } from "./pick.js";
import { FARTHEST, facesTouching, probeOf } from "./probe.js";

/** @import {Vec} from "./math.js" */
/** @import {Body} from "./body.js" */
/** @import {Hitboxes} from "./hitboxes.js" */
/** @import {QueryShape} from "./probe.js" */
/** @import {Accept, Engine, EngineHit, Hit, Overlap, Scene} from "./types.js" */

/**
 * @typedef {object} QueryOptions
 * @property {string[]} [groups] finds only what is in one of these groups
 * @property {boolean} [triggers] finds triggers too
 * @property {boolean} [hitboxes] false finds the colliders around hitboxes instead of them
 * @property {Body} [ignore] leaves out a body, and its hitboxes
 */
/** `distance` is how far to look, by default 1000 m. @typedef {QueryOptions & {distance?: number}} CastOptions */

const DEFAULT_DISTANCE = 1000;

/** What one query looks for. */
export class Query {
  #engine;
  #hitboxes;
  #ignore;
  /** @type {Accept} */
  #inGroups;
  /** @type {Accept} */
  #accept;

  /** @param {Scene} scene @param {Engine} engine @param {Hitboxes} all @param {QueryOptions} options */
  constructor(scene, engine, all, { groups, triggers = false, hitboxes = true, ignore }) {
    const mask = groups && maskOf(scene, groups);
    this.#engine = engine;
    this.#hitboxes = hitboxes && all.skeletons.size > 0 ? all : undefined;
    this.#ignore = ignore;
    this.#inGroups = (part) => mask === undefined || (part.filter.group & mask) !== 0;
    this.#accept = (part) => {
      const isWanted = part.query && (triggers || !part.trigger) && part.body !== ignore && this.#inGroups(part);
      return isWanted && !this.#hitboxes?.replace(part, this.#inGroups);
    };
  }

  /** @param {Vec} origin @param {Vec} direction @param {number} distance @returns {Hit | undefined} */
  raycast(origin, direction, distance = DEFAULT_DISTANCE) {
    const along = checkedDirection("a ray", direction, distance);
    const hit = withFace(this.#engine.raycast(finite("origin", origin), along, distance, this.#accept));
    return this.#hitboxes?.raycast(origin, along, hit?.distance ?? distance, this.#inGroups, this.#ignore) ?? hit;
  }

  /** @param {QueryShape} shape @param {Vec} direction @param {number} distance @returns {Hit | undefined} */
  sweep(shape, direction, distance = DEFAULT_DISTANCE) {
    const along = checkedDirection("a sweep", direction, distance);
    const probe = probeOf(shape);
    // Engines differ in what they say of a start in a solid.
    /** @type {<T extends EngineHit>(hit?: T) => T | undefined} */
    const settled = (hit) => {
      if (!hit || hit.distance > 0) return hit;
      return { ...hit, distance: 0, point: [...probe.position], normal: scale(along, -1) };
    };
    let nearest = withFace(settled(this.#engine.sweepProbe(probe, along, Math.min(distance, FARTHEST), this.#accept)));
    for (const skeleton of this.#hitboxes?.except(this.#ignore) ?? []) {
      nearest = settled(skeleton.sweep(probe, along, nearest?.distance ?? distance, this.#inGroups)) ?? nearest;
    }
    return nearest;
  }

  /** @param {QueryShape} shape @returns {Overlap[]} */
  overlap(shape) {
    const probe = probeOf(shape);
    const parts = [...new Set(this.#engine.overlap(probe))].filter(this.#accept).sort((a, b) => a.id - b.id);
    /** @type {Overlap[]} */
    const found = parts.flatMap((part) => (
      facesTouching(part, probe).map(({ entity, material }) => ({ part, entity, material }))
    ));
    for (const skeleton of this.#hitboxes?.except(this.#ignore) ?? []) {
      found.push(...skeleton.overlap(probe, this.#inGroups));
    }
    return found;
  }
}

/** Gives it a length of 1. @type {(query: string, direction: Vec, distance: number) => Vec} */
function checkedDirection(query, direction, distance) {
  const size = Math.hypot(...finite("direction", direction));
  const hasLength = size > 0 && size < Infinity && distance > 0 && distance < Infinity;
  if (!hasLength) throw new RangeError(`${query} needs a direction and a finite distance above 0`);
  return direction.map((x) => x / size);
}

/** @type {(hit?: EngineHit) => Hit | undefined} */
function withFace(hit) {
  if (!hit) return undefined;
  const { entity, material } = faceAt(hit.part, hit.point, hit.normal);
  return { ...hit, entity, material };
}

/** @type {(scene: Scene, groups: string[]) => number} */
function maskOf(scene, groups) {
  const bits = new Map(scene.groups.map((name, i) => [name, 1 << i]));
  return groups.reduce((mask, name) => mask | pick("group", bits, name), 0);
}
