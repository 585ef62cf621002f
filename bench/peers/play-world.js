// Times building a scene in each engine, and walking the crowd on the standard input in Rapier. See bench/world.go.
import { json } from "node:stream/consumers";
import { createWorld, engines, loadScene } from "../../runtime/js/index.js";

const ROUNDS = 3; // the first also starts the engine
const scene = await loadScene(process.argv[2]);
const crowd = /** @type {{starts: number[][], strides: number[][][]}} */ (await json(process.stdin));

/** @type {{build: Record<string, number>, frame: number, metres: number}} */
const result = { build: {}, frame: Infinity, metres: 0 };
for (const engine of engines) {
  for (let round = 0; round < ROUNDS; round++) {
    const start = performance.now();
    const world = await createWorld(scene, { engine });
    result.build[engine] = Math.min(result.build[engine] ?? Infinity, (performance.now() - start) / 1000);
    if (engine === "rapier") walk(world);
    world.dispose();
  }
}
console.log(JSON.stringify(result));

/** Only the moves are timed, since a step also runs Rapier's solver. @param {Awaited<ReturnType<createWorld>>} world */
function walk(world) {
  const bodies = crowd.starts.map((position) => world.spawn("Walker", { position }).root);
  const places = [...crowd.starts];
  let milliseconds = 0;
  result.metres = 0;
  for (const strides of crowd.strides) {
    world.step();
    const start = performance.now();
    const moved = bodies.map((body, i) => world.moveCharacter(body, strides[i]).position);
    milliseconds += performance.now() - start;
    moved.forEach((position, i) => {
      result.metres += Math.hypot(...position.map((x, axis) => x - places[i][axis]));
      places[i] = position;
    });
  }
  result.frame = Math.min(result.frame, milliseconds / 1000 / crowd.strides.length);
}
