// Characters on and beside what moves, and on the way down.
import assert from "node:assert/strict";
import { add, dot, rotate, scale, turn } from "../math.js";
import { box, conform, each, floor, near, range, row, run } from "./harness.js";
import { cube, grid } from "./meshes.js";

const SKIN = 0.08;
/** The height of a walker's origin above what it stands on. */
const STANDING = 0.9 + SKIN;
const walker = (t) => ({ name: "Walker", t, body: "character", collider: { type: "capsule", radius: 0.3, height: 1.8 } });

/** Gives a function that walks a character for a frame, under gravity, at a velocity. */
function legs(world, path) {
  let fall = 0;
  return (velocity = [0, 0, 0]) => {
    fall += 9.81 / 60;
    const moved = world.moveCharacter(world.body(path), scale(add(velocity, [0, -fall, 0]), 1 / 60));
    if (moved.grounded) fall = 0;
    return moved;
  };
}

/** Lets the walker of each case land, and gives their legs. */
function land(world, cases) {
  const all = Object.fromEntries(Object.keys(cases).map((name) => [name, legs(world, `${name}/Walker`)]));
  run(world, 0.3, () => Object.values(all).forEach((stride) => stride()));
  return all;
}

// A platform's linear and angular velocity. Its rider starts 1 m from its middle.
const lifts = {
  up: [[0, 3, 0], [0, 0, 0]],
  down: [[0, -6, 0], [0, 0, 0]],
  slanted: [[1, 1, -7], [0, 0, 0]],
  turning: [[0, 0, 0], [0, 2, 0]],
  screw: [[0, -1, 1], [0, -1.5, 0]],
};
for (const collider of ["box", "mesh"]) {
  conform(`characters ride lifts of a ${collider}`, { nodes: row(lifts, () => ({ children: [
    { name: "Lift", t: [0, -0.1, 0], r: turn([0, 0.4, 0]), s: [4, 0.2, 4], mesh: cube, collider, body: "kinematic" },
    walker([1, 1, 0]),
  ] })) }, (world) => {
    const strides = land(world, lifts);
    each(lifts, (name, velocity) => world.body(`${name}/Lift`).setVelocity(...velocity));
    run(world, 2, () => each(lifts, (name) => assert.ok(strides[name]().ground === world.body(`${name}/Lift`), "it is off its lift")));
    each(lifts, (name, [linear, angular], i) => {
      const want = add(add([10 * i, STANDING, 0], linear, 2), rotate(turn(scale(angular, 2)), [1, 0, 0]));
      near(world.body(`${name}/Walker`).pose.position, want, 0.03, "the rider");
    });
  });
}

conform("a ride ends at a wall, with a jump, and with a teleport", { nodes: [
  ...row({ wall: 0, jump: 0, teleport: 0 }, () => ({ children: [
    { name: "Belt", t: [0, -0.1, 0], body: "kinematic", collider: box([3, 0.2, 40]) },
    walker([0, 1, 0]),
  ] })),
  { name: "Wall", t: [0, 1.2, 2.5], collider: box([3, 2, 1]) },
] }, (world) => {
  const strides = land(world, { wall: 0, jump: 0, teleport: 0 });
  for (const name of Object.keys(strides)) world.body(`${name}/Belt`).setVelocity([0, 0, 3]);
  assert.equal(world.moveCharacter(world.body("jump/Walker"), [0, 0.5, 0]).ground, undefined);
  world.body("teleport/Walker").teleport({ position: [20, 5, 0] });
  run(world, 1, strides.wall);
  near(Object.keys(strides).map((name) => world.body(`${name}/Walker`).pose.position[2]), [2 - 0.3 - SKIN, 0, 0], 0.01);
});

