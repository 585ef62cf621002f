// ksbuild export --client, on files that another library writes and reads.
import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Document, NodeIO } from "@gltf-transform/core";
import { ALL_EXTENSIONS, EXTMeshoptCompression, KHRDracoMeshCompression } from "@gltf-transform/extensions";
import draco from "draco3dgltf";
import validator from "gltf-validator";
import { MeshoptDecoder, MeshoptEncoder } from "meshoptimizer";
import { folder, ksbuild, root } from "./harness.js";
import { cube } from "./meshes.js";

const PIXEL = Buffer.from("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==", "base64");
const SECRET_CORNER = 61.375;

await Promise.all([MeshoptDecoder.ready, MeshoptEncoder.ready]);
const io = new NodeIO().registerExtensions(ALL_EXTENSIONS).registerDependencies({
  "meshopt.decoder": MeshoptDecoder, "meshopt.encoder": MeshoptEncoder,
  "draco3d.decoder": await draco.createDecoderModule(), "draco3d.encoder": await draco.createEncoderModule(),
});

/** A wall and a server-only vault, each with a texture. The library puts their accessors into shared views. */
function level(compression) {
  const document = new Document();
  const [buffer, scene] = [document.createBuffer(), document.createScene()];
  const accessor = (type, array) => document.createAccessor().setBuffer(buffer).setType(type).setArray(array);
  for (const [name, size] of [["SecretVault", 2 * SECRET_CORNER], ["Wall", 2]]) {
    const texture = document.createTexture(name).setMimeType("image/png").setURI(`${name}.png`)
      .setImage(Buffer.concat([PIXEL, Buffer.from(name)]));
    const primitive = document.createPrimitive()
      .setAttribute("POSITION", accessor("VEC3", Float32Array.from(cube.vertices.flat(), (x) => x * size)))
      .setAttribute("TEXCOORD_0", accessor("VEC2", new Float32Array(2 * cube.vertices.length)))
      .setIndices(accessor("SCALAR", Uint16Array.from(cube.triangles.flat())))
      .setMaterial(document.createMaterial(name).setBaseColorTexture(texture));
    const extras = name === "Wall" ? { mine: 1 } : { "ks.network.existence": "server" };
    scene.addChild(document.createNode(name).setMesh(document.createMesh(name).addPrimitive(primitive)).setExtras(extras));
  }
  if (compression) document.createExtension(compression).setRequired(true);
  return document;
}

async function exported(dir, file) {
  ksbuild(dir, "export", file, "--client", "--no-cache", "-o", join(dir, "public", "out.glb"));
  const bytes = readFileSync(join(dir, "public", "out.glb"));
  const { issues } = await validator.validateBytes(new Uint8Array(bytes));
  assert.deepEqual(issues.messages.filter(({ severity }) => severity === 0), []);
  return bytes;
}

const forms = {
  "external files": ["level.gltf"],
  glb: ["level.glb"],
  meshopt: ["level.glb", EXTMeshoptCompression],
  Draco: ["level.glb", KHRDracoMeshCompression],
};
for (const [form, [file, compression]] of Object.entries(forms)) {
  test(`export --client keeps the wall and nothing of the vault: ${form}`, async () => {
    const dir = folder();
    await io.write(join(dir, file), level(compression));
    const bytes = await exported(dir, file);
    assert.doesNotMatch(bytes.toString("latin1"), /Secret|61\.3/);
    const corner = Buffer.from(Float32Array.of(SECRET_CORNER).buffer);
    const { json, resources } = await io.binaryToJSON(bytes);
    assert.ok(!bytes.includes(corner));
    for (const { extensions } of json.bufferViews.filter((view) => view.extensions)) {
      const { byteOffset, byteLength, byteStride, count, mode } = extensions.EXT_meshopt_compression;
      const plain = Buffer.alloc(count * byteStride);
      MeshoptDecoder.decodeGltfBuffer(plain, count, byteStride, resources["@glb.bin"].subarray(byteOffset, byteOffset + byteLength), mode);
      assert.ok(!plain.includes(corner));
    }
    assert.deepEqual(json.extensionsRequired, compression && [compression.EXTENSION_NAME]);

    const [before, after] = [await io.read(join(dir, file)), await io.readBinary(bytes)].map((document) => {
      const wall = document.getRoot().listNodes()[1];
      const [primitive] = wall.getMesh().listPrimitives();
      const arrays = [primitive.getIndices(), primitive.getAttribute("POSITION")].map((each) => [...each.getArray()]);
      return [wall.getName(), wall.getExtras(), arrays, [...primitive.getMaterial().getBaseColorTexture().getImage()]];
    });
    assert.deepEqual(after, before);
  });
}

test("export --client takes in only pictures, and overwrites no input", async () => {
  const dir = folder();
  await io.write(join(dir, "level.gltf"), level());
  const linkOf = () => {
    ksbuild(dir, "export", "level.gltf", "--client", "-o", "out.glb");
    return readFileSync(join(dir, "out.glb"), "latin1");
  };
  writeFileSync(join(dir, "Wall.png"), "Secret notes");
  assert.match(linkOf(), /"uri":"Wall.png"/);
  assert.doesNotMatch(linkOf(), /Secret/);
  rmSync(join(dir, "Wall.png"));
  assert.match(linkOf(), /"uri":"Wall.png"/);
  assert.throws(() => ksbuild(dir, "export", "out.glb", "--client", "-o", "./out.glb"), /is an input/);
});

test("export --client of the arena is valid, and lacks the capture zone", async () => {
  const bytes = await exported(folder(), join(root, "examples/arena/arena.gltf"));
  assert.doesNotMatch(bytes.toString("latin1"), /CaptureZone/);
  assert.match(bytes.toString("latin1"), /"name":"Lift"/);
});
