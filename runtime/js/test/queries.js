// Sweeps and overlaps.
import assert from "node:assert/strict";
import { convexOf, overlaps, sweepConvex } from "../convex.js";
import { worldPose } from "../faces.js";
import { add, dot, turn, unit } from "../math.js";
import { probeOf } from "../probe.js";
import { ball, box, conform, each, near, random, range } from "./harness.js";
import { cube, grid } from "./meshes.js";
import { addMaterial, entityOf, flatField, meshCollider } from "./shaping.js";

const [UP, DOWN] = [[0, 1, 0], [0, -1, 0]];
const names = (found) => found.map(({ entity }) => entity.name);
/** Each reaches 0.5 m below its middle. */
const probes = {
  sphere: (position) => ({ position, radius: 0.5 }),
  capsule: (at) => ({ from: add(at, [0.1, 0.3, 0]), to: add(at, [-0.1, -0.3, 0]), radius: 0.2 }),
  box: (position) => ({ position, size: [1, 0.4, 0.6], rotation: turn([0, 0, Math.PI / 2]) }),
};

const solids = {
  project: { groups: ["World", "Props"], filters: { default: { group: ["World"] }, props: { group: ["Props"] } } },
  nodes: [
    { name: "Slab", t: [0, -0.5, 0], collider: box([4, 1, 4]) },
    { name: "Zone", t: [0, 2, 0], collider: box([4, 1, 4], { trigger: true }) },
    { name: "Ghost", t: [0, 4, 0], collider: box([4, 1, 4], { query: false }) },
    { name: "Crate", t: [10, 0, 0], r: turn([0.3, 0.5, 0.2]), body: "dynamic", collider: box([1, 2, 3], { filter: "props" }) },
    { name: "Ball", t: [20, 0, 0], body: "kinematic", collider: ball(1) },
    { name: "Pill", t: [30, 0, 0], r: turn([1, 0, 0.4]), collider: { type: "capsule", radius: 0.6, height: 3 } },
  ],
};

conform("a sweep stops at a solid, and an overlap finds it", solids, (world) => each(probes, (_, at) => {
  const hit = world.sweep(at([0, 9, 0]), [0, -3, 0]);
  assert.deepEqual([hit.entity.name, hit.material.name], ["Slab", "default"]);
  near([hit.distance, hit.point[1], hit.normal], [8.5, 0, UP], 0.001);
  assert.equal(world.sweep(at([0, 9, 0]), DOWN, { distance: 8.4 }), undefined);
  assert.equal(world.sweep(at([0, 9, 0]), DOWN, { triggers: true }).entity.name, "Zone");
  assert.equal(world.sweep(at([0, 9, 0]), DOWN, { groups: ["Props"] }), undefined);
  assert.equal(world.sweep(at([0, 9, 0]), DOWN, { ignore: world.body("Slab") }), undefined);
  for (const direction of [UP, DOWN]) {
    for (const y of [0.4, -0.5]) {
      const inside = world.sweep(at([0, y, 0]), direction);
      near([inside.distance, inside.point, dot(inside.normal, direction)], [0, [0, y, 0], -1], 1e-12, "a start inside");
    }
  }
  assert.deepEqual(names(world.overlap(at([0, 0.49, 0]))), ["Slab"]);
  assert.deepEqual(names(world.overlap(at([0, 0.51, 0]))), []);
  assert.deepEqual(names(world.overlap(at([0, 3, 0]))), []);
  assert.deepEqual(names(world.overlap(at([0, 2.9, 0]), { triggers: true })), ["Zone"]);
  assert.deepEqual(names(world.overlap(at([10, 0, 0]), { groups: ["Props"] })), ["Crate"]);
  assert.deepEqual(names(world.overlap(at([10, 0, 0]), { groups: ["World"] })), []);
}));

// The top of each is at a height of 0.
const others = {
  plane: { collider: "plane" },
  hull: { t: [0, -1, 0], s: [2, 2, 2], mesh: cube, collider: "convex" },
  cylinder: { t: [0, -1, 0], collider: { type: "cylinder", radius: 2, height: 2 } },
};
for (const [kind, node] of Object.entries(others)) {
  conform(`sweeps and overlaps meet a ${kind}`, { nodes: [{ name: "Solid", ...node }] }, (world) => {
    for (const moment of ["before a step", "after one"]) {
      each(probes, (_, at) => {
        near(world.sweep(at([0.1, 5, 0.2]), DOWN).distance, 4.5, 0.002, moment);
        assert.equal(world.sweep(at([0.1, -0.7, 0.2]), UP).distance, 0, moment);
        const counts = [0.51, 0.49, -1].map((y) => world.overlap(at([0.1, y, 0.2])).length);
        assert.deepEqual(counts, [0, 1, 1], moment);
      });
      world.step();
    }
  });
}

conform("queries see a body where it was just put", solids, (world) => {
  world.step();
  world.body("Ball").teleport({ position: [20, 0, 50] });
  assert.deepEqual(names(world.overlap(probes.sphere([20, 0, 0]))), []);
  assert.deepEqual(names(world.overlap(probes.sphere([20, 0, 50]))), ["Ball"]);
  near(world.sweep(probes.sphere([20, 0, 0]), [0, 0, 1]).distance, 48.5, 0.001);
});

