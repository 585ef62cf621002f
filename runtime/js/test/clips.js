// Playing clips on kinematic bodies, and what rides them.
import assert from "node:assert/strict";
import { add, length, rotate, turn } from "../math.js";
import { moves, turns } from "./animated.js";
import { box, conform, each, near, range, row, run } from "./harness.js";

const kinematic = (name, more) => ({ name, body: "kinematic", collider: box(), ...more });
const slide = (clip, to, seconds = 1) => moves(clip, [[0, [0, 0, 0]], [seconds, to]]);
const spin = (clip, angle, seconds) => turns(clip, range(5).map((i) => [(seconds * i) / 4, turn([0, (angle * i) / 4, 0])]));
const positionOf = (world, path) => world.body(path).pose.position;
const steps = (world, count) => range(count).forEach(() => world.step());

const doors = { animated: [
  ...row({ Left: 0, Right: 0 }, () => ({ body: "static", children: [
    { name: "Rail", channels: [slide("Open", [0, 3, 0]), slide("Rattle", [0, 0, 1], 0.1)], children: [kinematic("Door")] },
  ] })),
  kinematic("Fan", { t: [0, 0, 20], channels: [spin("Spin", 2, 2), moves("Rise", [[0, [0, 0, 20]], [1, [0, 1, 20]]])] }),
  { name: "Path", t: [5, 0, 0], r: turn([0, Math.PI / 2, 0]), curve: true, line: [[0, 0, 0], [4, 0, 0], [4, 3, 0]] },
] };
const heights = (world) => ["Left", "Right"].map((name) => positionOf(world, `${name}/Rail/Door`)[1]);

conform("a clip keeps time, holds its end, and turns back", doors, (world) => {
  const open = world.play("Open");
  for (const n of range(60)) {
    assert.equal(open.time, n * (1 / 60));
    assert.ok(open.playing);
    near(heights(world), [n / 20, n / 20], 1e-5);
    world.step();
  }
  assert.equal(open.playing, false);
  steps(world, 10);
  near([open.time, ...heights(world)], [1, 3, 3], 1e-5);
  open.speed = -2;
  steps(world, 15);
  near(heights(world), [1.5, 1.5], 1e-5);
  steps(world, 15);
  assert.deepEqual([open.time, open.playing], [0, false]);

  const rattle = world.play("Rattle");
  steps(world, 6);
  assert.equal(rattle.playing, false, "0.1 as a float32 is a little over six steps");
});

conform("a clip loops, pauses, stops and seeks", doors, (world) => {
  const open = world.play("Open", { loop: true, speed: -1.5 });
  steps(world, 50);
  near([open.time, ...heights(world)], [0.75, 2.25, 2.25], 1e-5);
  open.speed = 0;
  steps(world, 5);
  open.speed = 1;
  world.step(0.5);
  open.stop();
  steps(world, 5);
  near([open.time, ...heights(world)], [0.25, 0.75, 0.75], 1e-5);
  open.seek(2.5);
  assert.equal(world.raycast([0, 1.5, 5], [0, 0, -1]).entity.name, "Door", "a ray sees it before the next step");
  steps(world, 5);
  near(heights(world), [1.5, 1.5], 1e-5);
  world.body("Left/Rail/Door").moveTo({ position: [0, 9, 0] });
  steps(world, 2);
  near(heights(world), [9, 1.5], 1e-5);
  world.play("Open", { speed: -1 });
  near(heights(world), [3, 3], 1e-5);
  world.play("Open", { time: 0.5, speed: 1e308, loop: true });
  steps(world, 200);
  assert.ok(heights(world).every(Number.isFinite));
});

conform("a clip plays on one body, and takes over only what it moves", doors, (world) => {
  const both = world.play("Open");
  steps(world, 20);
  const left = world.play("Open", { on: world.body("Left"), speed: 0.5 });
  steps(world, 20);
  near(heights(world), [0.5, 2], 1e-5);
  world.play("Rattle", { on: world.body("Right/Rail/Door") });
  assert.deepEqual([both.playing, left.playing], [false, true]);
  both.seek(1);
  near(heights(world), [0.5, 0], 1e-5);

  world.play("Spin");
  world.play("Rise");
  steps(world, 30);
  const { position, rotation } = world.body("Fan").pose;
  near([position, rotate(rotation, [1, 0, 0])], [[0, 0.5, 20], [Math.cos(0.5), 0, -Math.sin(0.5)]], 1e-3);
});

