// Gravity volumes.
import assert from "node:assert/strict";
import { add, scale, turn } from "../math.js";
import { ball, box, conform, each, floor, near, row, run } from "./harness.js";
import { cube } from "./meshes.js";

const zone = box([9, 9, 9], { trigger: true });
const alone = (gravity, more) => ({ collider: zone, gravity: { strength: 5, stop: true, ...gravity }, ...more });
const east = { type: "directional", direction: [1, 0, 0] };
const ghost = { simulation: false, query: false };
const core = (shape, more) => alone({ type: "shaped", collider: "Core" }, { colliders: { Core: { ...shape, ...ghost } }, ...more });
const layers = (...volumes) => ({ children: volumes.map((gravity, i) => ({ name: `V${i}`, collider: zone, gravity })) });
const [first, second] = [{ ...east, strength: 2, priority: 1 }, { type: "directional", direction: [0, 0, 1], strength: 3 }];

/** A volume, a place from its middle, and the gravity there. The room's is 1 m/s2 down. */
const cases = {
  directional: [alone(east, { r: turn([0, Math.PI / 2, 0]) }), [1, 1, 1], [0, 0, -5]],
  point: [alone({ type: "point" }), [3, 4, 0], [-3, -4, 0]],
  atTheCentre: [alone({ type: "point", unitDistance: 1 }), [0, 0, 0], [0, 0, 0]],
  inverseSquare: [alone({ type: "point", unitDistance: 2 }), [0, 0, 4], [0, 0, -1.25]],
  repelling: [alone({ type: "point", strength: -5 }), [0, 2, 0], [0, 5, 0]],
  overDisc: [alone({ type: "disc", radius: 2 }), [1, -3, 0], [0, 5, 0]],
  besideDisc: [alone({ type: "disc", radius: 1 }), [4, 4, 0], [-3, -4, 0]],
  torus: [alone({ type: "torus", radius: 4 }), [0, 4, 1], [0, -4, 3]],
  line: [alone({ type: "line", points: [[-4, 0, 0], [0, 0, 0], [0, 0, 4]] }), [3, 4, 2], [-3, -4, 0]],
  shapedBox: [core(box([2, 2, 2])), [2.5, 3, 0.5], [-3, -4, 0]],
  shapedBall: [core(ball(1, { center: [0, 0, 1] })), [3, 4, 1], [-3, -4, 0]],
  shapedMesh: [core({ type: "mesh" }, { mesh: cube }), [2, 2.5, 0.2], [-3, -4, 0]],
  hullTrigger: [alone(east, { mesh: cube, s: [4, 4, 4], collider: { type: "convex", trigger: true } }), [1.7, 1, 1], [5, 0, 0]],
  outside: [alone(east, { collider: ball(2, { trigger: true }) }), [1.6, 1.6, 0], [0, -1, 0]],
  filtered: [alone(east, { filter: "aloof" }), [0, 0, 0], [0, -1, 0]],
  added: [layers(second, first), [0, 0, 0], [2, -1, 3]],
  replaced: [layers({ ...second, replace: true }, first), [0, 0, 0], [0, -1, 3]],
  stopped: [layers(second, { ...first, stop: true }), [0, 0, 0], [2, 0, 0]],
};
const project = { rooms: { Moon: { gravity: [0, -1, 0], backFaceQueries: true } }, filters: { aloof: { collide: "none" } } };

conform("bodies fall as gravity volumes say", { project, nodes: [
  ...row(cases, ([volume]) => volume),
  ...row(cases, ([, t], name) => (
    { name: `${name}Probe`, t, mass: 3, body: { type: "dynamic", gravityFactor: 2 }, collider: ball(0.1) }
  )),
] }, (world) => {
  each(cases, (name, [, , want]) => near(world.gravityAt(world.body(`${name}Probe`)), want, 1e-4, "the gravity"));
  near(world.gravityAt([0, 0, 0]), [0, 0, -5], 1e-4);
  run(world, 0.1);
  each(cases, (name, [, , want]) => near(world.body(`${name}Probe`).velocity.linear, scale(want, 0.2), 0.01, "the velocity"));
  assert.deepEqual(world.warnings, []);
});

conform("a body floats or rests in a volume, and wakes when one comes or goes", { nodes: [
  floor,
  { name: "Void", t: [20, 10, 0], ...alone({ ...east, strength: 0 }) },
  { name: "Feather", t: [20, 10, 0], body: "dynamic", collider: ball(), physics: { sleepThreshold: 0 } },
  { name: "Crate", t: [0, 0.5, 0], body: "dynamic", collider: box() },
  { name: "Ceiling", t: [0, 3.5, 0], collider: box([9, 1, 9]) },
  { name: "Updraft", definePrefab: "Updraft", ...alone({ type: "directional", direction: [0, 1, 0] }) },
] }, (world) => {
  const height = () => world.body("Crate").pose.position[1];
  run(world, 3);
  near(add(world.body("Feather").pose.position, [20, 10, 0], -1), [0, 0, 0], 0.001, "the drift");
  const updraft = world.spawn("Updraft");
  run(world, 4);
  near(height(), 2.5, 0.02, "under the ceiling");
  world.despawn(updraft);
  run(world, 2);
  near(height(), 0.5, 0.02, "on the floor");
});
