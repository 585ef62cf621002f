import assert from "node:assert/strict";
import { turn } from "../math.js";
import { ball, box, conform, each, floor, near, row, run, weightless } from "./harness.js";
import { cube } from "./meshes.js";

const thrown = { linearVelocity: [1, 0, 2], angularVelocity: [1, 2, 3] };
// Settings, then the linear and angular velocity after a second.
const flights = {
  free: [{ body: thrown }, [1, -9.81, 2], [1, 2, 3]],
  light: [{ body: { gravityFactor: 0.25 } }, [0, -2.45, 0], [0, 0, 0]],
  damped: [{ body: { ...thrown, gravityFactor: 0, linearDamping: 1, angularDamping: 1 } }, [0.368, 0, 0.736], [0.368, 0.736, 1.104]],
  frozen: [{ body: { ...thrown, freezePosition: "xy", freezeRotation: "z" } }, [0, 0, 2], [1, 2, 0]],
  pinned: [{ body: { ...thrown, freezePosition: "xyz", freezeRotation: "xyz" } }, [0, 0, 0], [0, 0, 0]],
  flat: [{ body: thrown, physics: { mode: "2d" } }, [1, -9.81, 0], [0, 0, 3]],
  infinite: [{ body: { linearVelocity: [1, 0, 0] }, mass: 0 }, [1, 0, 0], [0, 0, 0]],
};
conform("bodies fly as authored", { nodes: row(flights, ([c]) => ({ collider: ball(), ...c, body: { type: "dynamic", ...c.body } })) }, (world) => {
  run(world, 1);
  each(flights, (name, [, linear, angular]) => near(Object.values(world.body(name).velocity), [linear, angular], 0.02, "velocity"));
  near(world.body("pinned").pose.position, [40, 0, 0], 1e-4);
});

// A 1 kg ball at 4 m/s meets each target, and neither bounces. Then the target's speed.
const blows = { equal: [{ mass: 1 }, 2], heavy: [{ mass: 3 }, 1], infinite: [{ mass: 0 }, 0], flat: [{ mass: 1, physics: { mode: "2d" } }, 0] };
conform("the published mass takes a blow", { project: weightless, nodes: row(blows, ([c]) => ({ children: [
  { name: "Target", body: "dynamic", collider: ball(), ...c },
  { name: "Shot", t: [0, 0, -2], body: { type: "dynamic", linearVelocity: [0, 0, 4] }, mass: 1, collider: ball() },
] })) }, (world) => {
  run(world, 1);
  each(blows, (name, [, speed]) => near(world.body(`${name}/Target`).velocity.linear[2], speed, 0.05, "speed"));
});

conform("a body spins about its authored centre of mass", { project: weightless, nodes: [
  { name: "Top", collider: box(), body: { type: "dynamic", centerOfMass: [1, 0, 0], angularVelocity: [0, Math.PI, 0] } },
] }, (world) => {
  run(world, 1);
  near(world.body("Top").pose.position, [2, 0, 0], 0.02);
});

// The friction and restitution that each mode gives, between 0.8 and 0.4.
const modes = { average: 0.6, minimum: 0.4, multiply: 0.32, maximum: 0.8 };
const material = (x, mode) => ({ staticFriction: x, dynamicFriction: x, restitution: x, frictionCombine: mode, restitutionCombine: mode });
conform("materials combine", {
  project: { materials: { ground: material(0.8, "average"), ...Object.fromEntries(Object.keys(modes).map((mode) => [mode, material(0.4, mode)])) } },
  nodes: [{ ...floor, material: "ground" }, ...row(modes, (_, mode) => ({ children: [
    { name: "Sled", t: [0, 0.1, 0], material: mode, collider: box([1, 0.2, 1]), body: { type: "dynamic", linearVelocity: [0, 0, 8] } },
    { name: "Ball", t: [3, 1, 0], material: mode, collider: ball(), body: { type: "dynamic", gravityFactor: 0, linearVelocity: [0, -5, 0] } },
  ] }))],
}, (world) => {
  run(world, 0.5);
  each(modes, (mode, want) => {
    near((8 - world.body(`${mode}/Sled`).velocity.linear[2]) / (9.81 * 0.5), want, 0.035, "friction");
    near(world.body(`${mode}/Ball`).velocity.linear[1] / 5, want, 0.02, "restitution");
  });
});

conform("a kinematic body lifts its load and carries its child", { nodes: [
  { name: "Lift", body: "kinematic", collider: box([3, 1, 3]), children: [{ name: "Lamp", t: [5, 0, 0], id: 7, collider: ball() }] },
  { name: "Load", t: [0, 1, 0], body: "dynamic", collider: box() },
  { name: "Belt", t: [20, 0, 0], body: { type: "kinematic", linearVelocity: [0, 0, 1] }, collider: box() },
] }, (world) => {
  let y = 0;
  run(world, 2, () => world.body("Lift").moveTo({ position: [0, (y += 1 / 120), 0] }));
  run(world, 1);
  near(["Lift", "Load", 7, "Belt"].map((key) => world.body(key).pose.position), [[0, 1, 0], [0, 2, 0], [5, 1, 0], [20, 0, 3]], 0.02);
});

