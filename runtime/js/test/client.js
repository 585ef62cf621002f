// The scene for clients.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createWorld, engines, loadScene } from "../index.js";
import { animatedGLB, moves } from "./animated.js";
import { box, near, publishFile, range } from "./harness.js";

const tiles = range(6).map((i) => ({ name: `Tile${i}`, t: [2 * i, 0.2 * Math.min(i, 3) - 0.5, 0], collider: box([2, 1, 6]) }));
const ride = moves("Ride", [[0, [13, 0.1, 0]], [4, [13, 0.1, 0]], [6, [13, 2.1, 0]]]);
const nodes = [
  ...tiles,
  { name: "Lift", t: [13, 0.1, 0], body: "kinematic", collider: box([4, 1, 6]), channels: [ride] },
  { name: "Fence", t: [4, 0.5, 2], collider: box([8, 2, 1], { existence: "server" }) },
  { name: "Vault", t: [6, 0.5, -2], "network.existence": "server", collider: box([1, 2, 1]) },
  { name: "Curtain", t: [0, 1, -2], "network.existence": "client", collider: box([1, 2, 1]) },
  { name: "Player", t: [0, 0.05, 0], body: "character", collider: { type: "capsule", radius: 0.4, height: 1.8, center: [0, 0.9, 0] } },
];

let published;
for (const engine of engines) {
  test(`a character ends in the client's world where it does in the server's: ${engine}`, async () => {
    published ??= publishFile("level.glb", await animatedGLB(nodes), { cook: true, clientScene: true });
    const paths = [published, published.replace(".scene.", ".client-scene.")];
    const [server, client] = await Promise.all(paths.map(async (path) => createWorld(await loadScene(path), { engine })));
    assert.ok(client.body("Tile2").entity.joined);
    const [there, here] = [server, client].map((world) => {
      world.play("Ride");
      return range(400).map((frame) => {
        world.moveCharacter(world.body("Player"), [frame < 220 ? 0.06 : 0, -0.05, 0]);
        world.step();
        return world.body("Player").pose.position;
      });
    });
    near(here, there, 1e-5, "the path");
    near(here.at(-1), [13, 2.6, 0], 0.4, "its end");

    const below = (world) => [[4, 2], [6, -2], [0, -2]].map(([x, z]) => world.raycast([x, 9, z], [0, -1, 0]).entity.name);
    assert.deepEqual(below(server), ["Fence", "Vault", "Tile0"]);
    assert.deepEqual(below(client), ["Tile2", "Tile3", "Curtain"]);
    server.dispose();
    client.dispose();
  });
}
