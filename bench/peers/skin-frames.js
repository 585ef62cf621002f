// Plays a character's clips in three.js, and writes where its skin is in each frame:
//
//   node skin-frames.js FILE FRAMES_PER_SECOND CLIP...
//
// The output is a line of JSON with the triangles, the bones, and the frames' clips and times, and
// then each frame's vertices as float32. The first frame is the pose at rest.
import { readFileSync } from "node:fs";
import { AnimationMixer, LoopOnce, SkinnedMesh, Texture, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const [file, rate, ...names] = process.argv.slice(2);
const loader = new GLTFLoader().register(() => ({ name: "no images", loadTexture: async () => new Texture() }));
const { scene, animations, parser } = await loader.parseAsync(new Uint8Array(readFileSync(file)).buffer, "");

/** @type {SkinnedMesh[]} */
const meshes = [];
scene.traverse((node) => node instanceof SkinnedMesh && meshes.push(node));

/** @type {number[]} */
const corners = [];
let vertices = 0;
for (const { geometry } of meshes) {
  const count = geometry.attributes.position.count;
  for (const index of geometry.index?.array ?? Array(count).keys()) {
    corners.push(vertices + index);
  }
  vertices += count;
}

/** @type {(string | undefined)[][]} the names of each bone and of the nodes above it */
const chains = [];
/** @type {number[]} for each vertex, the chain of the bone that moves it most */
const bones = [];
for (const { geometry, skeleton } of meshes) {
  const { skinIndex, skinWeight } = geometry.attributes;
  for (let i = 0; i < skinIndex.count; i++) {
    const weights = [0, 1, 2, 3].map((k) => skinWeight.getComponent(i, k));
    bones.push(chains.length + skinIndex.getComponent(i, weights.indexOf(Math.max(...weights))));
  }
  for (const bone of skeleton.bones) {
    const chain = [bone.userData.name];
    bone.traverseAncestors((node) => chain.push(node.userData.name));
    chains.push(chain);
  }
}

/** @returns {Float32Array} the vertices of all meshes, in the world's space */
function skin() {
  scene.updateMatrixWorld(true);
  const out = new Float32Array(3 * vertices);
  const point = new Vector3();
  let at = 0;
  for (const mesh of meshes) {
    for (let i = 0; i < mesh.geometry.attributes.position.count; i++, at += 3) {
      mesh.getVertexPosition(i, point).applyMatrix4(mesh.matrixWorld).toArray(out, at);
    }
  }
  return out;
}

const frames = [{ clip: "", time: 0 }];
const poses = [skin()];
const mixer = new AnimationMixer(scene);
for (const [i, clip] of animations.entries()) {
  const name = parser.json.animations[i].name || `#${i}`;
  if (!names.includes(name)) continue;
  const action = mixer.clipAction(clip).setLoop(LoopOnce, 1).play();
  for (let frame = 0; frame / Number(rate) < clip.duration; frame++) {
    action.time = frame / Number(rate);
    mixer.update(0);
    frames.push({ clip: name, time: action.time });
    poses.push(skin());
  }
  action.stop();
}
process.stdout.write(`${JSON.stringify({ vertices, corners, chains, bones, frames })}\n`);
for (const pose of poses) process.stdout.write(new Uint8Array(pose.buffer));
