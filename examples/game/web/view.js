// Draws the arena with three.js.
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

/** @import {Shot, Snapshot} from "./messages.js" */

const EYE_HEIGHT = 0.7; // as in ../player.go
const TRACER_MILLISECONDS = 300;

/** @type {(xyz: number[]) => THREE.Vector3} */
const vector = (xyz) => new THREE.Vector3().fromArray(xyz);

/** @param {HTMLCanvasElement} canvas */
export async function startView(canvas) {
  const gltf = await new GLTFLoader().loadAsync("level/arena.glb");
  const response = await fetch("level/arena.client.json");
  const { entities } = /** @type {{entities: {path: string, node: number}[]}} */ (await response.json());
  /** @type {(path: string) => Promise<THREE.Object3D>} */
  const objectAt = (path) => gltf.parser.getDependency("node", Number(entities.find((entity) => entity.path === path)?.node));
  const [lift, guard] = await Promise.all(["Machines/Lift", "Gameplay/Guard"].map(objectAt));
  const mixer = new THREE.AnimationMixer(gltf.scene);
  mixer.clipAction(gltf.animations.filter(({ name }) => name === "Walk")[0]).play();

  const sun = new THREE.DirectionalLight("white", 2);
  sun.position.set(1, 3, 2);
  const avatars = new THREE.Group();
  const avatar = new THREE.Mesh(new THREE.CapsuleGeometry(0.35, 1.1), new THREE.MeshLambertMaterial({ color: "orange" }));
  const tracerMaterial = new THREE.LineBasicMaterial({ color: "red" });
  const scene = new THREE.Scene().add(gltf.scene, avatars, sun, new THREE.HemisphereLight("white", "gray", 1.5));
  scene.background = new THREE.Color("skyblue");
  const camera = new THREE.PerspectiveCamera(70, 1, 0.1, 200);
  const renderer = new THREE.WebGLRenderer({ canvas });

  function resize() {
    renderer.setSize(innerWidth, innerHeight);
    camera.aspect = innerWidth / innerHeight;
    camera.updateProjectionMatrix();
  }
  addEventListener("resize", resize);
  resize();

  return {
    /**
     * Puts the guard and the other players between two snapshots.
     * @type {(from: Snapshot, to: Snapshot, time: number) => void}
     */
    placeOthers(from, to, time) {
      const share = THREE.MathUtils.inverseLerp(from.time, to.time, time);
      guard.position.lerpVectors(vector(from.guard.position), vector(to.guard.position), share);
      guard.quaternion.fromArray(from.guard.rotation).slerp(new THREE.Quaternion().fromArray(to.guard.rotation), share);
      mixer.setTime(time);
      avatars.clear();
      for (const player of to.players.filter(({ id }) => id !== to.you)) {
        const before = from.players.find(({ id }) => id === player.id) ?? player;
        const copy = avatar.clone();
        copy.position.lerpVectors(vector(before.position), vector(player.position), share);
        avatars.add(copy);
      }
    },

    /** @param {Shot} shot */
    showTracer({ from, to }) {
      const muzzle = vector(from).setY(from[1] - 0.2);
      const tracer = new THREE.Line(new THREE.BufferGeometry().setFromPoints([muzzle, vector(to)]), tracerMaterial);
      scene.add(tracer);
      setTimeout(() => tracer.removeFromParent().geometry.dispose(), TRACER_MILLISECONDS);
    },

    /** @type {(player: number[], look: THREE.Euler, liftPosition: number[]) => void} */
    draw(player, look, liftPosition) {
      lift.position.fromArray(liftPosition);
      camera.position.fromArray(player).y += EYE_HEIGHT;
      camera.rotation.copy(look);
      renderer.render(scene, camera);
    },
  };
}
