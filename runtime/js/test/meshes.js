// Source meshes, and measures of them that owe nothing to the publisher.
import { add, cross, dot, rotate } from "../math.js";

/** Turns a profile of [radius, y] about Y. */
export function lathe(sides, profile) {
  const vertices = profile.flatMap(([r, y]) => Array.from({ length: sides }, (_, i) => [r * Math.sin((2 * Math.PI * i) / sides), y, r * Math.cos((2 * Math.PI * i) / sides)]));
  const triangles = [];
  for (let row = 0; row < profile.length - 1; row++) {
    for (let i = 0; i < sides; i++) {
      const [a, b] = [row * sides + i, row * sides + ((i + 1) % sides)];
      if (profile[row][0]) triangles.push([a, b, b + sides]);
      if (profile[row + 1][0]) triangles.push([a, b + sides, a + sides]);
    }
  }
  return { vertices, triangles };
}

const mapped = (mesh, f) => ({ ...mesh, vertices: mesh.vertices.map(f) });
export const stretched = (mesh, s) => mapped(mesh, (v) => v.map((x, i) => x * s[i]));
export const cube = mapped(lathe(4, [[0, -0.5], [1, -0.5], [1, 0.5], [0, 0.5]]), ([x, y, z]) => [(x + z) / 2, y, (z - x) / 2]);
export const globe = lathe(48, Array.from({ length: 25 }, (_, i) => [i % 24 && Math.sin((Math.PI * i) / 24) / 2, -Math.cos((Math.PI * i) / 24) / 2]));
export const cup = lathe(16, [[0, -0.5], [0.5, -0.5], [0.5, 0.5], [0.4, 0.5], [0.4, -0.4], [0, -0.4]]);
/** Convex, and unlike its mirror image. */
export const shard = mapped(lathe(5, [[0, -0.3], [0.6, -0.3], [0.3, 0.5], [0, 0.5]]), ([x, y, z]) => [x + 0.4 * y + 0.2, y, z + 0.3 * x]);

/** Square cells about the origin, facing +Y. The triangles go along Z first, so those with a lesser X come first. */
export function grid(columns, rows, cell, height = () => 0) {
  const vertices = [];
  const triangles = [];
  for (let i = 0; i <= columns; i++) {
    for (let j = 0; j <= rows; j++) {
      const x = (i - columns / 2) * cell;
      const z = (j - rows / 2) * cell;
      const at = vertices.push([x, height(x, z), z]) - 1;
      if (i < columns && j < rows) triangles.push([at, at + 1, at + rows + 2], [at, at + rows + 2, at + rows + 1]);
    }
  }
  return { vertices, triangles };
}

/** The mesh of a node, or of its first child, in world space. */
export function worldMesh({ t = [0, 0, 0], r = [0, 0, 0, 1], s = [1, 1, 1], mesh, children }) {
  return mapped(stretched(mesh ?? worldMesh(children[0]), s), (v) => add(t, rotate(r, v)));
}

export function volume({ vertices: v, triangles }) {
  const from = (i) => add(v[i], v[0], -1);
  return Math.abs(triangles.reduce((sum, [a, b, c]) => sum + dot(from(a), cross(from(b), from(c))), 0)) / 6;
}

/** The distance along a ray to the first triangle, or Infinity. */
export function trace({ vertices: v, triangles }, origin, direction) {
  return Math.min(...triangles.map((corners) => {
    const p = corners.map((i) => add(v[i], origin, -1));
    const sides = p.map((a, i) => dot(cross(a, p[(i + 1) % 3]), direction));
    if (!sides.every((x) => x > 0) && !sides.every((x) => x < 0)) return Infinity;
    const normal = cross(add(p[1], p[0], -1), add(p[2], p[0], -1));
    return dot(normal, p[0]) / dot(normal, direction);
  }));
}