conform("play refuses what it cannot do", doors, (world) => {
  const open = world.play("Open");
  assert.throws(() => world.play("open"), /level has no clip "open"; the choices are: Open, Rattle, Rise, Spin$/);
  assert.throws(() => world.play("Open", { on: world.body("Fan") }), /Fan has no clip "Open"; the choices are: Rise, Spin$/);
  assert.throws(() => world.play("Open", { on: world.body("Path") }), /Path has no clip "Open", nor any other/);
  assert.throws(() => world.play("Open", { on: "Left" }), /play needs a body/);
  assert.throws(() => world.play("Open", { speed: NaN }), /speed must be a finite number, not NaN/);
  assert.throws(() => world.play("Open", { time: "1" }), /time must be a finite number, not "1"/);
  assert.throws(() => world.play("Open", { loop: 3 }), /loop must be true or false/);
  assert.throws(() => open.seek(Infinity), /time must be a finite number/);
  assert.throws(() => (open.speed = NaN), /speed must be a finite number/);
  steps(world, 20);
  near(heights(world), [1, 1], 1e-5, "the clip that was playing");
  world.dispose();
  assert.throws(() => world.play("Open"), /disposed/);
  assert.throws(() => open.seek(0), /released or removed/);
});

conform("a body gives its curve as a route", doors, (world) => {
  const route = world.body("Path").route();
  const { position, direction } = route.at(5);
  near([route.length, position, direction, route.at(99).position], [7, [5, 1, -4], [0, 1, 0], [5, 3, -4]], 1e-5);
  assert.throws(() => route.at(NaN), /distance must be a finite number/);
  assert.throws(() => world.body("Fan").route(), /Fan has no curve/);
});

conform("each instance has its own time, and a pool resets it", { project: { pools: { Trap: 1 } }, animated: [
  { name: "Trap", definePrefab: "Trap", children: [kinematic("Spike", { channels: [slide("Stab", [2, 0, 0])] })] },
] }, (world) => {
  const spikeOf = (trap) => [...trap.bodies.values()].find((body) => body.entity.name === "Spike");
  const pool = world.pool("Trap");
  const spawned = world.spawn("Trap", { position: [0, 5, 0], rotation: turn([0, Math.PI / 2, 0]) });
  const pooled = pool.request({ position: [0, 9, 0] });
  assert.throws(() => world.play("Stab"), /it is in the prefab Trap, so play it \{on: instance\}/);
  const first = world.play("Stab", { on: spawned });
  steps(world, 15);
  const second = world.play("Stab", { on: spikeOf(pooled), loop: true });
  steps(world, 15);
  near([spawned, pooled].map((trap) => spikeOf(trap).pose.position), [[0, 5, -1], [0.5, 9, 0]], 1e-5);

  world.despawn(spawned);
  pool.release(pooled);
  assert.throws(() => world.play("Stab", { on: pooled }), /released or removed/);
  assert.equal(pool.request({ position: [0, 7, 0] }), pooled);
  for (const playback of [first, second]) {
    playback.speed = 1;
    assert.equal(playback.playing, false);
    assert.throws(() => playback.seek(0), /released or removed/);
  }
  steps(world, 5);
  near(spikeOf(pooled).pose.position, [0, 7, 0], 1e-5);
  world.play("Stab", { on: pooled });
  steps(world, 30);
  near(spikeOf(pooled).pose.position, [1, 7, 0], 1e-5);
});

const carriers = { kinematic: 0, dynamic: 1, character: 0 };
conform("what a clip moves follows a parent that code or physics moves", {
  project: { rooms: { Space: { gravity: [0, 0, 0] } } },
  animated: row(carriers, (_, body) => ({ body, collider: box(), children: [{ name: "Mast", t: [0, 3, 0], children: [
    kinematic("Flag", { channels: [slide("Hoist", [0, 2, 0])], children: [kinematic("Tassel", { t: [1, 0, 0] })] }),
  ] }] })),
}, (world) => {
  world.body("kinematic").setVelocity([0, 0, 3]);
  world.body("dynamic").setVelocity([0, 0, 3]);
  world.play("Hoist", { speed: 2 });
  for (const height of [4, 5, 5]) {
    run(world, 0.25, () => world.moveCharacter(world.body("character"), [0, 0, 0.05]));
    each(carriers, (name, stepsBehind) => {
      assert.ok(positionOf(world, name)[2] > 0.7);
      const want = add(positionOf(world, name), [1, height, -0.05 * stepsBehind]);
      near(positionOf(world, `${name}/Mast/Flag/Tassel`), want, 0.005, "the tassel");
    });
  }
});

const STANDING = 0.9 + 0.08;
/** The deck is a child of what is animated, so that it must follow too. A crate and a walker are on it. */
const platform = (channels) => ({ children: [
  kinematic("Frame", { collider: box([0.1, 0.1, 0.1], { center: [0, -1, 0] }), channels, children: [
    kinematic("Deck", { t: [0, -0.25, 0], collider: box([6, 0.5, 6]) }),
  ] }),
  { name: "Crate", t: [-1, 0.25, 0], body: "dynamic", collider: box([0.5, 0.5, 0.5]) },
  { name: "Walker", t: [1, 1, 0], body: "character", collider: { type: "capsule", radius: 0.3, height: 1.8 } },
] });

