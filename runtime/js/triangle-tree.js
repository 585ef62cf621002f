// A hierarchy of boxes over a mesh's triangles.

/** @import {Vec} from "./math.js" */
/** @import {Mesh} from "./types.js" */

/**
 * The triangles from `start` up to `end` of the tree's order.
 * @typedef {{start: number, end: number, min: Vec, max: Vec, children?: Branch[]}} Branch
 */

const LEAF_TRIANGLES = 8;

/** A branch is split when it is first searched, so a search pays only for the region that it visits. */
export class TriangleTree {
  /** Each triangle's least and greatest x, y and z. */
  #boxes;
  #order;
  #root;

  /** @param {Mesh} mesh */
  constructor({ vertices, indices }) {
    const count = indices.length / 3;
    this.#order = new Uint32Array(count).map((_, i) => i);
    this.#boxes = new Float32Array(6 * count);
    for (let triangle = 0; triangle < count; triangle++) {
      for (let axis = 0; axis < 3; axis++) {
        const a = vertices[3 * indices[3 * triangle] + axis];
        const b = vertices[3 * indices[3 * triangle + 1] + axis];
        const c = vertices[3 * indices[3 * triangle + 2] + axis];
        this.#boxes[6 * triangle + axis] = Math.min(a, b, c);
        this.#boxes[6 * triangle + 3 + axis] = Math.max(a, b, c);
      }
    }
    this.#root = this.#branch(0, count);
  }

  /**
   * Finds the triangle of least cost.
   * @param {Vec} point in the space of the mesh once it is scaled
   * @param {Vec} scale
   * @param {(triangle: number) => number} costOf no less than the triangle's distance from the point
   */
  nearest(point, scale, costOf) {
    let best = 0;
    let least = Infinity;
    /** @param {Branch} branch */
    const distanceTo = ({ min, max }) => {
      const gaps = point.map((x, axis) => Math.max(min[axis] * scale[axis] - x, 0, x - max[axis] * scale[axis]));
      return Math.hypot(...gaps);
    };
    const pending = [{ branch: this.#root, distance: 0 }];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const { branch, distance } = next;
      if (distance >= least) continue;
      if (branch.end - branch.start > LEAF_TRIANGLES) {
        const children = this.#children(branch).map((child) => ({ branch: child, distance: distanceTo(child) }));
        pending.push(...children.sort((a, b) => b.distance - a.distance));
        continue;
      }
      for (const triangle of this.#order.subarray(branch.start, branch.end)) {
        const cost = costOf(triangle);
        if (cost >= least) continue;
        least = cost;
        best = triangle;
      }
    }
    return best;
  }

  /**
   * The triangles of the leaves whose boxes pass a test.
   * @param {(min: Vec, max: Vec) => boolean} wanted
   * @returns {Generator<number>}
   */
  * search(wanted) {
    const pending = [this.#root];
    for (let branch = pending.pop(); branch; branch = pending.pop()) {
      if (!wanted(branch.min, branch.max)) continue;
      if (branch.end - branch.start > LEAF_TRIANGLES) pending.push(...this.#children(branch));
      else yield* this.#order.subarray(branch.start, branch.end);
    }
  }

  /** Divides the triangles into compact groups. @param {number} most triangles in a group @returns {Uint32Array[]} */
  groups(most, branch = this.#root) {
    if (branch.end - branch.start <= most) return [this.#order.subarray(branch.start, branch.end)];
    return this.#children(branch).flatMap((child) => this.groups(most, child));
  }

  /** @param {number} start @param {number} end @returns {Branch} */
  #branch(start, end) {
    const min = [Infinity, Infinity, Infinity];
    const max = [-Infinity, -Infinity, -Infinity];
    for (let i = start; i < end; i++) {
      const box = 6 * this.#order[i];
      for (let axis = 0; axis < 3; axis++) {
        min[axis] = Math.min(min[axis], this.#boxes[box + axis]);
        max[axis] = Math.max(max[axis], this.#boxes[box + 3 + axis]);
      }
    }
    return { start, end, min, max };
  }

  /** Splits a branch across the middle of its longest side. @param {Branch} branch */
  #children(branch) {
    if (branch.children) return branch.children;
    const { start, end, min, max } = branch;
    const sides = max.map((x, axis) => x - min[axis]);
    const axis = sides.indexOf(Math.max(...sides));
    const order = this.#order;
    let middle = start;
    for (let i = start; i < end; i++) {
      const triangle = order[i];
      const twiceCentre = this.#boxes[6 * triangle + axis] + this.#boxes[6 * triangle + 3 + axis];
      if (twiceCentre >= min[axis] + max[axis]) continue;
      order[i] = order[middle];
      order[middle++] = triangle;
    }
    // One long triangle can leave every centre on the same side.
    if (middle === start || middle === end) middle = Math.floor((start + end) / 2);
    branch.children = [this.#branch(start, middle), this.#branch(middle, end)];
    return branch.children;
  }
}
