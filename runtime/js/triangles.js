// Reads and rearranges the triangles of a mesh.
import { add, cross, dot, length, unit } from "./math.js";

/** @import {Vec} from "./math.js" */
/** @import {Mesh} from "./types.js" */

/** @type {(mesh: Mesh, triangle: number) => Vec[]} */
export function cornersOf({ vertices, indices }, triangle) {
  return [0, 1, 2].map((corner) => {
    const at = 3 * indices[3 * triangle + corner];
    return [vertices[at], vertices[at + 1], vertices[at + 2]];
  });
}

/** A triangle's normal, as long as twice its area. @type {(corners: Vec[]) => Vec} */
export const areaNormal = ([a, b, c]) => cross(add(b, a, -1), add(c, a, -1));

/** @type {(point: Vec, corners: Vec[]) => number} */
export function distanceToTriangle(point, corners) {
  const normal = areaNormal(corners);
  let isAbove = length(normal) > 0;
  let toEdges = Infinity;
  corners.forEach((corner, i) => {
    const edge = add(corners[(i + 1) % 3], corner, -1);
    const offset = add(point, corner, -1);
    const along = Math.min(Math.max(dot(offset, edge) / (dot(edge, edge) || 1), 0), 1);
    toEdges = Math.min(toEdges, length(add(offset, edge, -along)));
    if (dot(cross(edge, offset), normal) < 0) isAbove = false;
  });
  return isAbove ? Math.abs(dot(add(point, corners[0], -1), unit(normal))) : toEdges;
}

/**
 * Some of a mesh's triangles, with only the vertices that they use.
 * @type {(mesh: Mesh, triangles: ArrayLike<number>) => Mesh}
 */
export function subMesh(mesh, triangles) {
  const renumbered = new Int32Array(mesh.vertices.length / 3).fill(-1);
  const vertices = new Float32Array(Math.min(mesh.vertices.length, 9 * triangles.length));
  const indices = new Uint32Array(3 * triangles.length);
  let count = 0;
  for (let i = 0; i < indices.length; i++) {
    const vertex = mesh.indices[3 * triangles[Math.floor(i / 3)] + (i % 3)];
    if (renumbered[vertex] < 0) {
      for (let axis = 0; axis < 3; axis++) vertices[3 * count + axis] = mesh.vertices[3 * vertex + axis];
      renumbered[vertex] = count++;
    }
    indices[i] = renumbered[vertex];
  }
  return { vertices: vertices.subarray(0, 3 * count), indices };
}

/** The same triangles, facing the other way. @type {(mesh: Mesh) => Mesh} */
export function reversed({ vertices, indices }) {
  return { vertices, indices: indices.map((_, i) => indices[i + 2 - 2 * (i % 3)]) };
}

/**
 * A mesh followed by the backs of its two-sided triangles, for engines whose triangles have one side. The backs
 * have vertices of their own: an edge of four triangles counts as a sharp one, on which bodies catch.
 * @type {(mesh: Mesh) => Mesh}
 */
export function withBacks(mesh) {
  const { faces = [] } = mesh;
  /** @type {number[]} */
  const twoSided = [];
  let triangle = 0;
  for (const run of faces) {
    for (let i = 0; run.twoSided && i < run.count; i++) twoSided.push(triangle + i);
    triangle += run.count;
  }
  if (twoSided.length === 0) return mesh;

  const backs = reversed(subMesh(mesh, twoSided));
  const vertices = new Float32Array(mesh.vertices.length + backs.vertices.length);
  vertices.set(mesh.vertices);
  vertices.set(backs.vertices, mesh.vertices.length);
  const indices = new Uint32Array(mesh.indices.length + backs.indices.length);
  indices.set(mesh.indices);
  indices.set(backs.indices.map((index) => index + mesh.vertices.length / 3), mesh.indices.length);
  return { vertices, indices, faces: [...faces, ...faces.filter((run) => run.twoSided)] };
}
