import assert from "node:assert/strict";
import { add, conjugate, length, rotate, turn } from "../math.js";
import { ball, box, conform, each, near, random, range, row, run } from "./harness.js";
import { grid } from "./meshes.js";
import { entityOf, flatField, heightfieldCollider, meshCollider } from "./shaping.js";

/** Hills with a cliff, and noise that tells the two diagonals of a cell apart. */
function sampleAt(i, j) {
  const noise = (Math.imul(i, 7919) ^ Math.imul(j, 104729)) % 97;
  return Math.round(24000 + 9000 * Math.sin(i / 17) * Math.cos(j / 23) + (i > 40 ? 9000 : 0) + noise);
}

/** The point of the surface at a fractional column and row, by the rule of docs/format.md. */
function pointAt({ columns, rows, size }, u, v) {
  const i = Math.min(Math.floor(u), columns - 2);
  const j = Math.min(Math.floor(v), rows - 2);
  const [along, across] = u - i > v - j ? [u - i, v - j] : [v - j, u - i];
  const corner = u - i > v - j ? sampleAt(i + 1, j) : sampleAt(i, j + 1);
  const sample = (1 - along) * sampleAt(i, j) + (along - across) * corner + across * sampleAt(i + 1, j + 1);
  return [(u / (columns - 1) - 0.5) * size[0], (sample / 65535 - 0.5) * size[1], (v / (rows - 1) - 0.5) * size[2]];
}

const fields = {
  oneCell: { columns: 2, rows: 2, size: [3, 50, 5] },
  small: { columns: 4, rows: 3, size: [3, 50, 5] },
  oblong: { columns: 7, rows: 700, size: [9, 20, 280], rotation: turn([0, 0.6, 0]) },
  tilted: { columns: 33, rows: 20, size: [16, 10, 30], rotation: turn([0.9, -2, 0.4]) },
  large: { columns: 513, rows: 513, size: [256, 20, 256] },
};

for (const [name, field] of Object.entries(fields)) {
  const { columns, rows, rotation = [0, 0, 0, 1] } = field;
  const position = [3, -2, 1];
  conform(`rays meet a heightfield where its samples say: ${name}`, {
    nodes: [{ name: "Terrain", collider: box() }],
    edit(scene) {
      entityOf(scene, "Terrain").colliders = [{ ...heightfieldCollider(scene, { ...field, sampleAt }), position, rotation }];
    },
  }, (world) => {
    const next = random(7);
    const down = rotate(rotation, [0, -1, 0]);
    const inside = () => [next() * (columns - 1), next() * (rows - 1)];
    // Rays are often cast at round numbers, which are the edges and corners of cells.
    const onAnEdge = () => inside().map((x, axis) => (x < 1 || (axis && next() < 0.5) ? x : Math.floor(x)));
    for (const [u, v] of [...range(300).map(inside), ...range(100).map(onAnEdge)]) {
      const point = add(position, rotate(rotation, pointAt(field, u, v)));
      const hit = world.raycast(add(point, down, -2), down);
      near(hit?.distance, 2, 0.0004, `the distance at ${u}, ${v}`);
      assert.equal(hit.entity.name, "Terrain");
    }
    // Slanted rays cross many cells. Each stops at or before the point that it is aimed at, and on the surface.
    const toField = (v) => rotate(conjugate(rotation), add(v, position, -1));
    for (const [u, v] of range(100).map(inside)) {
      const aim = add(position, rotate(rotation, pointAt(field, u, v)));
      const above = add(position, rotate(rotation, add(pointAt(field, ...inside()), [0, field.size[1] / 2, 0])));
      const hit = world.raycast(above, add(aim, above, -1));
      assert.ok(hit.distance < length(add(aim, above, -1)) + 0.01, "it passed through");
      const [x, y, z] = toField(hit.point);
      near(y, pointAt(field, (x / field.size[0] + 0.5) * (columns - 1), (z / field.size[2] + 0.5) * (rows - 1))[1], 0.002, "the height");
    }
    const below = add(position, rotate(rotation, [0.1, -30, 0.2]));
    assert.equal(world.raycast(below, rotate(rotation, [0, 1, 0])), undefined, "it has one side");
    const beyond = add(position, rotate(rotation, [field.size[0] / 2 + 0.01, 99, 0]));
    assert.equal(world.raycast(beyond, down), undefined);
  });
}

const sliders = { Ball: ball(0.25), Crate: box([0.5, 0.5, 0.5]) };
conform("two heightfields and a mesh meet without a crack, and with no seam that is not a warning", {
  project: { materials: { default: { staticFriction: 0, dynamicFriction: 0 } } },
  nodes: [
    { name: "Terrain", collider: box() },
    ...Object.entries(sliders).map(([name, collider], i) => ({ name, collider, t: [-14, 0.25, 2.3 * i - 1], body: "dynamic" })),
  ],
  edit(scene) {
    entityOf(scene, "Terrain").colliders = [
      { ...flatField(scene, 10, 10, 1), position: [-10, 1, 0] },
      flatField(scene, 10, 10, 1),
      { ...meshCollider(scene, grid(10, 10, 1)), position: [10, 0, 0] },
    ];
  },
}, (world, engine) => {
  for (const x of [-5, 5].flatMap((border) => [border - 1e-4, border, border + 1e-4])) {
    for (const z of [0, 0.37]) near(world.raycast([x, 1, z], [0, -1, 0])?.distance, 1, 1e-4, `the distance at ${x}, ${z}`);
  }
  const warned = world.warnings.some((text) => text.startsWith("Terrain: a rolling ball may hop"));
  assert.equal(warned, engine === "physx");
  const smooth = warned ? { Crate: sliders.Crate } : sliders;
  run(world, 0.3);
  for (const name of Object.keys(sliders)) world.body(name).setVelocity([8, 0, 0]);
  run(world, 3.2, () => each(smooth, (name) => near(world.body(name).pose.position[1], 0.25, 0.01, "height")));
  each(smooth, (name) => near(world.body(name).pose.position[0], 11.6, 0.2, "distance"));
});

const kinds = { kinematic: "kinematic", twoSided: "static", trigger: "static" };
conform("a heightfield may move, have two sides or be a trigger", {
  nodes: row(kinds, (body, name) => ({ children: [
    { name: `${name}Field`, body, collider: box() },
    { name: "Ball", t: [0, 1, 0], body: "dynamic", collider: ball() },
  ] })),
  edit(scene) {
    entityOf(scene, "kinematicField").colliders = [flatField(scene, 4, 4, 1)];
    entityOf(scene, "twoSidedField").colliders = [flatField(scene, 4, 4, 1, () => ({ twoSided: true }))];
    const mound = { columns: 3, rows: 3, size: [4, 1, 4], sampleAt: (i, j) => (i === 1 && j === 1 ? 65535 : 0) };
    entityOf(scene, "triggerField").colliders = [{ ...heightfieldCollider(scene, mound), trigger: true }];
  },
}, (world) => {
  world.body("kinematic/kinematicField").setVelocity([0, 0.5, 0]);
  assert.ok(run(world, 2).includes("begin triggerField Ball"));
  near(world.body("kinematic/Ball").pose.position[1], 1.5, 0.02);
  near(world.raycast([11.3, -1, 0.2], [0, 1, 0])?.distance, 1, 1e-3);
});
