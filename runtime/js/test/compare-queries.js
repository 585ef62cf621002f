// Holds package world's answers, which internal/testkit/shots/answers prints, to those of PhysX.
// usage: answers NAME.scene.json COUNT | node compare-queries.js NAME.scene.json
import assert from "node:assert/strict";
import { basename } from "node:path";
import { createInterface } from "node:readline";
import { createWorld, loadScene } from "../index.js";

const MILLIMETRE = 0.001;
const MOST_EXCUSED = 0.002;

const [path] = process.argv.slice(2);
const scene = await loadScene(path);
const physx = await createWorld(scene, { engine: "physx" });
// PhysX's capsules miss some triangles that they start in, and go a few millimetres into others. Then Jolt decides.
const jolt = await createWorld(scene, { engine: "jolt" });

function distanceIn(world, { from, to, radius, direction, limit }) {
  const options = { distance: limit };
  const isSphere = from.every((x, axis) => x === to[axis]);
  const shape = isSphere ? { position: from, radius } : { from, to, radius };
  const hit = radius === 0 ? world.raycast(from, direction, options) : world.sweep(shape, direction, options);
  return hit?.distance ?? limit;
}

function verdictOn(ours) {
  const theirs = distanceIn(physx, ours);
  if (Math.abs(theirs - ours.distance) <= MILLIMETRE) return "agree";
  if (theirs >= ours.least - MILLIMETRE && theirs <= ours.most + MILLIMETRE) return "grazing";
  if (ours.radius > 0 && Math.abs(distanceIn(jolt, ours) - ours.distance) <= MILLIMETRE) return "asJolt";
  console.log("PhysX has", theirs, "for", JSON.stringify(ours));
  return "wrong";
}

const count = { all: 0, hits: 0, agree: 0, grazing: 0, asJolt: 0, wrong: 0 };
for await (const line of createInterface({ input: process.stdin })) {
  const ours = JSON.parse(line);
  count.all++;
  if (ours.distance < ours.limit) count.hits++;
  count[verdictOn(ours)]++;
}
physx.dispose();
jolt.dispose();

console.log(`${basename(path)} against PhysX: ${JSON.stringify(count)}`);
assert.equal(count.wrong, 0);
assert.ok(count.hits > count.all / 4, "too few queries meet the level");
assert.ok(count.grazing + count.asJolt <= MOST_EXCUSED * count.all, "too many queries are excused");
