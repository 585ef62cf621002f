// Scenes at the edge of what Jolt holds.
import assert from "node:assert/strict";
import { test } from "node:test";
import initJolt from "jolt-physics";
import { explainingAborts } from "../engines/jolt-capacity.js";
import { createWorld } from "../index.js";
import { box, load, near, range, run } from "./harness.js";
import { grid } from "./meshes.js";
import { entityOf, meshCollider } from "./shaping.js";

const DOWN = [0, -1, 0];
const slab = { name: "Terrain", t: [0, -0.5, 0], collider: box([900, 1, 900]) };

async function inJolt(level, check) {
  const world = await createWorld(await load(level), { engine: "jolt" });
  try {
    check(world);
  } finally {
    world.dispose();
  }
}

/** Copies the entity Crate to each position. */
const copyingCrate = (positions) => (scene) => {
  const crate = entityOf(scene, "Crate");
  const lastID = scene.entities.at(-1).id;
  positions.forEach((position, i) => scene.entities.push({ ...crate, id: lastID + 1 + i, position }));
};
const crate = { name: "Crate", t: [-9, 0.5, 0], id: 2, body: "dynamic", collider: box() };

test("Jolt holds more contacts than its default", () => inJolt({
  nodes: [{ ...slab, id: 1 }, crate],
  edit: copyingCrate(range(11000).map((i) => [2 * (i % 100), 0.5, 2 * Math.floor(i / 100)])),
}, (world) => {
  run(world, 0.1);
  assert.equal([...world.bodies.values()].filter((body) => body.type === "dynamic" && body.pose.position[1] < 0.49).length, 0);
  assert.deepEqual(world.warnings, []);
}));

test("Jolt warns when its contacts are full", () => inJolt({
  nodes: [{ ...slab, id: 1 }, crate],
  edit: copyingCrate(range(170).map((i) => [i / 1000, 0.5, 0])),
}, (world) => {
  world.step();
  assert.match(world.warnings.join(), /Jolt has room for \d+ contacts/);
}));

test("Jolt holds a mesh that is built in chunks, beside thousands of colliders", () => inJolt({
  nodes: [{ ...slab, t: [0, 0, 0], collider: box() }, { ...crate, t: [-20, 0.5, 0.3] }],
  project: { materials: { default: { staticFriction: 0, dynamicFriction: 0 } } },
  edit(scene) {
    const terrain = entityOf(scene, "Terrain");
    const rocks = range(5000).map((i) => ({ ...terrain.colliders[0], name: `Rock${i}`, position: [2 * (i % 50), 3, 2 * Math.floor(i / 50)] }));
    terrain.colliders = [meshCollider(scene, grid(240, 220, 1)), ...rocks];
  },
}, (world) => {
  assert.equal(world.raycast([98, 9, 198], DOWN).part.collider.name, "Rock4999");
  assert.equal(world.raycast([-99, 9, -99], DOWN).part.shape.type, "mesh");
  world.body("Crate").setVelocity([8, 0, 0]);
  run(world, 4, () => near(world.body("Crate").pose.position[1], 0.5, 0.01, "the height"));
  world.body("Terrain").teleport({ position: [0, -1, 0] });
  near([[98, 9, 198], [0, 9, 0], [-99, 9, -99]].map((origin) => world.raycast(origin, DOWN).distance), [6.5, 6.5, 10], 1e-3);
}));

test("a shape that Jolt has no memory for is an error that names it, and later worlds work", async () => {
  const scene = await load({ nodes: [slab] });
  const vast = {
    ...scene,
    shapes: [{ type: "heightfield", size: [8000, 10, 8000] }],
    heightfields: [{ columns: 8193, rows: 8193, samples: new Uint16Array(8193 ** 2) }],
  };
  await assert.rejects(createWorld(vast, { engine: "jolt" }), /^Error: Terrain: .* memory .* heightfield of 8193 by 8193/);
  const dense = {
    ...scene,
    shapes: [{ type: "mesh", mesh: 0 }],
    meshes: [{ vertices: new Float32Array(9), indices: new Uint32Array(3e7) }],
  };
  await assert.rejects(createWorld(dense, { engine: "jolt" }), /^Error: Terrain: .* memory .* mesh of 10000000 triangles/);
  await inJolt({ nodes: [slab] }, (world) => near(world.raycast([0, 1, 0], DOWN).distance, 1, 1e-3));
});

test("an allocation that no estimate foresaw is the same error, and not an abort", async () => {
  const J = await initJolt({ printErr: () => {} });
  const exhaust = () => new J.ArrayFloat().resize(2 ** 26);
  assert.throws(() => explainingAborts("Rock", "its mesh", exhaust), /^Error: Rock: .* memory has no room for its mesh/);
});
