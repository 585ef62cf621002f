// What the faces of a collider are made of and belong to. No two engines name a triangle alike, and Rapier does not
// at all, so a face is found from the point that was touched.
import { triangleUnder } from "./heightfield.js";
import { ZERO, add, compose, conjugate, dot, rotate, unit } from "./math.js";
import { TriangleTree } from "./triangle-tree.js";
import { areaNormal, cornersOf, distanceToTriangle } from "./triangles.js";

/** @import {Pose, Vec} from "./math.js" */
/** @import {Part} from "./body.js" */
/** @import {Entity, Faces, Material, Mesh, Scene} from "./types.js" */

/** @typedef {{entity: Entity, material: Material}} Face */
/** The triangles from `start` up to `end`. @typedef {Face & {start: number, end: number, twoSided: boolean}} Run */

/**
 * Where a floor meets a wall, the face that lies across the normal wins, even if it is this much further, in metres.
 */
const NORMAL_WEIGHT = 0.005;

/** @type {WeakMap<Mesh, TriangleTree>} */
const trees = new WeakMap();
/** @type {WeakMap<Scene, Map<number, Entity>>} */
const entityTables = new WeakMap();

/** @type {(scene: Scene, id: number) => Entity | undefined} */
function entityByID(scene, id) {
  const table = entityTables.get(scene) ?? new Map(scene.entities.map((entity) => [entity.id, entity]));
  entityTables.set(scene, table);
  return table.get(id);
}

/** Fills in what published faces leave to their collider. @type {(scene: Scene, faces: Faces[], own: Face) => Run[]} */
export function resolveRuns(scene, faces, own) {
  let end = 0;
  return faces.map(({ count, material, entity, twoSided = false }) => {
    const start = end;
    end += count;
    return {
      start, end, twoSided,
      entity: (entity && entityByID(scene, entity)) || own.entity,
      material: material === undefined ? own.material : scene.materials[material],
    };
  });
}

/** @type {(runs: Run[], triangle: number) => Run} */
export function runOf(runs, triangle) {
  let low = 0;
  let high = runs.length - 1;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (triangle < runs[middle].end) high = middle;
    else low = middle + 1;
  }
  return runs[low];
}

/** @type {(mesh: Mesh) => TriangleTree} */
export function treeOf(mesh) {
  const tree = trees.get(mesh) ?? new TriangleTree(mesh);
  trees.set(mesh, tree);
  return tree;
}

/** @type {(mesh: Mesh, scale: Vec, point: Vec, normal: Vec) => number} */
export function nearestTriangle(mesh, scale, point, normal) {
  return treeOf(mesh).nearest(point, scale, (triangle) => {
    const corners = cornersOf(mesh, triangle).map((corner) => corner.map((x, axis) => x * scale[axis]));
    const alignment = Math.abs(dot(unit(areaNormal(corners)), normal));
    return distanceToTriangle(point, corners) + NORMAL_WEIGHT * (1 - alignment);
  });
}

/** @type {(part: Part) => Pose} */
export const worldPose = (part) => compose(part.body.pose, part);

/**
 * The face of a part that is nearest to a point of its own space. The normal, of either sign, settles ties.
 * @type {(part: Part, point: Vec, normal?: Vec) => Face}
 */
export function localFaceAt(part, point, normal = ZERO) {
  const { runs, shape, heightfield, mesh } = part;
  if (!part.variesByFace) return runs[0] ?? { entity: part.body.entity, material: part.material };
  if (heightfield && shape.type === "heightfield") return runOf(runs, triangleUnder(heightfield, shape.size, point));
  return runOf(runs, nearestTriangle(/** @type {Mesh} */ (mesh), part.scale, point, normal));
}

/** The same for a point of the world. @type {(part: Part, point: Vec, normal?: Vec) => Face} */
export function faceAt(part, point, normal = ZERO) {
  if (!part.variesByFace) return localFaceAt(part, point);
  const { position, rotation } = worldPose(part);
  const toLocal = conjugate(rotation);
  return localFaceAt(part, rotate(toLocal, add(point, position, -1)), rotate(toLocal, normal));
}

/** The materials of a part's faces, each once. @type {(part: Part) => Material[]} */
export function materialsOf({ runs, material }) {
  return runs.length > 0 ? [...new Set(runs.map((run) => run.material))] : [material];
}
