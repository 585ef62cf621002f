// Prints the median seconds that Rapier takes to build the world of each of two published scenes.
import { createWorld, loadScene } from "../../runtime/js/index.js";

const ROUNDS = 5;
const scenes = await Promise.all(process.argv.slice(2).map((path) => loadScene(path)));
/** @type {number[][]} */
const seconds = scenes.map(() => []);
for (let round = 0; round <= ROUNDS; round++) {
  for (const [i, scene] of scenes.entries()) {
    const start = performance.now();
    const world = await createWorld(scene, { engine: "rapier" });
    if (round > 0) seconds[i].push((performance.now() - start) / 1000); // the first round starts the engine
    world.dispose();
  }
}
console.log(seconds.map((list) => list.sort((a, b) => a - b)[Math.floor(ROUNDS / 2)]).join(" "));
