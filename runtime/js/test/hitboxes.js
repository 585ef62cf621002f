// Rays at hitboxes.
import assert from "node:assert/strict";
import { add, dot, rotate, turn, unit } from "../math.js";
import { turns } from "./animated.js";
import { ball, box, conform, floor, near, random, range, run } from "./harness.js";

const NORTH = [0, 0, -1];
const bow = turns("Bow", [[0, turn([0, 0, 0])], [1, turn([0, 0, -Math.PI / 2])]]);
const capsule = { type: "capsule", radius: 0.5, height: 2, center: [0, 1, 0] };

/** At rest the middle of its head is 1.7 m up. A bow takes that to 0.7 m along X, at a height of 1 m. */
const guard = (name, more) => ({ name, hitboxes: true, ...more, children: [
  { name: "Legs", limb: [0.2, 0.9, 0.2], hitbox: { type: "box", group: "limb" }, children: [
    { name: "Spine", t: [0, 1, 0], limb: [0.2, 0.4, 0.2], hitbox: "capsule", channels: [bow], children: [
      { name: "Head", t: [0, 0.6, 0], limb: [0.2, 0.2, 0.2],
        hitbox: { type: "sphere", radius: 0.1, name: "Skull", group: "vital", material: "bone", filter: "heads" } },
    ] },
  ] },
  { name: "Skin", skin: true },
] });

const level = {
  project: {
    groups: ["World", "Heads", "Walkers"],
    filters: { heads: { group: ["Heads"] }, walkers: { group: ["Walkers"] }, default: { group: ["World"] } },
    materials: { bone: {} },
    pools: { Recruit: 1 },
  },
  animated: [
    floor,
    guard("Guard", { body: "character", collider: { ...capsule, filter: "walkers" } }),
    guard("Statue", { t: [10, 0, 0] }),
    guard("Knight", { t: [20, 0, 0], body: "kinematic", collider: box([1, 0.5, 0.1], { center: [0, 1.7, 0.5] }) }),
    { name: "Rider", t: [30, 0, 0], body: "character", collider: capsule, children: [guard("Model", { body: "kinematic" })] },
    guard("Recruit", { definePrefab: "Recruit", body: "character", collider: capsule }),
    { name: "Wall", t: [0, 1, -3], collider: box([4, 4, 1]) },
    { name: "Ball", t: [10, 2.5, 0], body: "dynamic", collider: ball(0.2) },
  ],
};
const shot = (world, x, y, options) => world.raycast([x, y, 5], NORTH, options);

conform("a ray names the hitbox, through the entity's capsule", level, (world) => {
  const body = world.body("Guard");
  const hit = shot(world, 0, 1.7);
  assert.deepEqual([hit.bone, hit.hitbox.name, hit.hitbox.group, hit.material.name], ["Head", "Skull", "vital", "bone"]);
  assert.ok(hit.entity === body.entity && hit.part.body === body);
  near([hit.distance, hit.point, hit.normal], [4.9, [0, 1.7, 0.1], [0, 0, 1]], 0.005);
  assert.equal(shot(world, 0, 0.4).hitbox.group, "limb");
  assert.equal(shot(world, 0.35, 0.6).entity.name, "Wall", "a ray through the capsule alone misses");
  assert.equal(world.raycast([0, 1.7, -9], [0, 0, 1]).entity.name, "Wall");
  assert.equal(world.raycast([0, 1.7, 0], NORTH).distance, 0);

  assert.equal(shot(world, 30, 1.7).bone, "Head", "the capsule of a parent");
  const shield = shot(world, 20, 1.7);
  assert.deepEqual([shield.entity.name, shield.bone], ["Knight", undefined], "a collider beside the hitboxes");
});

conform("hitboxes obey a ray's options", level, (world) => {
  const what = (hit) => hit?.bone ?? hit?.entity.name;
  assert.equal(what(shot(world, 0, 1.7, { groups: ["Heads"] })), "Head");
  assert.equal(what(shot(world, 0, 0.4, { groups: ["Heads"] })), undefined);
  assert.equal(what(shot(world, 0, 1.7, { groups: ["World"] })), "Wall");
  assert.equal(what(shot(world, 0, 1.7, { groups: ["Walkers"] })), "Guard");
  assert.equal(what(shot(world, 0, 1.7, { hitboxes: false })), "Guard");
  assert.equal(what(shot(world, 0, 1.7, { distance: 4.8 })), undefined);
  assert.equal(what(shot(world, 0, 1.7, { ignore: world.body("Guard") })), "Wall");
  assert.equal(what(shot(world, 30, 1.7, { ignore: world.body("Rider") })), undefined);
});

conform("hitboxes follow their entity and its clip, and push nothing", level, (world) => {
  const body = world.body("Guard");
  const bowing = world.play("Bow", { on: body });
  const events = run(world, 1.5);
  assert.equal(shot(world, 0.7, 1).bone, "Head");
  assert.equal(shot(world, 0, 1.7).bone, undefined);
  assert.equal(shot(world, 10, 1.7).bone, "Head", "another entity with that skeleton");
  near(world.body("Ball").pose.position, [10, 0.2, 0], 0.02, "the ball that fell through the statue");
  assert.deepEqual(events.filter((event) => event.includes("Statue")), []);

  body.teleport({ position: [50, 0, 0], rotation: turn([0, Math.PI, 0]) });
  assert.equal(shot(world, 49.3, 1).bone, "Head");
  bowing.seek(0);
  assert.equal(shot(world, 50, 1.7).bone, "Head");
  world.play("Bow", { time: 1 });
  assert.deepEqual([49.3, 10.7, 30.7].map((x) => shot(world, x, 1).bone), ["Head", "Head", "Head"]);
});

