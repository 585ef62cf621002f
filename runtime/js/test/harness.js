// Writes scenes, publishes them with the real binary, and runs cases in every engine.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { createWorld, engines, loadScene } from "../index.js";
import { animatedGLB } from "./animated.js";

export const root = fileURLToPath(new URL("../../..", import.meta.url));
const work = mkdtempSync(join(tmpdir(), "ksbuild-js-"));
process.on("exit", () => rmSync(work, { recursive: true, force: true }));
export const folder = () => mkdtempSync(join(work, "case-"));

const binary = join(work, "ksbuild.exe");
execFileSync("go", ["build", "-o", binary, "./cmd/ksbuild"], { cwd: root });
export const ksbuild = (cwd, ...args) => execFileSync(binary, args, { cwd, stdio: "pipe" });

/** A node is {name, t, r, s, mesh, children}; its other keys are settings. Returns the scene file's path. */
export function publish(nodes, project = {}) {
  const gltf = { asset: { version: "2.0" }, nodes: [], meshes: [], accessors: [], bufferViews: [], buffers: [] };
  const accessor = (array, fields) => {
    const { byteLength } = array;
    const buffer = gltf.buffers.push({ byteLength, uri: `data:application/octet-stream;base64,${Buffer.from(array.buffer).toString("base64")}` }) - 1;
    return gltf.accessors.push({ bufferView: gltf.bufferViews.push({ buffer, byteLength }) - 1, ...fields }) - 1;
  };
  const meshes = new Map();
  const addMesh = (mesh) => {
    const { vertices, triangles } = mesh;
    const [min, max] = [Math.min, Math.max].map((f) => [0, 1, 2].map((i) => Math.fround(f(...vertices.map((v) => v[i])))));
    const POSITION = accessor(new Float32Array(vertices.flat()), { componentType: 5126, type: "VEC3", count: vertices.length, min, max });
    const indices = accessor(new Uint32Array(triangles.flat()), { componentType: 5125, type: "SCALAR", count: triangles.length * 3 });
    meshes.set(mesh, gltf.meshes.push({ primitives: [{ attributes: { POSITION }, indices }] }) - 1);
  };
  const addNode = ({ name, t, r, s, mesh, children, ...ks }) => {
    if (mesh && !meshes.has(mesh)) addMesh(mesh);
    return gltf.nodes.push({ name, translation: t, rotation: r, scale: s, mesh: meshes.get(mesh), children: children?.map(addNode), extras: { ks } }) - 1;
  };
  gltf.scenes = [{ nodes: nodes.map(addNode) }];
  return publishFile("level.gltf", JSON.stringify(gltf, (_, value) => (value?.length === 0 ? undefined : value)), project);
}

/** Publishes level.gltf or level.glb, and returns the scene file's path. */
export function publishFile(name, contents, project = {}) {
  const dir = folder();
  writeFileSync(join(dir, name), contents);
  writeFileSync(join(dir, "ksbuild.yaml"), JSON.stringify({ version: 1, ...project }));
  ksbuild(dir, "publish", name, "--no-cache");
  return join(dir, "build", "level.scene.json");
}

/**
 * Publishes the nodes and loads them. They are `animated` if they have what animatedGLB takes.
 * `edit` may then change the scene, to give it exact shapes and faces.
 */
export async function load({ nodes, animated, project, edit }) {
  const path = animated ? publishFile("level.glb", await animatedGLB(animated), project) : publish(nodes, project);
  const scene = await loadScene(path);
  edit?.(scene);
  return scene;
}

/** Loads a level once, and calls check(world, engine) with a new world in each engine. */
export function conform(title, level, check) {
  describe(title, () => {
    let scene;
    for (const engine of engines) {
      test(engine, async () => {
        const world = await createWorld(await (scene ??= load(level)), { engine });
        try {
          await check(world, engine);
          assert.deepEqual(world.warnings.filter((w) => w.includes("PhysX says")), []);
        } finally {
          world.dispose();
        }
      });
    }
  });
}

/** Checks every case of a table, and reports all that fail. */
export function each(cases, check) {
  const failures = Object.entries(cases).flatMap(([name, value], i) => {
    try {
      check(name, value, i);
      return [];
    } catch (error) {
      return [`${name}: ${error.message}`];
    }
  });
  if (failures.length) assert.fail(failures.join("\n"));
}

/** A node for each case of a table, 10 m apart along X. */
export const row = (cases, nodeOf) => Object.entries(cases).map(([name, value], i) => {
  const { t = [0, 0, 0], ...node } = nodeOf(value, name);
  return { name, t: [t[0] + 10 * i, t[1], t[2]], ...node };
});

/** Steps the world, and returns its events as text. */
export function run(world, seconds, eachFrame = () => {}) {
  return Array.from({ length: Math.round(seconds * 60) }, () => {
    eachFrame();
    return world.step().map((e) => `${e.type} ${e.part.body.entity.name} ${e.other.body.entity.name}`);
  }).flat();
}

/** A seeded source of numbers from 0 to 1. */
export function random(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

export const range = (count) => [...Array(count).keys()];

export function near(got, want, tolerance, what = "") {
  const [a, b] = [[got].flat(2), [want].flat(2)];
  assert.ok(a.length === b.length && a.every((x, i) => Math.abs(x - b[i]) <= tolerance), `${what} is ${a.map((x) => x?.toPrecision(5))}, not within ${tolerance} of ${b}`);
}

export const box = (size = [1, 1, 1], more = {}) => ({ type: "box", size, ...more });
export const ball = (radius = 0.5, more = {}) => ({ type: "sphere", radius, ...more });
export const floor = { name: "Floor", t: [90, -0.5, 0], collider: box([220, 1, 40]) };
export const weightless = { rooms: { Space: { gravity: [0, 0, 0] } } };
