// The keyboard and the mouse, with the keys that the level's project file binds.
import { Euler, MathUtils, Vector3 } from "three";

/** @import {Scene} from "../../../runtime/js/index.js" */

const RADIANS_PER_PIXEL = 0.002;
const TURN_SPEED = 2; // radians a second
const UP = new Vector3(0, 1, 0);

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Scene["inputs"]} inputs
 */
export function startControls(canvas, inputs = []) {
  const look = new Euler(0, 0, 0, "YXZ");
  /** @type {Set<string>} */
  const held = new Set();
  /** Those that went down since the last frame, even if they are up again. @type {Set<string>} */
  const pressed = new Set();
  const press = (/** @type {string} */ key) => [held, pressed].forEach((keys) => keys.add(key));

  addEventListener("keydown", ({ code }) => press(code.replace(/^Key/, "")));
  addEventListener("keyup", ({ code }) => held.delete(code.replace(/^Key/, "")));
  addEventListener("blur", () => held.clear());
  canvas.addEventListener("mousedown", ({ button }) => {
    if (document.pointerLockElement) pressed.add(`Mouse${button}`);
    else canvas.requestPointerLock();
  });
  canvas.addEventListener("mousemove", ({ movementX, movementY }) => {
    if (!document.pointerLockElement) return;
    look.y -= movementX * RADIANS_PER_PIXEL;
    look.x = MathUtils.clamp(look.x - movementY * RADIANS_PER_PIXEL, -1.5, 1.5);
  });

  const { Move, Turn, Jump, Fire } = Object.fromEntries(inputs.map((input) => [input.name, input]));
  /** @type {(set: Set<string>, keys?: string[]) => boolean} */
  const hasAny = (set, keys = []) => keys.some((key) => set.has(key));
  /** @type {(positive?: string[], negative?: string[]) => number} */
  const axis = (positive, negative) => Number(hasAny(held, positive)) - Number(hasAny(held, negative));

  return {
    look,

    /** What the player asks for in a frame. @param {number} seconds */
    read(seconds) {
      look.y -= axis(Turn.positive, Turn.negative) * TURN_SPEED * seconds;
      const { x, z } = new Vector3(axis(Move.right, Move.left), 0, axis(Move.down, Move.up)).applyAxisAngle(UP, look.y);
      const aim = hasAny(pressed, Fire.keys) ? new Vector3(0, 0, -1).applyEuler(look).toArray() : undefined;
      const jump = hasAny(pressed, Jump.keys);
      pressed.clear();
      return { walk: [x, z], jump, aim };
    },
  };
}
