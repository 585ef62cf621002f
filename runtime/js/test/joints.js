import assert from "node:assert/strict";
import { add, length, turn } from "../math.js";
import { ball, box, conform, each, near, row, run, weightless } from "./harness.js";

const others = (axis) => [0, 1, 2].filter((i) => i !== axis);
const lock = (kind, axes = [0, 1, 2]) => ({ [`${kind}Axes`]: axes, min: 0, max: 0 });
const hinge = (axis, range) => [lock("linear"), lock("angular", others(axis)), ...(range ? [{ angularAxes: [axis], ...range }] : [])];
const slider = (axis, range) => [lock("angular"), lock("linear", others(axis)), ...(range ? [{ linearAxes: [axis], ...range }] : [])];
const drive = (type, axis, rest) => [{ type, axis, mode: "force", ...rest }];
const at = (want, tolerance = 0.02) => (position) => near(position, want, tolerance, "position");
const swung = (angle) => [Math.cos(angle), Math.sin(angle), 0];

// A 2 kg bob starts 1 m along X from a joint on a static post. Each case has the joint, and a check of where the bob settles.
const cases = {
  fixed: [{ limits: [lock("linear"), lock("angular")] }, at([1, 0, 0])],
  ball: [{ limits: [lock("linear")] }, at([0, -1, 0])],
  hinge: [{ limits: hinge(2) }, at([0, -1, 0])],
  hingeAcross: [{ limits: hinge(1) }, at([1, 0, 0])],
  hingeLimit: [{ limits: hinge(2, { min: -0.5, max: 0.1 }) }, at(swung(-0.5))],
  turnedFrame: [{ limits: hinge(0, { min: -0.1, max: 0.7 }), r: turn([0, Math.PI / 2, 0]) }, at(swung(-0.7))],
  slider: [{ limits: slider(1, { min: -0.75, max: 0.2 }) }, at([1, -0.75, 0])],
  rope: [{ limits: [lock("angular"), { linearAxes: [0, 1, 2], max: 1.5 }] }, at([1, -1.5, 0])],
  tube: [{ limits: [lock("angular"), { linearAxes: [1, 2], max: 0.4 }] }, at([1, -0.4, 0])],
  cone: [{ limits: [lock("linear"), { angularAxes: [1, 2], max: 0.6 }] }, at(swung(-0.6))],
  softLock: [{ limits: slider(1, { min: 0, max: 0, stiffness: 100, damping: 10 }) }, at([1, -0.196, 0])],
  softLimit: [{ limits: slider(1, { min: -0.5, max: 0.5, stiffness: 100, damping: 10 }) }, (p, engine) => at([1, engine === "rapier" ? -0.5 : -0.696, 0])(p)],
  spring: [{ limits: slider(1), drives: drive("linear", 1, { positionTarget: 1, stiffness: 100, damping: 10 }) }, at([1, 1 - 0.196, 0])],
  // An engine divides by the mass that the joint feels, which is the bob's only at its centre.
  springByAcceleration: [{ t: [1, 0, 0], limits: slider(1), drives: drive("linear", 1, { mode: "acceleration", positionTarget: 1, stiffness: 100, damping: 10 }) }, at([1, 1 - 0.098, 0])],
  weakSpring: [{ limits: slider(1, { min: -0.5, max: 2 }), drives: drive("linear", 1, { positionTarget: 1, stiffness: 1000, damping: 10, maxForce: 10 }) }, at([1, -0.5, 0])],
  servo: [{ limits: hinge(1), drives: drive("angular", 1, { positionTarget: 1, stiffness: 200, damping: 30 }) }, at([Math.cos(1), 0, -Math.sin(1)])],
  winch: [{ damping: 0, limits: slider(2), drives: drive("linear", 2, { velocityTarget: 0.5, damping: 5000 }) }, at([1, 0, 3], 0.05)],
  swingMotor: [{ damping: 0, limits: [lock("linear"), lock("angular", [2])], drives: [
    ...drive("angular", 0, { stiffness: 5000, damping: 500 }), ...drive("angular", 1, { velocityTarget: 0.1, damping: 5000 }),
  ] }, at([Math.cos(0.6), 0, -Math.sin(0.6)], 0.05)],
  motor: [{ damping: 0, limits: hinge(1), drives: drive("angular", 1, { velocityTarget: 0.75, damping: 5000 }) }, at([Math.cos(4.5), 0, -Math.sin(4.5)], 0.05)],
};

