// Moves the player at once, in a world of the client's own, and corrects it when the server answers.
import { createWorld, loadScene } from "../../../runtime/js/index.js";

/** @import {Input, PlayerState} from "./messages.js" */

// As in ../player.go.
const WALK_SPEED = 5;
const JUMP_SPEED = 5;

export async function startPrediction() {
  const scene = await loadScene("level/arena.client-scene.json");
  const world = await createWorld(scene, { engine: "rapier", room: "Match" });
  world.setGravity([0, 0, 0]); // the server has no solver, so props stay where they are
  const [spawn] = scene.playerSpawns;
  const avatar = world.spawn(spawn.prefab, spawn).root;
  const ride = world.play("Ride", { loop: true });
  const frame = 1 / world.room.frameRate;

  let rise = 0;
  let isGrounded = false;
  /** The server's time at which it should play the last input. */
  let time = 0;
  /** What each input led to, until the server has played it. @type {{sequence: number, time: number, position: number[]}[]} */
  let guesses = [];

  return {
    world,
    avatar,
    frame,

    /** @param {Input} input */
    play({ sequence, walk, jump }) {
      if (isGrounded) rise = jump ? JUMP_SPEED : 0;
      rise += world.room.gravity[1] * frame;
      const stride = (WALK_SPEED * frame) / Math.max(1, Math.hypot(...walk));
      isGrounded = world.moveCharacter(avatar, [walk[0] * stride, rise * frame, walk[1] * stride]).grounded;
      world.step();
      time += frame;
      guesses.push({ sequence, time, position: avatar.pose.position });
    },

    /**
     * Shifts the player and the lift's clock by what the guess for an input was wrong by, and returns that in metres.
     * @param {PlayerState} truth
     * @param {number} serverTime
     */
    correct(truth, serverTime) {
      const guess = guesses.find(({ sequence }) => sequence === truth.sequence);
      if (!guess) return undefined;
      const error = truth.position.map((x, axis) => x - guess.position[axis]);
      const lateness = serverTime - guess.time;
      const shifted = (/** @type {number[]} */ position) => position.map((x, axis) => x + error[axis]);

      guesses = guesses
        .filter(({ sequence }) => sequence > truth.sequence)
        .map((later) => ({ ...later, time: later.time + lateness, position: shifted(later.position) }));
      time += lateness;
      if (Math.abs(lateness) > frame / 2) ride.seek(time % ride.duration);
      avatar.teleport({ ...avatar.pose, position: shifted(avatar.pose.position) });
      return Math.hypot(...error);
    },
  };
}
