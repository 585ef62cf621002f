// Plays a cooked level in every engine, and holds it to the same level uncooked.
// usage: node play-level.js COOKED.scene.json UNCOOKED.scene.json
import assert from "node:assert/strict";
import { basename } from "node:path";
import { createWorld, engines, loadScene } from "../index.js";

const RAYS_ACROSS = 60;
const FRAMES = 300;
const TOLERANCE = 0.02;
// A ray may graze an edge that has moved, and then finds another surface.
const LEAST_AGREEMENT = 0.99;

/** Origins of rays, on a grid above all bodies. */
function gridOver(world) {
  const positions = [...world.bodies.values()].map((body) => body.pose.position);
  const range = (axis) => [Math.min, Math.max].map((pick) => pick(...positions.map((position) => position[axis])));
  const [[west, east], [, top], [north, south]] = [0, 1, 2].map(range);
  const origins = [];
  for (let i = 0; i < RAYS_ACROSS; i++) {
    for (let j = 0; j < RAYS_ACROSS; j++) {
      origins.push([west + ((east - west) * (i + 0.37)) / RAYS_ACROSS, top + 100, north + ((south - north) * (j + 0.61)) / RAYS_ACROSS]);
    }
  }
  return origins;
}

const groundBelow = (world, origin) => world.raycast(origin, [0, -1, 0]);

/** Whether two hits are on one entity, and within the tolerance across the surface. */
function agree(authored, cooked) {
  if (!authored || !cooked) return !authored && !cooked;
  const across = Math.abs((authored.distance - cooked.distance) * authored.normal[1]);
  return across <= TOLERANCE && authored.entity.id === cooked.entity.id;
}

const [cookedPath, uncookedPath] = process.argv.slice(2);
const cooked = await loadScene(cookedPath);
const reference = await createWorld(await loadScene(uncookedPath), { engine: "rapier" });
const origins = gridOver(reference);
const authoredHits = origins.map((origin) => groundBelow(reference, origin));
const heights = authoredHits.filter(Boolean).map((hit) => hit.point[1]);
assert.ok(heights.length > origins.length / 4, "too few rays find the level");
const lowest = Math.min(...heights);

for (const engine of engines) {
  const world = await createWorld(cooked, { engine });
  const agreeing = origins.filter((origin, i) => agree(authoredHits[i], groundBelow(world, origin))).length;
  assert.ok(agreeing >= LEAST_AGREEMENT * origins.length, `${engine}: only ${agreeing} of ${origins.length} rays find the authored surface`);

  for (let frame = 0; frame < FRAMES; frame++) world.step();
  const dynamic = [...world.bodies.values()].filter((body) => body.type === "dynamic");
  assert.ok(dynamic.length > 0, "the level has no dynamic bodies");
  const lost = dynamic.filter((body) => !(body.pose.position[1] > lowest - 1));
  assert.deepEqual(lost.map((body) => body.entity.path), [], `${engine}: bodies fell through the level`);

  console.log(`${basename(cookedPath)} in ${engine}: ${agreeing} of ${origins.length} rays agree, and ${dynamic.length} dynamic bodies stay in the level`);
  world.dispose();
}
reference.dispose();
