import assert from "node:assert/strict";
import { add, rotate, turn } from "../math.js";
import { ball, box, conform, each, floor, near, random, range, run } from "./harness.js";
import { cube, grid, stretched } from "./meshes.js";
import { addMaterial, entityOf, flatField, meshCollider } from "./shaping.js";

const DOWN = [0, -1, 0];
const heading = turn([0, 0.5, 0]);
/** Every level here is turned, so that nothing lies along an axis. */
const turned = (v) => rotate(heading, v);
const frictionless = { materials: { default: { staticFriction: 0, dynamicFriction: 0 } } };
const loose = (name, at, collider, more) => ({ name, t: turned(at), r: heading, body: "dynamic", collider, ...more });
const ground = { name: "Ground", r: heading, collider: box() };

/** A level floor of 40 by 12 m in each form. faceAt(x, z) describes its triangles. */
const floors = {
  mesh: (scene, faceAt) => meshCollider(scene, grid(20, 6, 2), (x, _, z) => faceAt(x, z)),
  "two-sided mesh": (scene, faceAt) => meshCollider(scene, grid(20, 6, 2), (x, _, z) => ({ ...faceAt(x, z), twoSided: true })),
  heightfield: (scene, faceAt) => flatField(scene, 40, 12, 2, faceAt),
};

for (const [kind, makeFloor] of Object.entries(floors)) {
  conform(`each face of a ${kind} has its friction and its restitution`, {
    project: frictionless,
    nodes: [
      ground,
      loose("Sled", [-6, 0.1, -4], box([0.4, 0.2, 0.4])),
      loose("OnIce", [-7, 1, 3], ball(0.25)),
      loose("OnMud", [7, 1, 3], ball(0.25)),
      loose("OnFirstTriangle", [-15.5, 1, 3.5], ball(0.25)),
      loose("OnSecondTriangle", [-14.5, 1, 2.5], ball(0.25)),
    ],
    edit(scene) {
      const mud = addMaterial(scene, "mud", 0.5);
      const rubber = addMaterial(scene, "rubber", 0, 0.8);
      const materialAt = (x, z) => {
        const isOneTriangle = Math.hypot(x + 15.33, z - 3.33) < 0.1;
        if (isOneTriangle) return rubber;
        return x > 0 ? mud : undefined;
      };
      entityOf(scene, "Ground").colliders = [makeFloor(scene, (x, z) => ({ material: materialAt(x, z) }))];
    },
  }, (world) => {
    const rebounds = { OnIce: 0, OnMud: 0, OnFirstTriangle: 4, OnSecondTriangle: 0 };
    for (const name of Object.keys(rebounds)) world.body(name).setVelocity([0, -3.2, 0]);
    const fastest = {};
    run(world, 0.5, () => {
      for (const name of Object.keys(rebounds)) fastest[name] = Math.max(fastest[name] ?? 0, world.body(name).velocity.linear[1]);
    });
    each(rebounds, (name, want) => near(fastest[name], want, 0.35, "the rebound"));

    const sled = world.body("Sled");
    sled.setVelocity(turned([7, 0, 0]));
    run(world, 3, () => near(sled.pose.position[1], 0.1, 0.01, "the height"));
    // It slides freely to the mud, and then v^2 / (2 mu g) further.
    near(sled.pose.position, turned([49 / 9.81, 0.1, -4]), 0.3, "the sled");
    const names = [[-7, 0], [7, 0], [-15.5, 3.95], [-14.05, 2.5]].map(([x, z]) => world.raycast(turned([x, 0.05, z]), DOWN).material.name);
    assert.deepEqual(names, ["default", "mud", "rubber", "default"]);
  });
}

const tileAt = (x) => `Tile${Math.floor((x + 20) / 8)}`;
const movers = { Ball: ball(0.25), Crate: box([0.5, 0.5, 0.5]), Hull: "convex" };

