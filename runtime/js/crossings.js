// Finds the triggers that a continuous body passed within one step. Jolt and PhysX sweep it against solids only.
import { reports } from "./contact.js";
import { add, compose, length, unit } from "./math.js";
import { isSweepable } from "./part.js";

/** @import {Pose} from "./math.js" */
/** @import {Body, Part} from "./body.js" */
/** @import {Bump} from "./sweeper.js" */
/** @import {Engine} from "./types.js" */

/** A shorter move, in metres, is left to the engine's test of where the body ends up. */
const SHORTEST_MOVE = 0.01;

/** @type {(engine: Engine, body: Body, from: Pose) => Bump[]} */
export function crossings(engine, body, from) {
  const travel = add(body.pose.position, from.position, -1);
  if (length(travel) < SHORTEST_MOVE) return [];
  /** @type {Bump[]} */
  const found = [];
  for (const part of body.parts.filter(isSweepable)) {
    const seen = new Set();
    /** @param {Part} other */
    const accept = (other) => (part.trigger || other.trigger) && !seen.has(other) && reports(part, other);
    const next = () => engine.sweep(part, compose(from, part), unit(travel), length(travel), accept);
    for (let hit = next(); hit; hit = next()) {
      seen.add(hit.part);
      const startedInside = hit.distance <= 0;
      if (!startedInside) found.push({ part, hit });
    }
  }
  return found;
}