conform("new gravity wakes what sleeps", {
  project: { rooms: { Match: { gravities: { up: [0, 2, 0] } } } },
  nodes: [floor, { name: "Crate", t: [0, 0.5, 0], body: "dynamic", collider: box() }],
}, (world) => {
  run(world, 4);
  world.setGravity("up");
  run(world, 1);
  near(world.body("Crate").pose.position[1], 1.5, 0.05);
  assert.throws(() => world.setGravity("down"), /no gravity "down"; the choices are: up/);
});

conform("a continuous body does not pass through a thin wall", { project: weightless, nodes: [
  { name: "Wall", t: [0, 0, 10.7], collider: box([5, 5, 0.05]) },
  { name: "Shot", collider: ball(0.05), body: { type: "dynamic", collisionDetection: "continuous", linearVelocity: [0, 0, 200] } },
] }, (world) => {
  run(world, 0.5);
  near(world.body("Shot").pose.position[2], 10.6, 0.1);
});

// What stands in a character's way as it walks 4 m along Z, and whether it gets past.
const slope = (degrees) => ({ t: [0, 0, 2], r: turn([(-degrees * Math.PI) / 180, 0, 0]), collider: box([4, 0.2, 12], { center: [0, -0.1, 0] }) });
const walks = {
  wall: [{ t: [0, 1, 3], collider: box([4, 2, 2]) }, false],
  meshWall: [{ t: [0, 1, 3], s: [4, 2, 2], mesh: cube }, false],
  lowStep: [{ t: [0, 0, 5], collider: box([4, 0.5, 6]) }, true],
  highStep: [{ t: [0, 0, 5], collider: box([4, 0.9, 6]) }, false],
  gentle: [slope(30), true],
  steep: [slope(55), false],
  filtered: [{ t: [0, 1, 3], collider: box([4, 2, 2]), filter: "ghost" }, true],
};
conform("characters walk", {
  project: { groups: ["All"], filters: { ghost: { group: ["All"], collide: [] } } },
  nodes: [floor, ...row(walks, ([obstacle]) => ({ children: [
    { name: "Obstacle", ...obstacle },
    { name: "Walker", t: [0, 0.9, 0], body: "character", collider: { type: "capsule", radius: 0.35, height: 1.8 } },
  ] }))],
}, (world) => {
  const last = {};
  run(world, 2, () => Object.keys(walks).forEach((name) => (last[name] = world.moveCharacter(world.body(`${name}/Walker`), [0, -0.05, 2 / 60]))));
  each(walks, (name, [, passes]) => {
    const { position, grounded } = last[name];
    assert.ok(passes ? position[2] > 3.4 : position[2] > 1.4 && position[2] < 2, `it is at ${position}`);
    assert.ok(grounded, "it is not grounded");
  });
  near([last.wall.position[1], last.wall.position[2], last.lowStep.position[1]], [0.98, 2 - 0.35 - 0.08, 1.23], 0.02, "the skin");
});

conform("what an engine lacks is a warning", {
  project: { rooms: { Odd: { adaptiveForce: true } }, materials: { ice: { staticFriction: 0.2, dynamicFriction: 0.1 } } },
  nodes: [
    { name: "Rock", mesh: cube, collider: "mesh", body: "dynamic", mass: 1, material: "ice", physics: { maxLinearSpeed: 5 } },
    { name: "Well", t: [9, 0, 0], gravity: "point", collider: ball(2, { trigger: true }) },
  ],
}, (world, engine) => {
  const lacks = {
    "room Odd: adaptiveForce": "rapier jolt physx", "Well": "", "material ice: staticFriction": "rapier jolt",
    "Rock: a triangle mesh": "jolt physx", "Rock: maxLinearSpeed": "rapier",
  };
  each(lacks, (text, those) => assert.equal(world.warnings.some((w) => w.startsWith(text)), those.includes(engine)));
});

conform("a default that Rapier cannot keep is a warning once it matters", {
  project: { materials: { rubber: { restitution: 0.5 } } },
  nodes: [floor, { name: "Shot", t: [0, 9, 0], body: "dynamic", collider: ball() }, { name: "Ball", definePrefab: "Ball", material: "rubber", collider: ball() }],
}, (world, engine) => {
  assert.deepEqual(world.warnings, []);
  world.body("Shot").setVelocity([900, 0, 0], [0, 100, 0]);
  world.spawn("Ball");
  const expected = [/^Shot: its speed is cut to 400/, /^Shot: its angular speed/, /bounceThreshold is ignored/];
  assert.deepEqual(expected.map((text) => world.warnings.some((w) => text.test(w))), expected.map(() => engine === "rapier"));
});
