// Poses a skeleton with three.js for the number of frames on standard input. It prints the
// seconds that a frame takes once the code is warm, and where the last one leaves each bone.
import { readFileSync } from "node:fs";
import { json } from "node:stream/consumers";
import { AnimationMixer, Bone, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const frames = Number(await json(process.stdin));
const glb = new Uint8Array(readFileSync(process.argv[2]));
const { scene, animations } = await new GLTFLoader().parseAsync(glb.buffer, "");
/** @type {Bone[]} */
const bones = [];
scene.traverse((node) => {
  if (node instanceof Bone) bones.push(node);
});
const mixer = new AnimationMixer(scene);
mixer.clipAction(animations[0]).play();

/** Only the bones are updated, and not the skin's matrices. @param {number} count */
function pose(count) {
  mixer.setTime(0);
  const start = performance.now();
  for (let frame = 0; frame < count; frame++) {
    mixer.update(1 / 60);
    bones[0].updateMatrixWorld();
  }
  return (performance.now() - start) / 1000 / count;
}

pose(frames / 5);
const seconds = pose(frames);
const positions = bones.map((bone) => [bone.name, new Vector3().setFromMatrixPosition(bone.matrixWorld).toArray()]);
console.log(JSON.stringify({ seconds, bones: Object.fromEntries(positions) }));
