// Prints the median seconds of a step, in one engine, for each of two published scenes.
import { createWorld, engines, loadScene } from "../../runtime/js/index.js";

const ROUNDS = 5;
/** Long enough for bodies to land on each other, and too short for most to fall asleep. */
const STEPS = 120;

const engine = engines.find((name) => name === process.argv[2]);
if (!engine) throw new Error(`the engine must be one of ${engines.join(", ")}`);
const scenes = await Promise.all(process.argv.slice(3).map((path) => loadScene(path)));
/** @type {number[][]} */
const seconds = scenes.map(() => []);
for (let round = 0; round <= ROUNDS; round++) {
  for (const [i, scene] of scenes.entries()) {
    const world = await createWorld(scene, { engine });
    const start = performance.now();
    for (let step = 0; step < STEPS; step++) world.step();
    if (round > 0) seconds[i].push((performance.now() - start) / 1000 / STEPS); // the first round warms the engine
    world.dispose();
  }
}
console.log(seconds.map((list) => list.sort((a, b) => a - b)[Math.floor(ROUNDS / 2)]).join(" "));
