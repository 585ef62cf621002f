// A decomposed house keeps its door, its window and its floor, as hulls and as boxes.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { add, rotate, scale, turn } from "../math.js";
import { box, conform, near, root, run } from "./harness.js";

// It is 10 by 8 m with walls of 20 cm. Its floor is at Y = 0, its door at Z = 4 and its window at X = 5.
const house = JSON.parse(execFileSync("go", ["run", "./internal/testkit/solids/house"], { cwd: root }).toString());

const SKIN = 0.08;
const RADIUS = 0.3;
const STANDING = 0.9 + SKIN;
const SPEED = 3;
const person = {
  body: { type: "character" },
  collider: { type: "capsule", radius: RADIUS, height: 1.8 },
};

/** Walks for some seconds, under gravity. Returns each position in the house's own space, and the last ground. */
function walk(world, name, angle, seconds) {
  const velocity = rotate(turn([0, angle, 0]), [0, 0, -SPEED]);
  const track = [];
  let [fall, ground] = [0, undefined];
  run(world, seconds, () => {
    fall += 9.81 / 60;
    const moved = world.moveCharacter(world.body(name), scale(add(velocity, [0, -fall, 0]), 1 / 60));
    if (moved.grounded) fall = 0;
    ground = moved.ground;
    track.push(rotate(turn([0, -angle, 0]), moved.position));
  });
  return { track, ground };
}

for (const primitives of [false, true]) {
  // The turn is in the vertices, so that the decomposition cannot rely on the axes.
  for (const angle of [0, 0.6]) {
    const rotation = turn([0, angle, 0]);
    const at = (point) => rotate(rotation, point);
    const walker = (name, x) => ({ name, t: at([x, STANDING, 6]), ...person });
    const mesh = { ...house, vertices: house.vertices.map(at) };
    const nodes = [
      { name: "House", mesh, collider: { type: "decompose", primitives } },
      { name: "Yard", t: at([0, -0.5, 6]), r: rotation, collider: box([10, 1, 4]) },
      walker("Guest", 0),
      walker("Stranger", 2.5),
    ];

    conform(`a house of ${primitives ? "boxes" : "hulls"}, turned by ${angle}`, { nodes }, (world) => {
      const types = new Set(world.body("House").parts.map((part) => part.shape.type));
      assert.deepEqual([...types], [primitives ? "box" : "convex"]);

      const guest = walk(world, "Guest", angle, 2.5);
      near(guest.track.at(-1), [0, STANDING, 6 - 2.5 * SPEED], 0.1, "the one at the door");
      for (const [, y, z] of guest.track) near(y, STANDING, 0.015, `its height at Z = ${z.toFixed(2)}`);
      assert.equal(guest.ground?.entity.name, "House");

      const stranger = walk(world, "Stranger", angle, 2);
      near(stranger.track.at(-1)[2], 4 + RADIUS + SKIN, 0.03, "the one at the wall");

      const look = (y, z) => world.raycast(at([8, y, z]), at([-1, 0, 0]))?.distance;
      for (const [y, z] of [[1.5, 0], [1.02, 0.58], [1.98, -0.58]]) near(look(y, z), 12.8, 0.002, "the far wall");
      for (const [y, z] of [[0.98, 0], [2.02, 0], [1.5, 0.62]]) near(look(y, z), 3, 0.002, "the window's frame");
      for (const [x, z] of [[0, 3.9], [-4, -3], [4, 2]]) {
        near(world.raycast(at([x, 1, z]), [0, -1, 0])?.distance, 1, 0.001, "the floor");
      }
    });
  }
}