conform("the hitboxes of an instance come and go with it", level, (world) => {
  const pool = world.pool("Recruit");
  const recruit = pool.request({ position: [60, 0, 0] });
  const spawned = world.spawn("Recruit", { position: [70, 0, 0] });
  world.play("Bow", { on: recruit, time: 1 });
  assert.equal(shot(world, 60.7, 1).part.body, recruit.root);
  assert.equal(shot(world, 70, 1.7).part.body, spawned.root);
  pool.release(recruit);
  world.despawn(spawned);
  assert.deepEqual([shot(world, 60.7, 1), shot(world, 70, 1.7)], [undefined, undefined]);
  assert.throws(() => world.hitboxes(recruit.root), /released or removed/);
  pool.request({ position: [60, 0, 0] });
  assert.equal(shot(world, 60, 1.7).bone, "Head");
});

const shapes = [box([0.4, 1, 0.7]), ball(0.5), { type: "capsule", radius: 0.3, height: 1.5 }];
const tilt = { position: [0.1, 0.2, 0], rotation: turn([0.5, 1, -0.7]) };
conform("a ray meets a hitbox where the engine meets a collider of its shape", {
  nodes: shapes.map((collider, i) => ({ name: `Shape${i}`, t: add(tilt.position, [0, 0, 5 * i]), r: tilt.rotation, collider })),
  edit(scene) {
    const hitboxes = shapes.map((shape, bone) => ({ bone, ...shape, ...tilt }));
    scene.skeletons = [{ pivots: shapes.map((_, i) => ({ position: [0, 0, 5 * i] })), hitboxes }];
    scene.entities.push({ id: 2 ** 31 - 1, name: "Twin", path: "Twin", position: [20, 0, 0], skeleton: 0 });
  },
}, (world) => {
  const next = random(5);
  const around = (size) => range(3).map(() => size * (2 * next() - 1));
  let hits = 0;
  for (const n of range(900)) {
    const centre = add(tilt.position, [0, 0, 5 * (n % 3)]);
    // Some run along the shape's own axis.
    const direction = n % 10 === 0 ? rotate(tilt.rotation, [0, 1, 0]) : unit(around(1));
    const origin = add(add(centre, around(0.5)), direction, -2);
    const [want, got] = [0, 20].map((x) => world.raycast(add(origin, [x, 0, 0]), direction, { distance: 3 }));
    const grazes = [want, got].some((hit) => hit && dot(hit.normal, direction) > -0.1);
    if (grazes) continue;
    assert.equal(got === undefined, want === undefined, `ray ${n}`);
    if (!want) continue;
    hits++;
    near(got.distance, want.distance, 0.001, `the distance of ray ${n}`);
    near(got.normal, want.normal, 0.02, `the normal of ray ${n}`);
  }
  assert.ok(hits > 300 && hits < 800, `${hits} rays hit`);
});

conform("sweeps and overlaps meet hitboxes as rays do", level, (world) => {
  const body = world.body("Guard");
  const bullet = (x, y) => ({ position: [x, y, 5], radius: 0.05 });
  const hit = world.sweep(bullet(0, 1.7), NORTH);
  assert.deepEqual([hit.bone, hit.hitbox.name, hit.material.name, hit.entity], ["Head", "Skull", "bone", body.entity]);
  near([hit.distance, hit.point, hit.normal], [4.85, [0, 1.7, 0.1], [0, 0, 1]], 0.005);
  assert.equal(world.sweep(bullet(0.14, 0.4), NORTH).bone, "Legs", "where a ray would miss");
  assert.equal(world.sweep(bullet(0.35, 0.6), NORTH).entity.name, "Wall");
  assert.equal(world.sweep(bullet(0.35, 0.6), NORTH, { hitboxes: false }).entity.name, "Guard");
  assert.equal(world.sweep(bullet(0, 1.7), NORTH, { ignore: body }).entity.name, "Wall");
  assert.equal(world.sweep(bullet(0, 1.7), NORTH, { distance: 4.8 }), undefined);
  assert.equal(world.sweep({ position: [0, 1.7, 0], radius: 0.01 }, NORTH).distance, 0);

  const pole = { from: [0, 0.5, 0], to: [0, 1.7, 0], radius: 0.02 };
  const found = (options) => world.overlap(pole, options).map((each) => each.bone ?? each.entity.name).sort();
  assert.deepEqual(found(), ["Head", "Legs", "Spine"]);
  assert.deepEqual(found({ groups: ["Heads"] }), ["Head"]);
  assert.deepEqual(found({ hitboxes: false }), ["Guard"]);
  assert.deepEqual(found({ ignore: body }), []);
  world.play("Bow", { on: body, time: 1 });
  assert.deepEqual(world.overlap({ position: [0.7, 1, 0], radius: 0.01 }).map((each) => each.bone), ["Head"]);
});
