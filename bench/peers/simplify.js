// Simplifies meshes with meshoptimizer. The first line of standard input is a mesh. Each later one is a request, which
// is answered with a line that has the triangles and the mean seconds of its repeats.
import { createInterface } from "node:readline";
import { MeshoptSimplifier } from "meshoptimizer";

await MeshoptSimplifier.ready;
let positions;
let indices;
for await (const line of createInterface({ input: process.stdin })) {
  if (!positions || !indices) {
    /** @type {{vertices: number[][], triangles: number[][]}} */
    const mesh = JSON.parse(line);
    positions = new Float32Array(mesh.vertices.flat());
    indices = new Uint32Array(mesh.triangles.flat());
    continue;
  }
  /** @type {{error: number, repeats: number}} */
  const { error, repeats } = JSON.parse(line);
  /** @type {Uint32Array} */
  let kept = indices;
  const start = performance.now();
  for (let i = 0; i < repeats; i++) {
    [kept] = MeshoptSimplifier.simplify(indices, positions, 3, 0, error, ["ErrorAbsolute"]);
  }
  const seconds = (performance.now() - start) / 1000 / repeats;
  console.log(JSON.stringify({ indices: [...kept], seconds }));
}
