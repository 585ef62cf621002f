// Distances and sweeps between small convex shapes, for what no engine knows of: hitboxes, and single triangles.
import { ZERO, add, dot, length, rotate, scale, unit } from "./math.js";

/** @import {Pose, Vec} from "./math.js" */
/** @import {Primitive} from "./types.js" */

/** All that is within a radius of the hull of some points. @typedef {{points: Vec[], radius: number}} Convex */
/** A point of one hull less a point of the other, and the latter. @typedef {{offset: Vec, onB: Vec}} Difference */

/** A gap that counts as none, in metres. */
const TOUCHING = 1e-7;
/** Both searches converge in a few rounds. This only stops rounding from keeping them going. */
const MOST_ROUNDS = 64;

/** @type {(shape: Primitive, pose: Pose) => Convex} */
export function convexOf(shape, { position, rotation }) {
  /** @param {Vec} point */
  const place = (point) => add(position, rotate(rotation, point));
  if (shape.type === "sphere") return { points: [position], radius: shape.radius };
  if (shape.type === "capsule") {
    const half = Math.max(0, shape.height / 2 - shape.radius);
    return { points: [place([0, -half, 0]), place([0, half, 0])], radius: shape.radius };
  }
  const corners = Array.from({ length: 8 }, (_, i) => shape.size.map((x, axis) => x * (((i >> axis) & 1) - 0.5)));
  return { points: corners.map(place), radius: 0 };
}

/** @type {(a: Convex, b: Convex) => boolean} */
export const overlaps = (a, b) => length(closest(a.points, b.points).offset) <= a.radius + b.radius + TOUCHING;

/** The point itself, if it is inside. @type {(convex: Convex, point: Vec) => Vec} */
export function nearestPoint({ points, radius }, point) {
  const { offset, onB } = closest([point], points);
  return length(offset) <= radius ? point : add(onB, unit(offset), radius);
}

/**
 * Where a shape that moves first touches another, by conservative advancement (Mirtich, 1996).
 * @param {Convex} moving @param {Convex} still @param {Vec} direction of length 1 @param {number} reach
 * @returns {{distance: number, point: Vec, normal: Vec} | undefined}
 */
export function sweepConvex(moving, still, direction, reach) {
  let distance = 0;
  let normal = scale(direction, -1);
  for (let round = 0; round < MOST_ROUNDS && distance <= reach; round++) {
    const { offset, onB } = closest(moving.points.map((point) => add(point, direction, distance)), still.points);
    const gap = length(offset) - moving.radius - still.radius;
    // Two boxes that touch have no offset, and keep the normal of the round before.
    if (length(offset) > TOUCHING) normal = unit(offset);
    if (gap <= TOUCHING) return { distance, point: add(onB, normal, still.radius), normal };
    const closing = -dot(normal, direction);
    if (closing <= 0) return undefined;
    distance += gap / closing;
  }
  return undefined;
}

/** @type {(points: Vec[], direction: Vec) => Vec} */
const farthest = (points, direction) => points.reduce((a, b) => (dot(b, direction) > dot(a, direction) ? b : a));

/**
 * The shortest difference between two hulls (Gilbert, Johnson and Keerthi, 1988).
 * @type {(a: Vec[], b: Vec[]) => Difference}
 */
function closest(a, b) {
  let best = { offset: add(a[0], b[0], -1), onB: b[0] };
  let simplex = [best];
  for (let round = 0; round < MOST_ROUNDS && simplex.length < 4; round++) {
    const onB = farthest(b, best.offset);
    const corner = { offset: add(farthest(a, scale(best.offset, -1)), onB, -1), onB };
    const before = best;
    for (const face of subsets(simplex).map((others) => [corner, ...others])) {
      const nearest = nearestWithin(face);
      if (!nearest || length(nearest.offset) >= length(best.offset) * (1 - 1e-14)) continue;
      best = nearest;
      simplex = face;
    }
    if (best === before) break;
  }
  return best;
}

/** @template T @param {T[]} items @returns {T[][]} */
function subsets(items) {
  return Array.from({ length: 2 ** items.length }, (_, bits) => items.filter((_, i) => (bits >> i) & 1));
}

/**
 * The origin's projection onto a corner, an edge, a triangle or a tetrahedron, if it falls inside.
 * @type {(face: Difference[]) => Difference | undefined}
 */
function nearestWithin(face) {
  const [first, ...others] = face;
  const edges = others.map(({ offset }) => add(offset, first.offset, -1));
  // The normal equations, by Gauss-Jordan elimination.
  const rows = edges.map((edge) => [...edges.map((other) => dot(edge, other)), -dot(edge, first.offset)]);
  for (const i of rows.keys()) {
    const pivot = rows[i][i];
    if (!(pivot > 1e-14 * dot(edges[i], edges[i]))) return undefined;
    rows[i] = rows[i].map((x) => x / pivot);
    for (const j of rows.keys()) {
      if (j !== i) rows[j] = rows[j].map((x, k) => x - rows[j][i] * rows[i][k]);
    }
  }
  const shares = rows.map((row) => row[edges.length]);
  const weights = [shares.reduce((rest, share) => rest - share, 1), ...shares];
  if (weights.some((weight) => weight < 0)) return undefined;
  /** @param {keyof Difference} key */
  const blend = (key) => face.reduce((sum, corner, i) => add(sum, corner[key], weights[i]), ZERO);
  return { offset: blend("offset"), onB: blend("onB") };
}