/** Runs a world in which the walker of each case stands under gravity. */
function stand(world, cases, seconds, eachFrame = () => {}) {
  run(world, seconds, () => {
    for (const name of Object.keys(cases)) world.moveCharacter(world.body(`${name}/Walker`), [0, -0.02, 0]);
    eachFrame();
  });
}

const still = [0, 0, 0];
const eased = (...points) => moves("Go", points.map((point, i) => [i * 1.25, still, point, still]), "CUBICSPLINE");
const rides = {
  lift: [eased(still, [0, 2, 0], still)],
  ferry: [eased(still, [0, 0, 0.8], still)],
  carousel: [turns("Go", range(9).map((i) => [(2.5 * i) / 8, turn([0, (Math.PI * i) / 4, 0])]))],
};
conform("riders are carried, also across the seam of a loop", { animated: row(rides, platform) }, (world) => {
  const onDeck = (name, rider) => {
    const { position, rotation: [x, y, z, w] } = world.body(`${name}/Frame`).pose;
    return rotate([-x, -y, -z, w], add(positionOf(world, `${name}/${rider}`), position, -1));
  };
  stand(world, rides, 1.5); // the crates fall asleep
  world.play("Go", { loop: true, speed: 0.5, time: 0 });
  stand(world, rides, 1);
  const crates = Object.keys(rides).map((name) => onDeck(name, "Crate"));
  near(crates, range(3).map(() => [-1, 0.25, 0]), 0.25, "the crates, which slip as the carousel starts");
  stand(world, rides, 6, () => each(rides, (name, _, i) => {
    near(onDeck(name, "Walker"), [1, STANDING, 0], 0.01, "the walker");
    near(onDeck(name, "Crate"), crates[i], name === "carousel" ? 0.1 : 0.03, "the crate");
  }));
});

const jumps = {
  sideways: [moves("Go", [[0, still], [0.5, [0, 0, 1]], [1, still]], "STEP")],
  twist: [turns("Go", [[0, turn(still)], [0.5, turn([0, 1, 0])], [1, turn(still)]], "STEP")],
  upward: [moves("Go", [[0, still], [0.5, [0, 0.05, 0]], [1, still]], "STEP")],
  belt: [slide("Go", [0, 0, 0.5])],
  dial: [spin("Go", 0.5, 1)],
  sinking: [slide("Go", [0, -0.05, 0])],
};
for (const speed of [1, -1]) {
  conform(`a step key, a wrap and a seek fling nothing, at speed ${speed}`, { animated: row(jumps, platform) }, (world) => {
    const isCalm = () => each(jumps, (name, _, i) => {
      // A drop of 5 cm ends at 1 m/s.
      const crate = world.body(`${name}/Crate`);
      assert.ok(length(crate.velocity.linear) < 1.1, `the crate's velocity is ${crate.velocity.linear}`);
      near(crate.pose.position[1], 0.25, 0.07, "the crate's height");
      const [x, y, z] = positionOf(world, `${name}/Walker`);
      const gap = y - STANDING - positionOf(world, `${name}/Frame`)[1];
      assert.ok(gap > -0.005 && gap < 0.055, `the walker is ${gap} above where it would stand`);
      if (name !== "belt" && name !== "dial") near([x, z], [10 * i + 1, 0], 0.01, "the walker");
    });
    stand(world, jumps, 0.5);
    const playback = world.play("Go", { loop: true, speed });
    stand(world, jumps, 2.25, isCalm);
    playback.seek(playback.time + 0.5);
    stand(world, jumps, 0.75, isCalm);
    near(positionOf(world, "belt/Walker")[2], 1.5 * speed, 0.002, "the walker on the belt");
    near(positionOf(world, "belt/Crate")[2], 1.5 * speed, 0.06, "the crate on the belt");
  });
}

const stairs = { lift: [moves("Go", range(5).map((i) => [0.5 * i, [0, 0.2 * i, 0]]), "STEP")] };
conform("a lift that rises in steps takes its riders up", { animated: row(stairs, platform) }, (world) => {
  stand(world, stairs, 0.5);
  world.play("Go");
  let highest = 0;
  stand(world, stairs, 3.5, () => (highest = Math.max(highest, positionOf(world, "lift/Crate")[1])));
  near(positionOf(world, "lift/Walker"), [1, 0.8 + STANDING, 0], 0.01, "the walker");
  near([highest, positionOf(world, "lift/Crate")[1]], [1.05, 1.05], 0.03, "the crate at its highest, and in the end");
});
