export { loadScene } from "./scene.js";
export { createWorld, engines, World } from "./world.js";
export { Body } from "./body.js";
export { Instance, Pool } from "./pool.js";
export { Playback } from "./playback.js";
export { Route } from "./route.js";

/** @typedef {import("./math.js").Vec} Vec */
/** @typedef {import("./math.js").Quat} Quat */
/** @typedef {import("./math.js").Pose} Pose */
/** @typedef {import("./types.js").Scene} Scene */
/** @typedef {import("./types.js").Room} Room */
/** @typedef {import("./types.js").Entity} Entity */
/** @typedef {import("./types.js").Material} Material */
/** @typedef {import("./types.js").Prefab} Prefab */
/** @typedef {import("./types.js").Hit} Hit */
/** @typedef {import("./types.js").Overlap} Overlap */
/** @typedef {import("./body.js").Part} Part */
/** @typedef {import("./events.js").ContactEvent} ContactEvent */
/** @typedef {import("./playback.js").PlayOptions} PlayOptions */
/** @typedef {import("./probe.js").QueryShape} QueryShape */
/** @typedef {import("./queries.js").QueryOptions} QueryOptions */
/** @typedef {import("./queries.js").CastOptions} CastOptions */
/** @typedef {import("./motor.js").MotorTarget} MotorTarget */
