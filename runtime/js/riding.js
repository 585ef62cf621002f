// Moves a character with the bodies that carry and push it. To an engine both are kinematic, and never collide.
import { boundsOf, within } from "./bounds.js";
import { soleDepth } from "./character.js";
import { add, conjugate, dot, length, rotate, scale } from "./math.js";
import { Sweeper, TINY } from "./sweeper.js";

/** @import {Pose, Vec} from "./math.js" */
/** @import {Body} from "./body.js" */
/** @import {Bump} from "./sweeper.js" */
/** @import {Engine} from "./types.js" */

/** A body's motion during one step. @typedef {{from: Pose, to: Pose}} Move */

/** How far a move takes a point that is fixed to the body. @type {(move: Move, point: Vec) => Vec} */
function displacement({ from, to }, point) {
  const local = rotate(conjugate(from.rotation), add(point, from.position, -1));
  return add(add(to.position, rotate(to.rotation, local)), point, -1);
}

/**
 * Whether a body follows another as its kinematic child, at any depth.
 * @type {(body: Body, ancestor: Body) => boolean}
 */
export function isMountedOn({ mount }, ancestor) {
  return mount !== undefined && (mount.parent === ancestor || isMountedOn(mount.parent, ancestor));
}

/**
 * Where a character is once the bodies around it have made their moves. What stands still stops it.
 * @param {Engine} engine @param {Body} character @param {Map<Body, Move>} moves @param {Vec} up
 * @returns {{position: Vec, bumps: Bump[]}}
 */
export function ride(engine, character, moves, up) {
  const sweeper = new Sweeper(engine, character);
  const start = sweeper.start.position;
  let position = start;
  if (sweeper.parts.length === 0) return { position, bumps: [] };

  const carrier = character.support && moves.get(character.support);
  if (carrier) {
    const sole = add(start, up, -soleDepth(sweeper, up));
    position = sweeper.slide(start, displacement(carrier, sole), (other) => !moves.has(other.body));
  }

  const bounds = boundsOf(character, sweeper.start, character.motion.skinWidth);
  for (const [mover, move] of moves) {
    if (mover.type !== "kinematic" || mover.parts.length === 0) continue;
    // Seen from the mover, it is the character that moves: from where it would be if it were fixed to the mover.
    const attached = add(start, displacement(move, start));
    const relative = add(position, attached, -1);
    const reach = length(relative) + length(add(position, start, -1));
    const mayPush = length(relative) > TINY && within(bounds, boundsOf(mover, move.to), reach);
    if (!mayPush || isMountedOn(mover, character)) continue;
    const pushed = sweeper.slide(attached, relative, (other) => other.body === mover);
    const push = add(pushed, position, -1);
    if (length(push) > TINY) position = sweeper.slide(position, push, (other) => other.body !== mover);
  }
  return { position, bumps: sweeper.bumps };
}

/**
 * Where a character is once it has climbed onto ground that a clip has made jump up by no more than a step.
 * @param {Engine} engine @param {Body} character @param {Vec} up
 * @returns {Vec}
 */
export function regainFooting(engine, character, up) {
  const { support, motion: { stepOffset } } = character;
  const sweeper = new Sweeper(engine, character);
  const start = sweeper.start.position;
  const top = sweeper.advance(start, scale(up, stepOffset), (other) => other.body !== support).to;
  const landing = sweeper.advance(top, add(start, top, -1), (other) => other.body === support).to;
  const isClear = length(add(top, landing, -1)) > TINY;
  return isClear && dot(add(landing, start, -1), up) > TINY ? landing : start;
}
