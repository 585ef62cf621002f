// All the hitboxes in a world, and the colliders that they stand in for.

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

  /** All but the skeleton of a body, and those that its colliders cover. @param {Body} [ignore] */
  except(ignore) {
    const all = [...this.skeletons.values()];
    return all.filter(({ body, covers }) => body !== ignore && !covers.some((part) => part.body === ignore));
  }

  /**
   * @param {Vec} origin @param {Vec} direction of length 1 @param {number} reach @param {Accept} accept
   * @param {Body} [ignore]
   * @returns {Hit | undefined}
   */
  raycast(origin, direction, reach, accept, ignore) {
    /** @type {Hit | undefined} */
    let nearest;
    for (const skeleton of this.except(ignore)) {
      nearest = skeleton.raycast(origin, direction, nearest?.distance ?? reach, accept) ?? nearest;
    }
    return nearest;
  }
}
