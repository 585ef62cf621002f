// Decomposes the mesh on standard input with V-HACD 4, at its defaults but for 16 parts,
// and prints the seconds that it took and the parts, as JSON.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";

// Its WebAssembly loader was written for CommonJS.
const require = createRequire(import.meta.url);
Object.assign(globalThis, { require, __dirname: dirname(require.resolve("vhacd-js/lib/vhacd.js")) });
const { ConvexMeshDecomposition } = await import("vhacd-js/lib/vhacd.js");

/** @type {{vertices: number[][], triangles: number[][]}} */
const mesh = JSON.parse(readFileSync(0, "utf8"));
const vhacd = await ConvexMeshDecomposition.create();
const start = performance.now();
const parts = vhacd.computeConvexHulls({ positions: new Float64Array(mesh.vertices.flat()), indices: new Uint32Array(mesh.triangles.flat()) }, { maxHulls: 16 });
const seconds = (performance.now() - start) / 1000;

/** @param {ArrayLike<number>} numbers */
const triples = (numbers) => Array.from({ length: numbers.length / 3 }, (_, i) => [numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]]);
console.log(JSON.stringify({ seconds, parts: parts.map((part) => ({ vertices: triples(part.positions), triangles: triples(part.indices) })) }));
