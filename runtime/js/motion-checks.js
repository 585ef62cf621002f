// Checks curves, rigs and skeletons. sceneconfig/check_motion.go has the same rules in the same order.

import { SHAPES } from "./description.js";
import { damaged, dangling } from "./fault.js";
import { widthOf } from "./track.js";

/** @import {Entity, Hitbox, Rig, Scene, Track} from "./types.js" */

/** Throws the first fault. @param {Pick<Scene, "entities" | "prefabs" | "rig" | "skeletons">} scene */
export function checkMotion(scene) {
  checkMoving("", scene);
  scene.prefabs.forEach((prefab, i) => checkMoving(`/prefabs/${i}`, prefab));
  scene.skeletons?.forEach((skeleton, i) => checkRig(`/skeletons/${i}`, skeleton, []));
}

/** @type {(pointer: string, owner: {entities: Entity[], rig?: Rig}) => void} */
function checkMoving(pointer, { entities, rig }) {
  entities.forEach(({ curve }, i) => {
    if (!curve || curve.points.length >= 2) return;
    const at = `${pointer}/entities/${i}/curve/points/${curve.points.length}`;
    throw damaged("missing", at, "is missing; a curve has two points or more");
  });
  if (rig) checkRig(`${pointer}/rig`, rig, entities);
}

/** `entities` are those that its pivots may name. @type {(pointer: string, rig: Rig, entities: Entity[]) => void} */
function checkRig(pointer, { pivots = [], hitboxes = [], clips = [] }, entities) {
  const known = new Set(entities.map((entity) => entity.id));
  const placed = new Set();
  pivots.forEach(({ parent = -1, entity }, i) => {
    const at = `${pointer}/pivots/${i}`;
    if (parent >= i) throw damaged("index", `${at}/parent`, `is ${parent}, which is not an earlier pivot`);
    if (!entity) return;
    if (!known.has(entity)) throw dangling(`${at}/entity`, entity);
    if (placed.has(entity)) throw damaged("id", `${at}/entity`, `is ${entity}, which is repeated`);
    placed.add(entity);
  });
  hitboxes.forEach((hitbox, i) => checkHitbox(`${pointer}/hitboxes/${i}`, hitbox, pivots.length));
  clips.forEach(({ tracks = [] }, i) => {
    tracks.forEach((track, k) => checkTrack(`${pointer}/clips/${i}/tracks/${k}`, track, pivots.length));
  });
}

/** @type {(pointer: string, index: number) => Error} */
const noSuchPivot = (pointer, index) => damaged("index", pointer, `is ${index}, and there is no such pivot`);

/** @type {(pointer: string, hitbox: Hitbox & Record<string, any>, pivots: number) => void} */
function checkHitbox(pointer, hitbox, pivots) {
  if (hitbox.bone >= pivots) throw noSuchPivot(`${pointer}/bone`, hitbox.bone);
  for (const key of SHAPES[hitbox.type].keys) {
    const isZero = [hitbox[key] ?? 0].flat().some((x) => Math.fround(x) === 0);
    if (isZero) throw damaged("missing", `${pointer}/${key}`, "is missing or zero");
  }
}

/** @type {(pointer: string, track: Track, pivots: number) => void} */
function checkTrack(pointer, track, pivots) {
  const { pivot, times, values } = track;
  if (pivot >= pivots) throw noSuchPivot(`${pointer}/pivot`, pivot);
  if (times.length === 0) throw damaged("missing", `${pointer}/times/0`, "is missing; a track has one key or more");
  for (let i = 1; i < times.length; i++) {
    const rises = Math.fround(times[i]) > Math.fround(times[i - 1]);
    if (!rises) throw damaged("range", `${pointer}/times/${i}`, "is not later than the time before it");
  }
  const wanted = times.length * widthOf(track) * (track.interpolation === "cubic" ? 3 : 1);
  if (values.length !== wanted) {
    throw damaged("type", `${pointer}/values`, `has ${values.length} numbers, and its times need ${wanted}`);
  }
}