const slant = turn([0, 0.7, 0]);
const across = rotate(slant, [1, 0, 0]);
conform("doors push characters, and a lift picks one up", { nodes: [floor, ...row({ slow: 1, fast: 1 }, () => ({ children: [
  { name: "Door", t: add([0, 1.5, 0], across, -1), r: slant, body: "kinematic", collider: box([0.1, 3, 3]) },
  walker([0, 1, 0]),
] })), { name: "swing", t: [40, 0, 0], children: [
  { name: "Door", t: [0, 1.5, 0], body: "kinematic", collider: box([4, 3, 0.1], { center: [2, 0, 0] }) },
  walker([1, 1, -1]),
] }, { name: "rise", t: [50, 0, 0], children: [
  { name: "Lift", t: [0, -1, 0], body: "kinematic", collider: box([3, 0.2, 3]) },
  walker([0, 1, 0]),
] }] }, (world) => {
  const strides = land(world, { slow: 0, fast: 0, swing: 0, rise: 0 });
  const speeds = { slow: 2, fast: 25 };
  each(speeds, (name, speed) => world.body(`${name}/Door`).setVelocity(scale(across, speed)));
  world.body("swing/Door").setVelocity([0, 0, 0], [0, 2, 0]);
  world.body("rise/Lift").setVelocity([0, 3, 0]);
  run(world, 1, () => Object.values(strides).forEach((stride) => stride()));

  const gap = 0.05 + SKIN + 0.3;
  each(speeds, (name, speed, i) => {
    near(world.body(`${name}/Walker`).pose.position, add([10 * i, STANDING, 0], across, speed - 1 + gap), 0.05, "the walker");
  });
  const fromHinge = add(world.body("swing/Walker").pose.position, [40, 0, 0], -1);
  near(dot(fromHinge, rotate(turn([0, 2, 0]), [0, 0, -1])), gap, 0.02, "the gap to the swinging door");
  near(world.body("rise/Walker").pose.position, [50, 2.1 + STANDING, 0], 0.02);
});

conform("a door does not push a character through a wall", { nodes: [
  floor,
  { name: "Wall", t: [2, 1.5, 0], collider: box([0.1, 3, 4]) },
  { name: "Door", t: [-1, 1.5, 0], body: { type: "kinematic", linearVelocity: [2, 0, 0] }, collider: box([0.1, 3, 3]) },
  walker([0, 1, 0]),
] }, (world) => {
  run(world, 3, legs(world, "Walker"));
  const [x] = world.body("Walker").pose.position;
  assert.ok(x > 1 && x < 1.95 - 0.3, `it is at ${x}`);
});

const stairs = (more) => range(24).map((i) => (
  { name: `Step${i}`, t: [0.3 * i, -0.5 - 0.18 * i, 0], s: [i ? 0.3 : 0.9, 1, 3], mesh: cube, ...more }
));
const hill = (degrees) => [{ name: "Hill", mesh: grid(24, 2, 1, (x) => -Math.max(x, 0) * Math.tan((degrees * Math.PI) / 180)) }];
const ledge = [{ name: "Ledge", t: [0, -0.5, 0], collider: box([2, 1, 3]) }, { name: "Yard", t: [0, -2.5, 0], collider: box([16, 1, 3]) }];
// What a walker goes down, at what speed, and whether it stays on the ground.
const descents = {
  boxStairs: [stairs({ collider: "box" }), 4, true],
  meshStairs: [stairs(), 6, true],
  slowStairs: [stairs({ collider: "box" }), 1, true],
  gentle: [hill(15), 6, true],
  steep: [hill(42), 6, true],
  tooSteep: [hill(70), 4, false],
  ledge: [ledge, 4, false],
};
const downhill = turn([0, -1.3, 0]);
conform("characters stay on the ground down stairs and slopes", {
  nodes: row(descents, ([children]) => ({ r: downhill, children: [...children, walker([-0.1, 1, 0])] })),
}, (world) => {
  const strides = land(world, descents);
  const airborne = new Set();
  run(world, 1, () => each(descents, (name, [, speed]) => {
    if (!strides[name](rotate(downhill, [speed, 0, 0])).grounded) airborne.add(name);
  }));
  each(descents, (name, [, speed, stays], i) => {
    assert.equal(!airborne.has(name), stays, "stayed on the ground");
    const travel = add(world.body(`${name}/Walker`).pose.position, [10 * i, 0, 0], -1);
    if (stays) near(dot(travel, rotate(downhill, [1, 0, 0])), speed - 0.1, 0.1, "the distance");
  });
});

const room = { vertices: cube.vertices, triangles: cube.triangles.map(([a, b, c]) => [a, c, b]) };
conform("a character that grazes one wall of a mesh is stopped by the next", { nodes: [
  { name: "Room", t: [0, 2, 0], s: [8, 4, 8], mesh: room },
  walker([-3.7, 0.9, 0]),
] }, (world) => {
  run(world, 2, () => world.moveCharacter(world.body("Walker"), [0, -0.01, 0.1]));
  near(world.body("Walker").pose.position[2], 4 - 0.3 - SKIN, 0.02);
});
