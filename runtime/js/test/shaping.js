// Gives the entities of a loaded scene exact meshes, heightfields and faces, whatever cooking would choose.
import { range } from "./harness.js";

export const entityOf = (scene, name) => scene.entities.find((entity) => entity.name === name);
export const materialOf = (scene, name) => scene.materials.findIndex((material) => material.name === name);

/** Adds a material to the scene, and gives its index. */
export function addMaterial(scene, name, friction, restitution = 0) {
  const material = { ...scene.materials[0], name, staticFriction: friction, dynamicFriction: friction, restitution };
  return scene.materials.push({ ...material, frictionCombine: "maximum", restitutionCombine: "maximum" }) - 1;
}

/** Runs of faces, from what each triangle is. */
export function runsOf(triangles, faceOf) {
  const runs = [];
  let last;
  for (const triangle of range(triangles)) {
    const face = faceOf(triangle);
    const key = JSON.stringify(face);
    if (key === last) runs.at(-1).count++;
    else runs.push({ count: 1, ...face });
    last = key;
  }
  return runs;
}

/** A collider of a mesh. faceAt(x, y, z) describes the triangle with that centre. */
export function meshCollider(scene, { vertices, triangles }, faceAt) {
  const centreOf = (triangle) => [0, 1, 2].map((axis) => triangles[triangle].reduce((sum, i) => sum + vertices[i][axis] / 3, 0));
  const faces = faceAt && runsOf(triangles.length, (triangle) => faceAt(...centreOf(triangle)));
  const mesh = scene.meshes.push({ vertices: new Float32Array(vertices.flat()), indices: new Uint32Array(triangles.flat()), faces }) - 1;
  return { shape: scene.shapes.push({ type: "mesh", mesh }) - 1 };
}

/** A collider of a heightfield. sampleAt(i, j) gives a sample, and faceAt(x, z) describes the triangle with that centre. */
export function heightfieldCollider(scene, { columns, rows, size, sampleAt = () => 0, faceAt }) {
  const samples = new Uint16Array(columns * rows).map((_, at) => sampleAt(at % columns, Math.floor(at / columns)));
  const faces = faceAt && runsOf(2 * (columns - 1) * (rows - 1), (triangle) => {
    const cell = Math.floor(triangle / 2);
    const i = (cell % (columns - 1)) + (triangle % 2 ? 2 / 3 : 1 / 3);
    const j = Math.floor(cell / (columns - 1)) + (triangle % 2 ? 1 / 3 : 2 / 3);
    return faceAt((i / (columns - 1) - 0.5) * size[0], (j / (rows - 1) - 0.5) * size[2]);
  });
  const heightfield = scene.heightfields.push({ columns, rows, samples, faces }) - 1;
  return { shape: scene.shapes.push({ type: "heightfield", size, heightfield }) - 1 };
}

/** A heightfield that is level with its entity's origin, with cells of a given side. */
export function flatField(scene, width, depth, cell, faceAt) {
  const field = { columns: width / cell + 1, rows: depth / cell + 1, size: [width, 2, depth], faceAt };
  return { ...heightfieldCollider(scene, field), position: [0, 1, 0] };
}
