// Casts rays at heightfields. Rapier's own cast misses some of the rays that run along a cell's edge, as
// those at round coordinates do.
import { worldPose } from "../faces.js";
import { heightOf } from "../heightfield.js";
import { add, conjugate, rotate, unit } from "../math.js";

/** @import {Vec} from "../math.js" */
/** @import {Part} from "../body.js" */
/** @import {EngineHit, Heightfield} from "../types.js" */

/** A ray whose X and Z count cells. @typedef {{from: Vec, along: Vec}} GridRay */

/** How far outside a triangle a ray still hits it, in cells. It covers the rounding of a tile's pose to float32. */
const OVERLAP = 1e-4;

/**
 * The distances at which a ray enters and leaves a box.
 * @type {(ray: GridRay, min: Vec, max: Vec, reach: number) => number[]}
 */
function clip({ from, along }, min, max, reach) {
  let enter = 0;
  let leave = reach;
  for (const axis of [0, 1, 2]) {
    const first = (min[axis] - OVERLAP - from[axis]) / along[axis];
    const second = (max[axis] + OVERLAP - from[axis]) / along[axis];
    enter = Math.max(enter, Math.min(first, second));
    leave = Math.min(leave, Math.max(first, second));
  }
  return [enter, leave];
}

/**
 * Where a ray meets the two triangles of a cell, and how far each rises over the cell in X and in Z.
 * @type {(field: Heightfield, size: Vec, ray: GridRay, column: number, row: number) =>
 *   {distance: number, rise: number[], isFront: boolean}[]}
 */
function castAtCell({ columns, samples }, size, { from, along }, column, row) {
  /** @type {(i: number, j: number) => number} */
  const height = (i, j) => heightOf(samples[(row + j) * columns + column + i], size);
  const start = [from[0] - column, from[1] - height(0, 0), from[2] - row];
  const rises = [
    [height(1, 1) - height(0, 1), height(0, 1) - height(0, 0)],
    [height(1, 0) - height(0, 0), height(1, 1) - height(1, 0)],
  ];
  return rises.flatMap((rise, triangle) => {
    const above = start[1] - rise[0] * start[0] - rise[1] * start[2];
    const closing = rise[0] * along[0] + rise[1] * along[2] - along[1];
    const distance = above / closing;
    const [x, , z] = add(start, along, distance);
    const [lesser, greater] = triangle === 0 ? [x, z] : [z, x];
    const isInside = lesser >= -OVERLAP && lesser <= greater + OVERLAP && greater <= 1 + OVERLAP;
    return isInside && distance >= 0 ? [{ distance, rise, isFront: closing > 0 }] : [];
  });
}

/**
 * Walks the cells that a ray passes over, nearest first.
 * @type {(part: Part, origin: Vec, direction: Vec, reach: number, hitsBacks: boolean) => EngineHit | undefined}
 */
export function castAtHeightfield(part, origin, direction, reach, hitsBacks) {
  const { heightfield: field, shape } = part;
  if (!field || shape.type !== "heightfield") return undefined;
  const { size } = shape;
  const { position, rotation } = worldPose(part);
  const cells = [field.columns - 1, 0, field.rows - 1];
  /** @param {Vec} v */
  const toGrid = (v) => rotate(conjugate(rotation), v).map((x, axis) => (axis === 1 ? x : (x * cells[axis]) / size[axis]));
  const ray = { from: add(toGrid(add(origin, position, -1)), cells, 0.5), along: toGrid(direction) };
  const [enter, leave] = clip(ray, [0, -size[1] / 2, 0], [cells[0], size[1] / 2, cells[2]], reach);
  if (!(enter <= leave)) return undefined;

  const cell = add(ray.from, ray.along, enter).map((x, axis) => Math.min(Math.max(Math.floor(x), 0), cells[axis] - 1));
  /** @param {number} axis */
  const exitAlong = (axis) => {
    const border = cell[axis] + Number(ray.along[axis] > 0);
    return ray.along[axis] === 0 ? Infinity : (border - ray.from[axis]) / ray.along[axis];
  };
  for (;;) {
    const [hit] = castAtCell(field, size, ray, cell[0], cell[2])
      .filter(({ distance, isFront }) => distance <= reach && (isFront || hitsBacks))
      .sort((a, b) => a.distance - b.distance);
    if (hit) {
      const up = unit([(-hit.rise[0] * cells[0]) / size[0], 1, (-hit.rise[1] * cells[2]) / size[2]]);
      const normal = rotate(rotation, hit.isFront ? up : up.map((x) => -x));
      return { part, distance: hit.distance, point: add(origin, direction, hit.distance), normal };
    }
    const axis = exitAlong(0) < exitAlong(2) ? 0 : 2;
    if (exitAlong(axis) > leave) return undefined;
    cell[axis] += Math.sign(ray.along[axis]);
    if (cell[axis] < 0 || cell[axis] >= cells[axis]) return undefined;
  }
}
