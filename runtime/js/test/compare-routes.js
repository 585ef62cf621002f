// Imports a navigation mesh into Detour, and holds it to the routes that package navmesh found, which are on standard input.
// usage: node compare-routes.js FILE.navmesh
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename } from "node:path";

import { importNavMesh, init, NavMeshQuery, QueryFilter } from "@recast-navigation/core";

await init();
const file = readFileSync(process.argv[2]);
const { navMesh } = importNavMesh(new Uint8Array(file));
const query = new NavMeshQuery(navMesh, { maxNodes: 65535 });
query.defaultQueryHalfExtents = { x: 0.5, y: 0.5, z: 0.5 };

const length = file.readUInt32LE(file.length - 8);
const about = JSON.parse(file.subarray(-8 - length, -8).toString());
const filter = new QueryFilter();
(about.areas ?? []).forEach(({ cost }, area) => filter.setAreaCost(area, cost));

const point = ([x, y, z]) => ({ x, y, z });
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);

/** Returns the length of Detour's route, or -1 if it does not arrive. */
function lengthOf([from, to]) {
  const most = 4096;
  const { success, path } = query.computePath(point(from), point(to), { filter, maxPathPolys: most, maxStraightPathPoints: most });
  assert.ok(success, `Detour finds no polygon at ${from} or ${to}`);
  const arrives = distance(path.at(-1), point(to)) < 0.02;
  return arrives ? path.slice(1).reduce((sum, corner, i) => sum + distance(corner, path[i]), 0) : -1;
}

const answers = JSON.parse(readFileSync(0, "utf8"));
let ours = 0;
let theirs = 0;
let arrived = 0;
let alike = 0;
for (const { trip, length } of answers) {
  const found = lengthOf(trip);
  assert.equal(found >= 0, length >= 0, `${JSON.stringify(trip)} is ${length} m, and in Detour ${found} m`);
  if (length >= 0) {
    ours += length;
    theirs += found;
    arrived++;
    alike += Math.abs(found - length) <= 0.05 * length + 0.01 ? 1 : 0;
  }
}
console.log(
  `${basename(process.argv[2])}: the same ${arrived} of ${answers.length} trips arrive; ` +
    `${alike} are within 5% of Detour's length, and together ${((100 * ours) / theirs).toFixed(1)}% of it`,
);
assert.ok(arrived > answers.length / 2 && arrived < answers.length, "some trips must arrive, and some must not");
assert.ok(ours <= 1.02 * theirs && ours >= 0.95 * theirs, "the routes differ in length");

for (const door of about.doors) {
  for (const reference of door.polygons) {
    assert.equal(navMesh.getPolyFlags(reference).flags, 3, `a polygon of the door ${door.entity} is not marked`);
  }
}
