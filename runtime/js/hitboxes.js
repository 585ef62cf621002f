// Casts a ray at all the hitboxes in a world, together with its colliders.

/** @import {Vec} from "./math.js" */
/** @import {Body, Part} from "./body.js" */
/** @import {Skeleton} from "./skeleton.js" */
/** @import {Accept, Hit} from "./types.js" */

/** The skeletons that are in play. */
export class Hitboxes {
  /** @type {Map<Body, Skeleton>} */
  skeletons = new Map();
  /** The skeletons that each collider covers. @type {WeakMap<Part, Skeleton[]>} */
  #covered = new WeakMap();

  /** @param {Skeleton} skeleton */
  add(skeleton) {
    this.skeletons.set(skeleton.body, skeleton);
    for (const part of skeleton.covers) {
      const others = this.#covered.get(part) ?? [];
      this.#covered.set(part, [...others, skeleton]);
    }
  }

  /** @param {Skeleton} skeleton */
  remove(skeleton) {
    this.skeletons.delete(skeleton.body);
    for (const part of skeleton.covers) this.#covered.delete(part);
  }

  /** Whether hitboxes that a query wants stand in for a collider. @param {Part} part @param {Accept} accept */
  replace(part, accept) {
    return this.#covered.get(part)?.some((skeleton) => skeleton.answers(accept)) ?? false;
  }

  /**
   * @param {Vec} origin @param {Vec} direction of length 1 @param {number} reach @param {Accept} accept
   * @param {Body} [ignore] a body whose hitboxes are left out, with those that its colliders cover
   * @returns {Hit | undefined}
   */
  raycast(origin, direction, reach, accept, ignore) {
    /** @type {Hit | undefined} */
    let nearest;
    for (const skeleton of this.skeletons.values()) {
      if (skeleton.body === ignore || skeleton.covers.some((part) => part.body === ignore)) continue;
      nearest = skeleton.raycast(origin, direction, nearest?.distance ?? reach, accept) ?? nearest;
    }
    return nearest;
  }
}
