// Plays the outpost's own animations in every engine: a player rides the lift, and rays find the bowing guard's head.
// usage: node play-outpost.js outpost.scene.json
import assert from "node:assert/strict";
import { createWorld, engines, loadScene } from "../index.js";

// As the level is built in Blender, in glTF's axes.
const LIFT = { x: 0, z: 10, lowestDeck: 0.2, highestDeck: 4.1 };
const GUARD = { x: 5, z: 8, waist: 1.1, waistToHead: 0.575, bow: 1 };
/** From the player's origin to the ground. */
const STANDING = 0.9 + 0.08;

const scene = await loadScene(process.argv[2]);
// The level has no player.
const shape = scene.shapes.push({ type: "capsule", radius: 0.3, height: 1.8 }) - 1;
const body = { type: "character", slopeLimit: 45, stepOffset: 0.3, skinWidth: 0.08 };
const entities = [{ id: 1, name: "Player", path: "Player", body, colliders: [{ shape }] }];
scene.prefabs.push({ id: 1, name: "Player", entities });

/** Gives the highest that the player's feet get. */
function rideLift(world) {
  const lift = world.body("Lift");
  const player = world.spawn("Player", { position: [LIFT.x + 0.5, LIFT.lowestDeck + STANDING, LIFT.z] }).root;
  const ride = world.play("LiftRide");
  let highest = 0;
  while (ride.playing) {
    assert.ok(world.moveCharacter(player, [0, -0.01, 0]).ground === lift, `the player is off the lift at ${ride.time} s`);
    world.step();
    highest = Math.max(highest, player.pose.position[1] - STANDING);
  }
  assert.ok(Math.abs(highest - LIFT.highestDeck) < 0.01, `the player rose to ${highest} m`);
  assert.ok(Math.abs(player.pose.position[1] - STANDING - LIFT.lowestDeck) < 0.01, "the player did not come down");
  return highest;
}

/** Aims from the side at where the head is when the spine is bent by an angle, and gives the bone. */
function shootHead(world, angle) {
  const y = GUARD.waist + GUARD.waistToHead * Math.cos(angle);
  const z = GUARD.z + GUARD.waistToHead * Math.sin(angle);
  const hit = world.raycast([GUARD.x + 2, y, z], [-1, 0, 0], { distance: 4 });
  if (hit) assert.equal(hit.entity.path, "Guard");
  return hit?.bone;
}

for (const engine of engines) {
  const world = await createWorld(scene, { engine });
  const highest = rideLift(world);

  assert.deepEqual([shootHead(world, 0), shootHead(world, GUARD.bow)], ["Head", undefined], `${engine}: upright`);
  const bow = world.play("Bow");
  while (bow.playing) world.step();
  assert.deepEqual([shootHead(world, 0), shootHead(world, GUARD.bow)], [undefined, "Head"], `${engine}: bowing`);

  console.log(`the outpost in ${engine}: a player rides the lift to ${highest.toFixed(2)} m, and a ray finds the bowing guard's Head`);
  world.dispose();
}
