// Hulls and thin bodies on triangles.
import assert from "node:assert/strict";
import { add, length, rotate, turn } from "../math.js";
import { box, conform, each, near, random, range, run } from "./harness.js";
import { cube, grid, lathe, stretched } from "./meshes.js";
import { entityOf, flatField, meshCollider } from "./shaping.js";

/** Roughens a mesh by half a millimetre, which breaks a hull's base into many faces, as that of a modelled prop is. */
function roughened({ vertices, triangles }, seed) {
  const next = random(seed);
  return { vertices: vertices.map((v) => v.map((x) => x + 0.0005 * next())), triangles };
}

// Each stands on y = 0.
const props = {
  barrel: lathe(24, [[0, 0], [0.4, 0], [0.5, 0.5], [0.4, 1], [0, 1]]),
  pot: roughened(lathe(16, [[0, 0], [0.3, 0], [0.45, 0.3], [0.3, 0.6], [0, 0.6]]), 1),
  plate: roughened(lathe(20, [[0, 0], [0.2, 0], [0.3, 0.04], [0, 0.04]]), 2),
  table: roughened(stretched(lathe(9, [[0, 0], [1, 0], [1, 0.8], [0, 0.8]]), [1, 1, 0.5]), 3),
};
const startOf = (i) => [-17, 0.02, 3 * i - 6];
const propNodes = Object.entries(props).map(([name, mesh], i) => (
  { name, mesh, t: startOf(i), r: turn([0, i + 0.3, 0]), body: "dynamic", collider: "convex" }
));
const tiles = grid(20, 12, 2);
const upsideDown = { ...tiles, triangles: tiles.triangles.map(([a, b, c]) => [a, c, b]) };
const withCollider = (make) => (scene) => (entityOf(scene, "Floor").colliders = [make(scene)]);

const grounds = {
  "a mesh made first": { node: { mesh: tiles, id: 1 } },
  "a mesh made last": { node: { mesh: tiles, id: 2 ** 31 - 1 } },
  "a spawned mesh": { node: { mesh: tiles, definePrefab: "Floor", body: "static", collider: "mesh" } },
  "a plane": { node: { collider: "plane" } },
  "a heightfield": { edit: withCollider((scene) => flatField(scene, 40, 24, 2)) },
  "a two-sided mesh": { edit: withCollider((scene) => meshCollider(scene, tiles, () => ({ twoSided: true }))) },
  "the back of a two-sided mesh": { edit: withCollider((scene) => meshCollider(scene, upsideDown, () => ({ twoSided: true }))) },
};

function assertUpright(body) {
  near(body.pose.position[1], 0, 0.015, "the height");
  near(rotate(body.pose.rotation, [0, 1, 0]), [0, 1, 0], 0.05, "its up");
}

for (const [kind, { node = { collider: box() }, edit }] of Object.entries(grounds)) {
  conform(`hulls stand and slide on ${kind}`, {
    project: { materials: { default: { staticFriction: 0, dynamicFriction: 0 } } },
    nodes: [{ name: "Floor", ...node }, ...propNodes],
    edit,
  }, (world) => {
    if (node.definePrefab) {
      world.despawn(world.spawn("Floor"));
      world.spawn("Floor");
    }
    run(world, 1.5);
    each(props, (name) => assertUpright(world.body(name)));
    const velocity = [7.8, 0, 1.7];
    for (const name of Object.keys(props)) world.body(name).setVelocity(velocity);
    run(world, 2, () => each(props, (name) => assertUpright(world.body(name))));
    each(props, (name, _, i) => {
      const lag = length(add(world.body(name).pose.position, add(startOf(i), velocity, 2), -1));
      assert.ok(lag < 0.4, `it is ${lag} m from where it would slide freely`);
    });
  });
}

const board = stretched(cube, [2, 0.03, 2]);
for (const kind of ["a mesh made last", "a heightfield", "a two-sided mesh"]) {
  const { node = { collider: box() }, edit } = grounds[kind];
  conform(`continuous boards of 3 cm stop on ${kind}`, {
    nodes: [{ name: "Floor", ...node }, ...range(24).map((i) => ({
      name: `Board${i}`,
      t: [4.3 * (i % 8) - 16, 2.4 + i / 7, 5 * Math.floor(i / 8) - 5],
      r: turn([i % 3 === 2 ? 0.3 : 0, i, 0]),
      mesh: board,
      collider: i % 2 ? "box" : "convex",
      body: { type: "dynamic", collisionDetection: "continuous" },
    }))],
    edit,
  }, (world) => {
    run(world, 3);
    each(range(24), (i) => near(world.body(`Board${i}`).pose.position[1], 0.015, 0.01, "the height"));
  });
}
