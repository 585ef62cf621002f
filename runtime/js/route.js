// Points along a curve. sceneconfig/curve.go gives the same.
import { add, clamp, finiteNumber, length, rotate, unit, wrap } from "./math.js";

/** @import {Pose, Vec} from "./math.js" */
/** @import {Curve} from "./types.js" */

/** A curve that has been put in the world and measured. Get one from a body's `route()`. */
export class Route {
  /** A closed route ends with its first point again. */
  #points;
  /** Of each point from the first. */
  #distances = [0];

  /** @param {Curve} curve @param {Pose} pose that of its entity */
  constructor({ points, closed = false }, { position, rotation }) {
    const placed = points.map((point) => add(position, rotate(rotation, point.map(Math.fround))));
    if (closed) placed.push(placed[0]);
    for (let i = 1; i < placed.length; i++) {
      this.#distances.push(this.#distances[i - 1] + length(add(placed[i], placed[i - 1], -1)));
    }
    this.#points = placed;
    this.closed = closed;
    /** In metres, with the stretch that closes it. */
    this.length = this.#distances[placed.length - 1];
  }

  /**
   * The point at a distance, and the way on from there. A closed route goes round again; an open one stops at its ends.
   * @param {number} distance metres
   * @returns {{position: Vec, direction: Vec}}
   */
  at(distance) {
    finiteNumber("distance", distance);
    const along = this.closed ? wrap(distance, this.length) : clamp(distance, 0, this.length);
    let low = 0;
    let high = this.#points.length - 2;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.#distances[middle + 1] > along) high = middle;
      else low = middle + 1;
    }
    const direction = unit(add(this.#points[low + 1], this.#points[low], -1));
    return { position: add(this.#points[low], direction, along - this.#distances[low]), direction };
  }
}
