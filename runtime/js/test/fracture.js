// Props as artists export them are shattered, and their fragments are spawned.
import assert from "node:assert/strict";
import { add, compose, invert, length, rotate, turn } from "../math.js";
import { conform, each, floor, near, row, run } from "./harness.js";
import { cube, grid, lathe, stretched } from "./meshes.js";

const UP = [0, 1, 0];
const DOWN = [0, -1, 0];

/** A box of a size about a centre, without the sides that face in some directions. */
function board(size, centre, ...missing) {
  const faces = (side, corners) => corners.every((i) => length(add(cube.vertices[i], side, -0.5)) < 0.8);
  return {
    vertices: stretched(cube, size).vertices.map((v) => add(v, centre)),
    triangles: cube.triangles.filter((corners) => !missing.some((side) => faces(side, corners))),
  };
}

function joined(...meshes) {
  const all = { vertices: [], triangles: [] };
  for (const { vertices, triangles } of meshes) {
    all.triangles.push(...triangles.map((corners) => corners.map((i) => i + all.vertices.length)));
    all.vertices.push(...vertices);
  }
  return all;
}

const legs = [[-0.7, -0.4], [0.7, -0.4], [-0.7, 0.4], [0.7, 0.4]]
  .map(([x, z]) => board([0.12, 0.75, 0.12], [x, 0.375, z], UP, DOWN));
const cloth = grid(4, 4, 0.2, (x) => 0.04 * Math.sin(8 * x));

// Each stands on y = 0, and none is closed.
const props = {
  Table: joined(board([1.6, 0.1, 1], [0, 0.75, 0]), ...legs),
  Crate: board([1, 1, 1], [0, 0.5, 0], DOWN),
  Well: lathe(12, [[0.6, 0], [0.6, 0.7], [0.4, 0.7], [0.4, 0]]),
  Flag: joined(
    board([0.1, 1.5, 0.1], [0, 0.75, 0], DOWN),
    { ...cloth, vertices: cloth.vertices.map(([x, y, z]) => [x + 0.4, z + 1.1, -y]) },
  ),
};
const PIECES = 10;
const MASS = 40;

// The props wait high above the floor, since a scene's own entity cannot be removed.
const nodes = row(props, (mesh) => ({
  mesh, t: [0, 50, 0], body: "dynamic", mass: MASS, collider: "convex", fracture: { pieces: PIECES, seed: 3, pool: 1 },
}));
const placeOf = (i) => ({ position: [10 * i, 0, 10], rotation: turn([0, 0.7 + i, 0]) });
const piecesOf = (instance) => [...instance.bodies.values()].filter((body) => body.type === "dynamic");

/** The corners of a body's hulls, in world space. */
function cornersOf(body) {
  return body.parts.flatMap((part) => {
    const { position, rotation } = compose(body.pose, part);
    const { vertices } = part.mesh;
    return Array.from({ length: vertices.length / 3 }, (_, i) => (
      add(position, rotate(rotation, part.scale.map((by, axis) => by * vertices[3 * i + axis])))
    ));
  });
}

const boundsOf = (points) => [Math.min, Math.max].map((f) => [0, 1, 2].map((i) => f(...points.map((p) => p[i]))));

function assertInPlace(pieces, mesh, place) {
  const back = invert(place);
  const corners = pieces.flatMap(cornersOf).map((p) => add(back.position, rotate(back.rotation, p)));
  assert.equal(pieces.length, PIECES);
  near(boundsOf(corners), boundsOf(mesh.vertices), 0.02, "the box around the fragments");
  near(pieces.reduce((sum, body) => sum + body.motion.mass, 0), MASS, 0.01, "their mass");
}

const sources = {
  spawned: (world, id, place) => world.spawn(id, place),
  pooled: (world, id, place) => world.pool(world.scene.prefabs.find((p) => p.id === id).name).request(place),
};

/** Puts each prop's fragments on the floor, and returns them by the prop's name. */
function shatter(world, take) {
  return Object.fromEntries(Object.keys(props).map((name, i) => (
    [name, piecesOf(take(world, world.body(name).entity.fracture, placeOf(i)))]
  )));
}

const level = { nodes: [floor, ...nodes] };

conform("fragments do not push each other apart", level, (world) => {
  world.setGravity([0, 0, 0]);
  const debris = shatter(world, sources.spawned);
  const starts = new Map(Object.values(debris).flat().map((body) => [body, body.pose.position]));
  run(world, 1);
  each(debris, (_, pieces) => {
    for (const body of pieces) near(body.pose.position, starts.get(body), 0.02, body.entity.name);
  });
});

for (const [how, take] of Object.entries(sources)) {
  conform(`${how} fragments start where the prop was, fall, and come to rest`, level, (world, engine) => {
    const debris = shatter(world, take);
    each(debris, (name, pieces, i) => assertInPlace(pieces, props[name], placeOf(i)));

    // A fall from the top of the tallest prop ends at 5.4 m/s.
    run(world, 8, () => each(debris, (_, pieces) => {
      for (const body of pieces) assert.ok(length(body.velocity.linear) < 6, `${body.entity.name} was thrown`);
    }));
    const all = Object.values(debris).flat();
    const landed = new Map(all.map((body) => [body, body.pose.position]));
    run(world, 1);
    each(debris, (_, pieces, i) => {
      for (const body of pieces) {
        const { name } = body.entity;
        const [[, lowest]] = boundsOf(cornersOf(body));
        assert.ok(lowest > -0.025, `${name} is ${-lowest} m into the floor`);
        near(body.pose.position, placeOf(i).position, 2.5, `the position of ${name}`);
        near(body.pose.position, landed.get(body), 0.03, `${name}, a second after it landed,`);
      }
    });
    // Rapier holds a hull on another's edge by a single point, about which it can rock for good.
    const moving = all.filter(({ velocity }) => length(velocity.linear) > 0.02 || length(velocity.angular) > 0.1);
    assert.ok(moving.length <= (engine === "rapier" ? 2 : 0), `${moving.length} of ${all.length} still move`);
  });
}
