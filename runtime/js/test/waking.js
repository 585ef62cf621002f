// Sleepers, and bodies too fast for a test at the end of each step.
import assert from "node:assert/strict";
import { turn } from "../math.js";
import { ball, box, conform, each, floor, row, run, weightless } from "./harness.js";
import { cube } from "./meshes.js";

const far = { position: [0, -100, 50] };
// What is under a stack of two crates, and how it goes.
const supports = {
  despawned: ["Slab", (world, slab) => world.despawn(slab)],
  despawnedMesh: ["Mesh", (world, slab) => world.despawn(slab)],
  released: ["Pooled", (world, slab) => world.pool("Pooled").release(slab)],
  teleported: ["Slab", (_, slab) => slab.root.teleport(far)],
  teleportedStatic: ["Mesh", (_, slab) => slab.root.teleport(far)],
  teleportedDynamic: ["Raft", (_, slab) => slab.root.teleport(far)],
  despawnedDynamic: ["Raft", (world, slab) => world.despawn(slab)],
  lowered: ["Slab", (_, slab) => slab.root.setVelocity([0, -3, 0])],
  whippedAway: ["Slab", (_, slab) => slab.root.moveTo(far)],
  character: ["Porter", (world, slab) => world.moveCharacter(slab.root, [0, -50, 0])],
};
const pad = box([3, 1, 3]);
conform("sleepers fall when their support goes", { project: { pools: { Pooled: 1 } }, nodes: [
  { name: "Slab", definePrefab: "Slab", body: "kinematic", collider: pad },
  { name: "Pooled", definePrefab: "Pooled", body: "static", collider: pad },
  { name: "Mesh", definePrefab: "Mesh", body: "static", mesh: cube, collider: "mesh" },
  { name: "Raft", definePrefab: "Raft", body: { type: "dynamic", freezePosition: "xyz", freezeRotation: "xyz" }, collider: pad },
  { name: "Porter", definePrefab: "Porter", body: "character", collider: pad },
  ...row(supports, () => ({ children: ["Lower", "Upper"].map((name, i) => (
    { name, t: [0, 0.25 + 0.5 * i, 0], body: "dynamic", collider: box([0.5, 0.5, 0.5]) }
  )) })),
] }, (world) => {
  const slabs = Object.values(supports).map(([prefab], i) => {
    const pose = { position: [10 * i, -0.5, 0], rotation: turn([0, 0.6, 0]) };
    return prefab === "Pooled" ? world.pool(prefab).request(pose) : world.spawn(prefab, pose);
  });
  const heightOf = (name) => world.body(`${name}/Upper`).pose.position[1];
  run(world, 3);
  each(supports, (name, [, remove], i) => {
    assert.ok(heightOf(name) > 0.7, "it fell too soon");
    remove(world, slabs[i]);
  });
  run(world, 1);
  each(supports, (name) => assert.ok(heightOf(name) < -1, `it hangs at ${heightOf(name)}`));
});

conform("a sleeper follows the far end of its rope", { nodes: [
  { name: "Hook", t: [0, 5, 0], body: "static", collider: box(), children: [
    { name: "Knot", t: [0, -5, 0], joint: { to: "Lamp", limits: [{ linearAxes: [0, 1, 2], max: 0 }] } },
  ] },
  { name: "Lamp", body: "dynamic", collider: ball() },
] }, (world) => {
  run(world, 3);
  world.body("Hook").teleport({ position: [0, 4, 0] });
  run(world, 1);
  assert.ok(world.body("Lamp").pose.position[1] < -0.9);
});

const zone = box([3, 0.8, 3], { trigger: true });
const arrivals = {
  spawned: (world, pose) => world.spawn("Blast", pose),
  requested: (world, pose) => world.pool("Blast").request(pose),
  teleported: (world, pose) => world.body("Zone").teleport(pose),
  moved: (world, pose) => world.body("Beam").moveTo(pose),
};
conform("a trigger that arrives finds a sleeper", { project: { pools: { Blast: 1 } }, nodes: [
  floor,
  { name: "Blast", definePrefab: "Blast", collider: zone },
  { name: "Zone", t: [0, 9, 0], collider: zone },
  { name: "Beam", t: [0, 19, 0], body: "kinematic", collider: zone },
  ...row(arrivals, () => ({ t: [0, 0.5, 0], body: "dynamic", collider: box() })),
] }, (world) => {
  run(world, 3);
  each(arrivals, (_, arrive, i) => arrive(world, { position: [10 * i, 0.6, 0] }));
  assert.deepEqual(run(world, 2).sort(), ["begin Beam moved", "begin Blast requested", "begin Blast spawned", "begin Zone teleported"]);
});

const shot = (name, z, more) => ({
  name, t: [0, 0, z], body: { type: "dynamic", collisionDetection: "continuous", linearVelocity: [120, 0, 0] }, collider: ball(0.1, more),
});
conform("a continuous body fires each trigger on its way, once", { project: weightless, nodes: [
  { name: "First", t: [4.6, 0, 0], r: turn([0, 0.2, 0]), collider: box([0.2, 4, 2], { trigger: true }) },
  { name: "Second", t: [5.4, 0, 0], collider: box([0.1, 4, 2], { trigger: true }) },
  { name: "Deep", t: [12, 0, 0], collider: box([5, 4, 2], { trigger: true }) },
  { name: "Wall", t: [20.5, 0, 0], collider: box([0.2, 4, 2]) },
  { name: "BehindTheWall", t: [21.3, 0, 0], collider: box([0.2, 4, 2], { trigger: true }) },
  { name: "Target", t: [5, 0, 10], collider: box([0.2, 4, 2]) },
  shot("Shot", 0),
  shot("Ray", 10, { trigger: true }),
] }, (world) => {
  const crossed = ["Deep Shot", "First Shot", "Ray Target", "Second Shot"];
  assert.deepEqual(run(world, 0.5).sort(), ["begin", "end"].flatMap((type) => crossed.map((pair) => `${type} ${pair}`)));
});
