// Runs the fixtures that every language's loader shares. fixtures/README.md has their rules.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { withDefaults } from "../format.js";
import { loadScene } from "../scene.js";

const good = new URL("../../../fixtures/good/", import.meta.url);
const damaged = new URL("../../../fixtures/damaged/", import.meta.url);

const scenesIn = (folder) => readdirSync(folder).filter((name) => name.endsWith(".scene.json"));
const readJson = (name, folder) => JSON.parse(readFileSync(new URL(name, folder), "utf8"));
const triples = (list) => Array.from({ length: list.length / 3 }, (_, i) => [...list.subarray(3 * i, 3 * i + 3)]);

function meaningOf(scene) {
  const meaning = withDefaults("Scene", { ...scene, meshes: [] });
  meaning.meshes = scene.meshes.map((mesh) => ({
    vertices: triples(mesh.vertices),
    triangles: triples(mesh.indices),
    faces: (mesh.faces ?? []).map((faces) => withDefaults("Faces", faces)),
  }));
  meaning.heightfields = meaning.heightfields.map((field, i) => ({ ...field, samples: [...scene.heightfields[i].samples] }));
  return meaning;
}

/** An object that is not empty may have more keys than its meaning, since later releases add some. */
function assertMeans(got, want, pointer) {
  if (typeof want === "number" && typeof got === "number") {
    const same = got === want || (!Number.isInteger(want) && Math.fround(got) === Math.fround(want));
    assert.ok(same, `${pointer} is ${got}, want ${want}`);
  } else if (want && got && typeof want === "object" && Object.keys(want).length > 0) {
    if (Array.isArray(want)) assert.equal(got.length, want.length, pointer);
    for (const key of Object.keys(want)) assertMeans(got[key], want[key], `${pointer}/${key}`);
  } else {
    assert.deepEqual(got, want, pointer);
  }
}

describe("good fixtures", () => {
  for (const name of scenesIn(good)) {
    test(name, async () => {
      const scene = await loadScene(new URL(name, good));
      assertMeans(meaningOf(scene), readJson(name.replace(".scene.", ".meaning."), good), "");
    });
  }
});

describe("damaged fixtures", () => {
  const faults = readJson("faults.json", damaged);
  test("each has a fault", () => assert.deepEqual(scenesIn(damaged).sort(), Object.keys(faults).sort()));
  for (const [name, fault] of Object.entries(faults)) {
    test(name, () => assert.rejects(loadScene(new URL(name, damaged)), fault));
  }
});
