// Walks a character: along walls, up steps and slopes, and down them again.
import { extent } from "./bounds.js";
import { RADIANS, add, conjugate, dot, length, rotate, scale, unit } from "./math.js";
import { Sweeper, TINY } from "./sweeper.js";

/** @import {Vec} from "./math.js" */
/** @import {Body} from "./body.js" */
/** @import {Bump} from "./sweeper.js" */
/** @import {Engine, EngineHit} from "./types.js" */

/** How far past an edge the ground is sampled, in metres. */
const PROBE = 0.01;
/** The steepest descent that a character follows, whatever its slopeLimit, in degrees. */
const STEEPEST_DESCENT = 75;

/** How far a character's lowest point is below its origin. @type {(sweeper: Sweeper, up: Vec) => number} */
export function soleDepth({ parts, start }, up) {
  const down = rotate(conjugate(start.rotation), scale(up, -1));
  return Math.max(...parts.map((part) => extent(part, down)));
}

/**
 * Works out a move. `footing` is where the character then stands, if it does.
 * @param {Engine} engine @param {Body} body @param {Vec} delta @param {Vec} up
 * @returns {{position: Vec, footing?: EngineHit, bumps: Bump[]}}
 */
export function walk(engine, body, delta, up) {
  const { slopeLimit, stepOffset, skinWidth } = body.motion;
  const sweeper = new Sweeper(engine, body);
  const start = sweeper.start.position;
  const down = scale(up, -1);
  const rise = dot(delta, up);
  const across = add(delta, up, -rise);

  /** @param {Vec} normal */
  const walkable = (normal) => dot(normal, up) >= Math.cos(slopeLimit * RADIANS) - TINY;
  /** @param {Vec} normal */
  const levelled = (normal) => unit(add(normal, up, -dot(normal, up)));
  /** @param {Vec} point */
  const heightOf = (point) => dot(add(point, start, -1), up);

  /** The normal of an edge says nothing of the surface behind it, so that is sampled. @param {EngineHit} [hit] */
  function supports(hit) {
    if (!hit) return false;
    if (walkable(hit.normal)) return true;
    const behind = add(hit.point, levelled(hit.normal), -PROBE);
    const ground = engine.raycast(add(behind, up, 3 * PROBE), down, 6 * PROBE, (other) => other === hit.part);
    return ground !== undefined && ground.distance > 0 && walkable(ground.normal);
  }

  /** Up, across, then down again. A steep slope counts as a wall. @param {number} step */
  function attempt(step) {
    sweeper.bumps = [];
    const top = sweeper.advance(start, scale(up, step + Math.max(rise, 0))).to;
    const lifted = Math.min(step, heightOf(top));
    const beyond = sweeper.slide(top, across, undefined, (normal) => (walkable(normal) ? normal : levelled(normal)));
    return sweeper.advance(beyond, scale(down, lifted + Math.max(-rise, 0)));
  }

  /** Whether a step ended on something that is too high or too steep to climb. @param {EngineHit} hit */
  function oversteps(hit) {
    const height = heightOf(hit.point) + soleDepth(sweeper, up) + skinWidth;
    return !supports(hit) || (height > stepOffset + PROBE && !walkable(hit.normal));
  }

  /** What is left of the fall runs down a slope that is too steep to stand on. @param {Vec} from @param {Vec} normal */
  function slip(from, normal) {
    const fall = scale(down, Math.max(0, heightOf(from) - rise));
    return sweeper.advance(from, add(fall, normal, -dot(fall, normal)));
  }

  /** Follows ground that has dropped away by no more than a step and a walkable slope. @param {Vec} from */
  function descend(from) {
    const slope = Math.tan(Math.min(slopeLimit, STEEPEST_DESCENT) * RADIANS);
    const landing = sweeper.advance(from, scale(down, stepOffset + slope * length(across) + PROBE));
    if (supports(landing.hit)) return landing;
    if (landing.hit) sweeper.bumps.pop();
    return undefined;
  }

  const mayStep = length(across) > TINY && rise <= 0 && stepOffset > 0;
  let end = attempt(mayStep ? stepOffset : 0);
  if (mayStep && end.hit && oversteps(end.hit)) end = attempt(0);
  /** @param {Vec} point */
  const progressOf = (point) => dot(add(point, start, -1), unit(across));
  // Lifted for a step, it may meet a lintel that it fits under.
  if (mayStep && progressOf(end.to) < length(across) - TINY) {
    const { bumps } = sweeper;
    const level = attempt(0);
    if (progressOf(level.to) > progressOf(end.to) + TINY) end = level;
    else sweeper.bumps = bumps;
  }
  if (end.hit && rise < 0 && !supports(end.hit)) end = slip(end.to, end.hit.normal);
  const isLosingGround = body.support !== undefined && rise <= 0 && !end.hit;
  if (isLosingGround) end = descend(end.to) ?? end;
  return { position: end.to, footing: supports(end.hit) ? end.hit : undefined, bumps: sweeper.bumps };
}
