// Reads a scene file's path and lists of times and distances from standard input, and prints the poses of each
// entity's hitboxes and the points of its curve. sceneconfig's tests compare them with Go's.
import { json } from "node:stream/consumers";
import { storedPose } from "../math.js";
import { Playback } from "../playback.js";
import { Route } from "../route.js";
import { loadScene } from "../scene.js";
import { Skeleton } from "../skeleton.js";

const { file, times, distances } = await json(process.stdin);
const scene = await loadScene(file);
const numbers = [];
for (const entity of scene.entities) {
  const rig = scene.skeletons[entity.skeleton];
  const pose = storedPose(entity);
  const target = new Skeleton({ scene, room: scene.rooms[0] }, { pose, parts: [] }, rig);
  const own = [];
  for (const loop of [false, true]) {
    for (const clip of rig.clips) {
      const playback = new Playback(clip.name, [{ target, clip, tracks: clip.tracks }], { loop }, new Set());
      for (const time of times) {
        playback.seek(time);
        own.push(...target.hitboxes().flatMap(({ position, rotation }) => [...position, ...rotation]));
      }
    }
  }
  const route = new Route(entity.curve, pose);
  own.push(route.length);
  for (const { position, direction } of distances.map((distance) => route.at(distance))) own.push(...position, ...direction);
  numbers.push(own);
}
console.log(JSON.stringify(numbers));
