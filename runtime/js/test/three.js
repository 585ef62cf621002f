// Holds published clips to an outside reader: three.js plays the source file beside the world.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { MeshoptDecoder } from "meshoptimizer";
import { AnimationMixer, LoopOnce, Matrix4, Quaternion, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { createWorld, loadScene } from "../index.js";
import { RADIANS, add, poseOf, scale, turn } from "../math.js";
import { animatedGLB, moves, turns } from "./animated.js";
import { box, publishFile, random, range } from "./harness.js";

const MILLIMETRE = 0.001;
const next = random(16);
const vector = (size) => range(3).map(() => size * (2 * next() - 1));
const rotation = (size = 1.5) => turn(vector(size));

/** Channels that move and turn a node, with a few keys at uneven times. */
function keyed(interpolation, clip = "Go") {
  const keys = (value, slope) => range(5).map((i) => {
    const time = 0.05 + 0.4 * i + 0.2 * next();
    return interpolation === "CUBICSPLINE" ? [time, slope(), value(), slope()] : [time, value()];
  });
  return [
    moves(clip, keys(() => vector(2), () => vector(4)), interpolation),
    turns(clip, keys(rotation, () => [...vector(0.5), 0.2]), interpolation),
  ];
}

/** A smooth swing about a place, with a key in every frame, as Blender exports it. */
function baked(place = vector(2), travel = 1, clip = "Go") {
  const [along, axis, phase] = [vector(travel), vector(0.6), 6 * next()];
  const keys = (valueAt) => range(121).map((frame) => [frame / 60, valueAt(Math.sin(phase + frame / 40))]);
  return [moves(clip, keys((s) => add(place, along, s))), turns(clip, keys((s) => turn(scale(axis, s))))];
}

const group = (name, more, ...children) => ({ name, t: vector(3), r: rotation(), ...more, children });
const mover = (name, more, ...children) => group(name, { body: "kinematic", collider: box(), ...more }, ...children);
const INTERPOLATIONS = ["STEP", "LINEAR", "CUBICSPLINE"];
const eachKind = (prefix) => INTERPOLATIONS.map((kind) => mover(prefix + kind, { channels: keyed(kind) }));

function bone(name, t, ...children) {
  return { name, t, r: rotation(0.3), limb: [0.1, 0.4, 0.12], channels: baked(t, name === "Hips" ? 0.3 : 0), children };
}

function figure(more) {
  const hand = { ...bone("Hand", [0, 0.4, 0]), channels: keyed("CUBICSPLINE").slice(1) };
  const spine = bone("Spine", [0, 0.4, 0], bone("Head", [0, 0.4, 0]), bone("Arm", [0.2, 0.3, 0], hand));
  const leg = { ...bone("Leg", [0.1, -0.5, 0]), channels: keyed("STEP").slice(1) };
  const hips = bone("Hips", [0, 1, 0], spine, leg);
  return group("Figure", { hitboxes: { minSize: 0.01 }, ...more }, hips, { name: "Skin", skin: true });
}

const nested = () => [
  group("Crane", { channels: keyed("LINEAR") }, mover("Carried", {}), group("Still", {}, ...eachKind("Inner"))),
  mover("Train", { channels: keyed("CUBICSPLINE") },
    group("Hinge", { channels: keyed("LINEAR") }, mover("Door", {}, mover("Handle", { channels: keyed("STEP") }))),
    group("Fitting", { body: "static" }, mover("Lamp", {}))),
];
const mirrored = () => [[-1, 1, 1], [2, -2, 2], [-1, -1, 1], [-0.5, -0.5, -0.5]].map((s, i) => (
  group(`Mirror${i}`, { s, channels: i % 2 ? keyed("LINEAR") : [] }, ...eachKind(`Mirrored${i}`))
));
const chain = () => [
  group("Base", { channels: baked() }, mover("Boom", { channels: baked() }, mover("Hook", { channels: baked() }))),
];
const unity = { coordinates: "unity" };

const cases = {
  "step, linear and cubic keys, on several entities": { nodes: eachKind("Box") },
  "animated parents": { nodes: nested() },
  "scaled parents": { nodes: [
    group("Large", { s: [3, 3, 3], channels: keyed("LINEAR") }, ...eachKind("InLarge")),
    group("Stretched", { s: [2, 1, 0.5] }, mover("Slider", { r: undefined, channels: keyed("CUBICSPLINE").slice(0, 1) })),
    mover("Oblong", { s: [1, 2, 3], channels: keyed("LINEAR") }),
  ] },
  "mirrored parents": { nodes: [...mirrored(), mover("Flipped", { s: [1, 1, -1], channels: keyed("LINEAR") })] },
  "baked keys": { nodes: chain(), mostKeys: 0.75 * 6 * 121 },
  "a prefab": { nodes: [{ name: "Kit", definePrefab: "Kit", children: [...nested(), ...mirrored()] }], prefab: "Kit" },
  "unity coordinates": { nodes: [...nested(), ...mirrored()], project: unity },
  "quantized tracks": { nodes: [...chain(), ...eachKind("Box")], packing: "quantized" },
  "meshopt-compressed tracks": { nodes: [...chain(), ...eachKind("Box").slice(0, 2)], packing: "meshopt" },
  bones: { nodes: [figure({})], hitboxes: 6 },
  "bones of a scaled figure in a group that moves": {
    nodes: [group("Raft", { channels: keyed("LINEAR") }, figure({ s: [1.5, 1.5, 1.5] }))], hitboxes: 6,
  },
  "bones of a mirrored, kinematic figure in unity coordinates": {
    nodes: [figure({ s: [-1, 1, 1], body: "kinematic", channels: baked() })], project: unity, hitboxes: 6,
  },
  "bones of a kinematic figure on a lift": {
    nodes: [mover("Lift", { channels: baked() }, figure({ body: "kinematic" }))], hitboxes: 6,
  },
  "bones of a prefab": { nodes: [{ name: "Kit", definePrefab: "Kit", children: [figure({})] }], prefab: "Kit", hitboxes: 6 },
};

const matrixOf = ({ position, rotation: q }) => (
  new Matrix4().compose(new Vector3(...position), new Quaternion(...q).normalize(), new Vector3(1, 1, 1))
);

/** What a clip may move: each has the name of its node, and gives its pose. */
function watched(world, bodies) {
  const entities = bodies.filter((body) => body.type === "kinematic");
  const hitboxes = bodies.flatMap((body) => world.hitboxes(body).map(({ bone: name }, i) => (
    { name, isHitbox: true, pose: () => world.hitboxes(body)[i] }
  )));
  return [...entities.map((body) => ({ name: body.entity.name, pose: () => body.pose })), ...hitboxes];
}

async function compare({ nodes, project, packing, prefab, hitboxes = 0, mostKeys = Infinity }) {
  const glb = await animatedGLB(nodes, packing);
  const scene = await loadScene(publishFile("level.glb", glb, project));
  const source = await new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).parseAsync(glb.slice().buffer, "");
  const keys = scene.rig?.clips[0].tracks.reduce((sum, track) => sum + track.times.length, 0) ?? 0;
  assert.ok(keys <= mostKeys, `${keys} keys are published`);

  const world = await createWorld(scene);
  const at = prefab ? { position: vector(5), rotation: rotation() } : poseOf({});
  const instance = prefab && world.spawn(prefab, at);
  const things = watched(world, [...(instance ?? world).bodies.values()]);
  assert.equal(things.filter((thing) => thing.isHitbox).length, hitboxes);
  assert.ok(things.length > 0);

  const space = matrixOf(at).scale(new Vector3(project?.coordinates === "unity" ? -1 : 1, 1, 1));
  const drawn = (name) => {
    const node = source.scene.getObjectByName(name);
    node.updateWorldMatrix(true, false);
    return space.clone().multiply(node.matrixWorld);
  };
  // Each is fixed to its node as it is at rest.
  const offsets = things.map(({ name, pose }) => drawn(name).invert().multiply(matrixOf(pose())));

  const mixer = new AnimationMixer(source.scene);
  const action = mixer.clipAction(source.animations[0]).setLoop(LoopOnce).play();
  const playback = world.play("Go", { on: instance });
  assert.equal(playback.duration, source.animations[0].duration);
  const worst = { distance: 0, degrees: 0 };
  while (playback.playing) {
    world.step(0.0137);
    action.time = playback.time;
    mixer.update(0);
    things.forEach(({ name, pose }, i) => {
      const want = { position: new Vector3(), rotation: new Quaternion() };
      drawn(name).multiply(offsets[i]).decompose(want.position, want.rotation, new Vector3());
      const got = pose();
      const distance = want.position.distanceTo(new Vector3(...got.position));
      const degrees = want.rotation.normalize().angleTo(new Quaternion(...got.rotation).normalize()) / RADIANS;
      assert.ok(distance <= MILLIMETRE && degrees <= 0.1, `${name} is off by ${distance} m and ${degrees} degrees at ${action.time} s`);
      worst.distance = Math.max(worst.distance, distance);
      worst.degrees = Math.max(worst.degrees, degrees);
    });
  }
  assert.equal(action.time, playback.duration);
  world.dispose();
  return `at most ${(worst.distance / MILLIMETRE).toFixed(3)} mm and ${worst.degrees.toFixed(3)} degrees`;
}

describe("clips agree with three.js", () => {
  for (const [name, level] of Object.entries(cases)) test(name, async (t) => t.diagnostic(await compare(level)));
});
