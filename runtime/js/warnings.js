// Collects what an engine could not do as authored.
import { isSweepable } from "./part.js";

/** @import {Body} from "./body.js" */
/** @import {Scene} from "./types.js" */

/**
 * Settings that some engine lacks. At these values the author has asked for nothing.
 * @type {Record<string, unknown>}
 */
const DEFAULTS = {
  contactOffset: 0.01,
  sleepThreshold: 0.005,
  maxLinearSpeed: 1000,
  maxAngularSpeed: 50000,
  maxDepenetrationSpeed: 1000,
  positionIterations: 6,
  velocityIterations: 1,
  solver: "projectedGaussSeidel",
  bounceThreshold: 2,
  adaptiveForce: false,
  enhancedDeterminism: false,
};

export class Warnings {
  /** The places that each warning is about. @type {Map<string, Set<string>>} */
  #places = new Map();

  /** @param {string} where @param {string} what */
  add(where, what) {
    this.#places.set(what, (this.#places.get(what) ?? new Set()).add(where));
  }

  list() {
    return [...this.#places].map(([what, [first, ...rest]]) => {
      const others = rest.length ? ` and ${rest.length} more` : "";
      return `${first}${others}: ${what}`;
    });
  }

  /** @param {string} where @param {Record<string, unknown>} settings @param {string[]} ignored by the engine */
  checkSettings(where, settings, ignored) {
    for (const key of ignored) {
      const value = settings[key] ?? DEFAULTS[key];
      const neverSleeps = key === "sleepThreshold" && value === 0; // which every engine can do
      if (value !== DEFAULTS[key] && !neverSleeps) this.add(where, `${key} is ignored`);
    }
  }

  /** @param {Scene} scene @param {Body} body @param {string[]} ignored settings, by the engine */
  checkBody(scene, { entity, type, parts, motion }, ignored) {
    const { path, physics, colliders = [] } = entity;
    if (physics !== undefined) this.checkSettings(path, scene.physics[physics], ignored);
    for (const { contactOffset } of colliders) this.checkSettings(path, { contactOffset }, ignored);
    if (parts.every(isSweepable)) return;
    if (type === "character") this.add(path, "a character's mesh or plane does not stop its moves");
    if (type === "dynamic" && motion.collisionDetection !== "discrete") {
      this.add(path, "collisionDetection does not sweep a body's triangle mesh or plane");
    }
  }
}
