export { loadScene } from "./scene.js";
export { createWorld, engines, World } from "./world.js";
export { Body } from "./body.js";
export { Instance, Pool } from "./pool.js";
export { Playback } from "./playback.js";
export { Route } from "./route.js";