conform("the engine and the hitboxes' arithmetic agree on random sweeps and overlaps", solids, (world, engine) => {
  const next = random(7);
  const spread = (size) => range(3).map(() => (next() - 0.5) * size);
  // Jolt rounds a box's edges by 5 mm.
  const tolerance = { physx: 0.001, rapier: 0.003, jolt: 0.008 }[engine];
  let hits = 0;
  for (const i of range(270)) {
    const [part] = world.body(["Crate", "Ball", "Pill"][i % 3]).parts;
    const still = convexOf(part.shape, worldPose(part));
    const centre = part.body.pose.position;
    const shape = Object.values(probes)[Math.floor(i / 3) % 3](add(centre, spread(6)));
    const probe = probeOf(shape);
    const moving = convexOf(probe.shape, probe);
    assert.equal(world.overlap(shape).length, Number(overlaps(moving, still)), `overlap ${i}`);
    const direction = unit(add(add(centre, spread(2)), probe.position, -1));
    const want = sweepConvex(moving, still, direction, 4);
    if (!want || dot(want.normal, direction) > -0.5) continue;
    near(world.sweep(shape, direction, { distance: 4.1 }).distance, want.distance, tolerance, `sweep ${i}`);
    hits++;
  }
  assert.ok(hits > 150, `only ${hits} hits`);
});

const floors = {
  mesh: (scene, faceAt) => meshCollider(scene, grid(10, 10, 2), (x, _, z) => faceAt(x, z)),
  heightfield: (scene, faceAt) => flatField(scene, 20, 20, 2, faceAt),
};
for (const [kind, makeFloor] of Object.entries(floors)) {
  for (const backFaceQueries of [false, true]) {
    conform(`sweeps and overlaps name the faces of a ${kind}, with backFaceQueries ${backFaceQueries}`, {
      project: { rooms: { Main: { backFaceQueries } } },
      nodes: [{ name: "Ground", collider: box() }, { name: "Bog", t: [0, 9, 0], collider: box([20, 1, 20]) }],
      edit(scene) {
        const bog = { material: addMaterial(scene, "mud", 0.5), entity: entityOf(scene, "Bog").id };
        entityOf(scene, "Ground").colliders = [makeFloor(scene, (x) => (x > 0 ? bog : {}))];
      },
    }, (world, engine) => each(probes, (_, at) => {
      const face = ({ entity, material }) => `${entity.name} ${material.name}`;
      const hit = world.sweep(at([3.3, 5, 1]), DOWN);
      near([hit.distance, hit.normal], [4.5, UP], 0.001);
      assert.equal(face(hit), "Bog mud");
      assert.equal(face(world.sweep(at([-3, 5, 1]), DOWN)), "Ground default");
      assert.equal(world.sweep(at([3, 0.2, 1]), DOWN).distance, 0);
      for (const y of [0.1, -0.1]) {
        assert.deepEqual(world.overlap(at([0, y, 1])).map(face).sort(), ["Bog mud", "Ground default"]);
        assert.deepEqual(world.overlap(at([0.6, y, 1])).map(face), ["Bog mud"]);
      }
      assert.deepEqual(world.overlap(at([0, 0.6, 1])), []);
      const hitsBacks = backFaceQueries || (engine === "rapier" && kind === "mesh");
      near(world.sweep(at([3.3, -5, 1]), UP).distance, hitsBacks ? 4.5 : 13, 0.001, "from below");
    }));
  }
}

conform("a bad query is an error", solids, (world) => {
  const sphere = probes.sphere([0, 5, 0]);
  for (const direction of [[0, 0, 0], [NaN, 1, 0], [0, Infinity, 0], [1], undefined]) {
    assert.throws(() => world.sweep(sphere, direction), /direction/);
  }
  for (const distance of [0, -1, NaN, Infinity]) assert.throws(() => world.sweep(sphere, DOWN, { distance }), /distance/);
  const shapes = [
    undefined, {}, { position: [NaN, 0, 0], radius: 1 }, { position: [1e300, 0, 0], radius: 1 }, { from: UP, radius: 1 },
    ...[0, -1, NaN, 1e300].map((radius) => ({ position: UP, radius })), { position: UP, size: [1, 0, 1] },
    { position: UP, size: [1, 1, 1], rotation: [0, 0, 0, 0] },
  ];
  for (const shape of shapes) {
    assert.throws(() => world.sweep(shape, DOWN), /must|a shape is/);
    assert.throws(() => world.overlap(shape), /must|a shape is/);
  }
  for (const size of [1e-200, 1e200]) near(world.sweep(sphere, [0, -size, 0]).distance, 4.5, 0.001);
  assert.equal(world.sweep(sphere, UP, { distance: 1e300 }), undefined);
  near(world.sweep({ from: [0, 5, 0], to: [0, 5, 0], radius: 0.5 }, DOWN).distance, 4.5, 0.001);
});