conform("joints hold, limit and drive", { nodes: row(cases, ([{ t, r, damping = 3, ...joint }], name) => ({ children: [
  { name: "Post", body: "static", collider: ball(0.9), children: [{ name: "Pivot", t, r, joint: { to: `${name}/Bob`, ...joint } }] },
  { name: "Bob", t: [1, 0, 0], mass: 2, collider: box([0.8, 0.8, 0.8]), physics: { sleepThreshold: 0 }, body: { type: "dynamic", linearDamping: damping, angularDamping: damping } },
] })) }, (world, engine) => {
  run(world, 6);
  each(cases, (name, [, check], i) => check(add(world.body(`${name}/Bob`).pose.position, [10 * i, 0, 0], -1), engine));
  assert.equal(world.warnings.includes("softLimit/Post/Pivot: a soft limit is hard"), engine === "rapier");
});

conform("a joint to the world, and one whose bodies collide", { nodes: [
  { name: "Lamp", t: [5, 3, 0], body: { type: "dynamic", linearVelocity: [0, 0, 2] }, collider: ball(0.4, { center: [0, -1, 0] }), joint: { limits: [lock("linear")] } },
  { name: "Table", collider: box([2, 1, 2]), body: "static" },
  { name: "Piston", t: [0, 2, 0], body: "dynamic", collider: box(), joint: { to: "Table", collide: true, limits: slider(1) } },
] }, (world) => {
  run(world, 2);
  near(length(add(world.body("Lamp").pose.position, [5, 3, 0], -1)), 0, 0.02);
  near(world.body("Piston").pose.position, [0, 1, 0], 0.02);
});

const spin = (speed) => ({ angularVelocity: [0, speed, 0] });
// A block on a joint to the world is set going. The joint measures the world from the block, so signs are reversed.
// Each case has the joint, the block's velocity, and the furthest that it turns or slides in four seconds.
const meanings = {
  wide: [{ limits: hinge(1, { min: 0, max: 4.7 }) }, spin(-2), 4.7],
  wideBackwards: [{ limits: hinge(1, { min: -5.5, max: 0.2 }) }, spin(2), 5.5],
  wideAtItsNearEnd: [{ limits: hinge(1, { min: -0.3, max: 4.7 }) }, spin(2), 0.3],
  halfTurn: [{ limits: hinge(1, { min: 0, max: Math.PI }) }, spin(-2), Math.PI],
  wideServo: [{ limits: hinge(1, { min: 0, max: 4.7 }), drives: drive("angular", 1, { positionTarget: 3, stiffness: 10, damping: 4 }) }, {}, 3],
  farServo: [{ limits: hinge(1), drives: drive("angular", 1, { positionTarget: 4, stiffness: 10, damping: 4 }) }, {}, 2 * Math.PI - 4],
  severalTurns: [{ limits: hinge(1, { min: -7, max: 7 }) }, spin(2), 8],
  forceless: [{ limits: hinge(1), drives: drive("angular", 1, { velocityTarget: 5 }) }, spin(2), 8],
  forcelessSlider: [{ limits: slider(1), drives: drive("linear", 1, { positionTarget: 1 }) }, { linearVelocity: [0, 1, 0] }, 4],
  slackLimit: [{ limits: hinge(1, { min: -0.5, max: 0.5, stiffness: 0 }) }, spin(2), 8],
  slackLock: [{ limits: slider(1, { min: 0, max: 0, stiffness: 0 }) }, { linearVelocity: [0, 1, 0] }, 4],
  // It coasts for its momentum over the damping.
  damper: [{ limits: slider(1, { min: 0, max: 0, stiffness: 0, damping: 2 }) }, { linearVelocity: [0, 1, 0] }, 0.5],
};

conform("joints mean what the Khronos draft says", { project: weightless, nodes: row(meanings, ([joint, velocity]) => (
  { joint, mass: 1, collider: box(), physics: { sleepThreshold: 0 }, body: { type: "dynamic", ...velocity } }
)) }, (world) => {
  const travels = Object.keys(meanings).map(() => ({ angle: 0, furthest: 0 }));
  run(world, 4, () => each(meanings, (name, _, i) => {
    const { position, rotation } = world.body(name).pose;
    const travel = travels[i];
    const change = 2 * Math.atan2(rotation[1], rotation[3]) - travel.angle;
    travel.angle += change - 2 * Math.PI * Math.round(change / (2 * Math.PI));
    travel.furthest = Math.max(travel.furthest, Math.abs(travel.angle), Math.abs(position[1]));
  }));
  each(meanings, (_, [, , furthest], i) => near(travels[i].furthest, furthest, 0.08, "the furthest"));
  assert.deepEqual(world.warnings.sort(), [
    "farServo: a drive takes the shortest way to a target that is over half a turn away",
    "severalTurns: an angular limit of more than a full turn is ignored",
  ]);
});