for (const kind of ["mesh", "two-sided mesh"]) {
  conform(`joined scenery, as a ${kind}, has no seams and keeps its names`, {
    project: { ...frictionless, groups: ["All"], filters: { told: { group: ["All"], collide: ["All"], notify: ["All"] } } },
    nodes: [
      ...range(5).map((i) => ({ name: `Tile${i}`, r: heading, collider: box() })),
      ...Object.entries(movers).map(([name, collider], i) => (
        loose(name, [-18, 0.25, 2.3 * i - 3], collider, { filter: "told", mesh: stretched(cube, [0.5, 0.5, 0.5]) })
      )),
      { name: "Walker", t: turned([9, 1, 5]), body: "character", collider: { type: "capsule", radius: 0.3, height: 1.8 } },
    ],
    edit(scene) {
      const glass = addMaterial(scene, "glass", 0);
      scene.materials[glass].frictionCombine = "minimum";
      const faceAt = (x) => ({ entity: entityOf(scene, tileAt(x)).id, material: x > 4 ? glass : undefined });
      for (const i of range(5)) Object.assign(entityOf(scene, `Tile${i}`), { joined: true, colliders: [] });
      entityOf(scene, "Tile1").colliders = [floors[kind](scene, faceAt)];
    },
  }, (world) => {
    const next = random(11);
    for (const x of range(200).map(() => 39.9 * (next() - 0.5))) {
      const hit = world.raycast(turned([x, 0.2, 5.5 + 0.4 * next()]), DOWN, { ignore: world.body("Walker") });
      assert.deepEqual([hit.entity.name, hit.material.name], [tileAt(x), x > 4 ? "glass" : "default"]);
    }

    const events = range(20).flatMap(() => world.step());
    for (const name of Object.keys(movers)) world.body(name).setVelocity(turned([8, 0, 0]));
    for (let frame = 0; frame < 270; frame++) {
      events.push(...world.step());
      each(movers, (name) => near(world.body(name).pose.position[1], 0.25, 0.01, "the height"));
    }
    each(movers, (name, _, i) => {
      near(world.body(name).pose.position, turned([18, 0.25, 2.3 * i - 3]), 0.3, "the position");
      const told = (type) => events.filter((e) => e.type === type && e.ownEntity.name === name).map((e) => `${e.entity.name} ${e.material.name}`);
      const crossed = ["Tile0 default", "Tile1 default", "Tile2 default", "Tile3 glass", "Tile4 glass"];
      assert.deepEqual(told("begin"), crossed);
      assert.deepEqual(told("end"), crossed.slice(0, -1));
    });

    const { ground: under, material } = world.moveCharacter(world.body("Walker"), [0, -0.1, 0]);
    assert.equal(under, world.body("Tile3"));
    assert.equal(material.name, "glass");
    for (const tile of [world.body("Tile0"), world.body("Tile1")]) {
      assert.throws(() => tile.teleport({ position: [0, 9, 0] }), /Tile.* is joined .* cook: false/);
      assert.throws(() => tile.moveTo({ position: [0, 9, 0] }), /cook: false/);
      assert.throws(() => world.despawn(tile), /cook: false/);
    }
  });
}

const upright = turn([Math.PI / 2, 0, 0]);
const sides = { Front: 1, Back: -1 };
conform("a two-sided sheet blocks from both sides", {
  nodes: [floor, { ...ground, name: "Fence" }, ...Object.entries(sides).flatMap(([side, sign]) => [
    loose(`${side}Ball`, [sign, 0.25, 2 * sign], ball(0.25)),
    loose(`${side}Hull`, [3 * sign, 0.5, 1.2 * sign], "convex", { mesh: cube }),
    { name: `${side}Walker`, t: turned([5 * sign, 1, 2 * sign]), body: "character", collider: { type: "capsule", radius: 0.3, height: 1.8 } },
  ])],
  edit(scene) {
    entityOf(scene, "Fence").colliders = [{ ...meshCollider(scene, grid(8, 4, 2), () => ({ twoSided: true })), rotation: upright }];
  },
}, (world) => {
  each(sides, (side, sign) => {
    const hit = world.raycast(turned([0.3, 2.4, 2 * sign]), turned([0, 0, -sign]));
    near([hit.distance, ...hit.normal], [2, ...turned([0, 0, sign])], 1e-3, "the ray");
    for (const name of ["Ball", "Hull"]) world.body(side + name).setVelocity(turned([0, 0, -5 * sign]));
  });
  run(world, 1.5, () => each(sides, (side, sign) => world.moveCharacter(world.body(`${side}Walker`), turned([0, -0.02, -0.05 * sign]))));
  const normal = turned([0, 0, 1]);
  each(sides, (side, sign) => {
    for (const [name, radius] of Object.entries({ Ball: 0.25, Hull: 0.5, Walker: 0.38 })) {
      const [x, , z] = add(world.body(side + name).pose.position, normal, -sign * radius);
      near(x * normal[0] + z * normal[2], 0, 0.15, `the gap of the ${name}`);
    }
  });
  assert.deepEqual(world.warnings, []);
});

conform("a floor that joins a wall names each", {
  project: { groups: ["All"], filters: { told: { group: ["All"], collide: ["All"], notify: ["All"] } } },
  nodes: [
    { name: "Floor", collider: box(), filter: "told" },
    { name: "Wall", collider: box() },
    { name: "Crate", t: [1, 0.5, 0.3], body: { type: "dynamic", linearVelocity: [-3.2, 0, 0] }, collider: box() },
  ],
  edit(scene) {
    const vertices = [[0, 0, -3], [0, 0, 3], [4, 0, 3], [4, 0, -3], [0, 3, -3], [0, 3, 3]];
    const corner = { vertices, triangles: [[0, 1, 2], [0, 2, 3], [0, 4, 5], [0, 5, 1]] };
    const wall = entityOf(scene, "Wall");
    const [own] = entityOf(scene, "Floor").colliders;
    wall.colliders = [];
    Object.assign(own, meshCollider(scene, corner, (_, y) => (y > 0 ? { entity: wall.id } : {})));
  },
}, (world) => {
  const events = range(60).flatMap(() => world.step()).filter((e) => e.type === "begin");
  assert.deepEqual(events.map((e) => `${e.ownEntity.name} ${e.entity.name}`), ["Floor Crate", "Wall Crate"]);
  assert.equal(world.raycast([3, 0.001, 2], [-1, 0, 0]).entity.name, "Wall");
  assert.equal(world.raycast([0.001, 2, 2], DOWN).entity.name, "Floor");
});
