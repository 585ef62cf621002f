// Writes levels that have animations, skins and lines.
import { Document, NodeIO } from "@gltf-transform/core";
import { EXTMeshoptCompression } from "@gltf-transform/extensions";
import { MeshoptEncoder } from "meshoptimizer";
import { Matrix4, Vector3 } from "three";
import { cube } from "./meshes.js";

/** A channel. `keys` is a list of [time, value], or for a cubic one [time, arriving, value, leaving]. */
const channel = (path) => (clip, keys, interpolation = "LINEAR") => ({ path, clip, keys, interpolation });
export const moves = channel("translation");
export const turns = channel("rotation");

/**
 * A node is {name, t, r, s, children}, and may have `channels`, `line` (a list of points), `limb` (the size of a box
 * of skin that stands on it) and `skin` (true, for a mesh of the limbs beside it). Its other keys are settings.
 * `packing` is "quantized" or "meshopt".
 */
export async function animatedGLB(nodes, packing) {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, array) => document.createAccessor().setBuffer(buffer).setType(type).setArray(array);
  const animations = new Map();

  function animate(node, { path, clip, keys, interpolation }) {
    if (!animations.has(clip)) animations.set(clip, document.createAnimation(clip));
    const values = keys.flatMap(([, ...numbers]) => numbers.flat());
    const output = accessor(path === "rotation" ? "VEC4" : "VEC3", Float32Array.from(values));
    if (packing === "quantized" && path === "rotation") {
      output.setArray(Int16Array.from(values, (x) => Math.round(x * 32767))).setNormalized(true);
    }
    const input = accessor("SCALAR", Float32Array.from(keys, ([time]) => time));
    const sampler = document.createAnimationSampler().setInput(input).setOutput(output).setInterpolation(interpolation);
    const target = document.createAnimationChannel().setSampler(sampler).setTargetNode(node).setTargetPath(path);
    animations.get(clip).addSampler(sampler).addChannel(target);
  }

  function mesh(mode, points, indices, more = {}) {
    const primitive = document.createPrimitive().setMode(mode).setIndices(accessor("SCALAR", Uint16Array.from(indices)));
    const attributes = { POSITION: accessor("VEC3", Float32Array.from(points.flat())), ...more };
    for (const [name, values] of Object.entries(attributes)) primitive.setAttribute(name, values);
    return document.createMesh().addPrimitive(primitive);
  }

  const limbs = new Map();
  function addSkin(node) {
    const joints = [];
    node.getParentNode().traverse((other) => limbs.has(other) && joints.push(other));
    const worlds = joints.map((joint) => new Matrix4().fromArray(joint.getWorldMatrix()));
    const points = joints.flatMap((joint, i) => cube.vertices.map(([x, y, z]) => (
      new Vector3(x, y + 0.5, z).multiply(new Vector3(...limbs.get(joint))).applyMatrix4(worlds[i]).toArray()
    )));
    const perLimb = cube.vertices.length;
    node.setMesh(mesh(4, points, joints.flatMap((_, i) => cube.triangles.flat().map((v) => v + i * perLimb)), {
      JOINTS_0: accessor("VEC4", Uint16Array.from(points.flatMap((_, v) => [Math.floor(v / perLimb), 0, 0, 0]))),
      WEIGHTS_0: accessor("VEC4", Float32Array.from(points.flatMap(() => [1, 0, 0, 0]))),
    }));
    const binds = accessor("MAT4", Float32Array.from(worlds.flatMap((world) => world.invert().toArray())));
    node.setSkin(joints.reduce((skin, joint) => skin.addJoint(joint), document.createSkin().setInverseBindMatrices(binds)));
  }

  const skinned = [];
  function add(parent, { name, t, r, s, children = [], channels = [], line, limb, skin, ...ks }) {
    const node = document.createNode(name).setExtras({ ks });
    node.setTranslation(t ?? [0, 0, 0]).setRotation(r ?? [0, 0, 0, 1]).setScale(s ?? [1, 1, 1]);
    parent.addChild(node);
    for (const each of channels) animate(node, each);
    if (line) node.setMesh(mesh(3, line, line.keys()));
    if (limb) limbs.set(node, limb);
    if (skin) skinned.push(node);
    for (const child of children) add(node, child);
  }

  const scene = document.createScene();
  for (const node of nodes) add(scene, node);
  skinned.forEach(addSkin);
  if (packing === "meshopt") {
    const method = EXTMeshoptCompression.EncoderMethod.FILTER;
    document.createExtension(EXTMeshoptCompression).setRequired(true).setEncoderOptions({ method });
  }
  await MeshoptEncoder.ready;
  const io = new NodeIO().registerExtensions([EXTMeshoptCompression]);
  return io.registerDependencies({ "meshopt.encoder": MeshoptEncoder }).writeBinary(document);
}
