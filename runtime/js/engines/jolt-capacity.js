// Jolt's capacities and its heap are fixed when a world is made, so they are chosen from the scene.

/** @import Jolt from "jolt-physics" */
/** @import {Entity, Scene} from "../types.js" */

/** @typedef {{bodies: number, contacts: number, pairs: number, stepBytes: number}} Capacity */

export const STILL = 0;
export const MOVING = 1;
/** Room for bodies beyond those of the scene and its pools. */
export const SPARE_BODIES = 10000;

const MEGABYTE = 2 ** 20;
/** Jolt's defaults, which are kept as the least. */
const LEAST_CONTACTS = 10240;
const DEFAULT_STEP_BYTES = 10 * MEGABYTE;
/** Crates in a dense pile share about this many contacts each. */
const CONTACTS_PER_COLLIDER = 4;
/** Pairs count once their boxes overlap, whether or not they touch. */
const PAIRS_PER_CONTACT = 2;
/** Contacts for what may be spawned, if the scene has a prefab that moves. */
const SPARE_CONTACTS = 20000;
/** With their pairs, these take about 64 MB, which leaves half of the heap to bodies and shapes. */
const MOST_CONTACTS = 64000;
/** What a step sets aside, in bytes. In jolt-physics 1.1.2, 50,000 contacts took from 24 to 26 million. */
const STEP_BYTES_PER_CONTACT = 512;
const STEP_BYTES_PER_BODY = 160;
const STEP_BYTES_BESIDES = 2 * MEGABYTE;

/** @type {(entities: Entity[]) => number} */
function movingColliders(entities) {
  const moving = entities.filter(({ body }) => body?.type !== undefined && body.type !== "static");
  return moving.reduce((sum, { colliders = [] }) => sum + colliders.length, 0);
}

/** @type {(scene: Scene) => Capacity} */
export function capacityFor(scene) {
  let bodies = scene.entities.length + SPARE_BODIES;
  let colliders = movingColliders(scene.entities);
  for (const { name, entities } of scene.prefabs) {
    const pooled = scene.pools.get(name) ?? 0;
    bodies += pooled * entities.length;
    colliders += pooled * movingColliders(entities);
  }
  const spare = scene.prefabs.some(({ entities }) => movingColliders(entities) > 0) ? SPARE_CONTACTS : 0;
  const contacts = Math.min(LEAST_CONTACTS + CONTACTS_PER_COLLIDER * colliders + spare, MOST_CONTACTS);
  const stepBytes = STEP_BYTES_PER_CONTACT * contacts + STEP_BYTES_PER_BODY * bodies + STEP_BYTES_BESIDES;
  return { bodies, contacts, pairs: Math.max(PAIRS_PER_CONTACT * contacts, 65536), stepBytes };
}

/**
 * The bindings leave out mTempAllocatorSize, and a step aborts if that is too small for the contacts. It is the
 * fourth word of JoltSettings (JoltJS.h), and is written only if it holds its default there.
 * @type {(J: typeof Jolt, settings: Jolt.JoltSettings, bytes: number) => void}
 */
function setStepBytes(J, settings, bytes) {
  const word = J.getPointer(settings) / 4 + 3;
  if (J.HEAPU32[word] === DEFAULT_STEP_BYTES) {
    J.HEAPU32[word] = bytes;
  } else if (bytes > DEFAULT_STEP_BYTES) {
    throw new Error("this build of jolt-physics cannot be sized for the scene; use version 1.1.2");
  }
}

/** @type {(J: typeof Jolt, capacity: Capacity) => Jolt.JoltInterface} */
export function createInterface(J, capacity) {
  const pairs = new J.ObjectLayerPairFilterTable(2);
  const layers = new J.BroadPhaseLayerInterfaceTable(2, 2);
  for (const layer of [STILL, MOVING]) {
    pairs.EnableCollision(layer, MOVING);
    layers.MapObjectToBroadPhaseLayer(layer, new J.BroadPhaseLayer(layer));
  }
  const settings = new J.JoltSettings();
  settings.mMaxBodies = capacity.bodies;
  settings.mMaxBodyPairs = capacity.pairs;
  settings.mMaxContactConstraints = capacity.contacts;
  setStepBytes(J, settings, capacity.stepBytes);
  settings.mObjectLayerPairFilter = pairs;
  settings.mBroadPhaseLayerInterface = layers;
  settings.mObjectVsBroadPhaseLayerFilter = new J.ObjectVsBroadPhaseLayerFilterTable(layers, 2, pairs, 2);
  return new J.JoltInterface(settings);
}

/** @type {(where: string, what: string, cause?: unknown) => Error} */
function outOfMemory(where, what, cause) {
  const advice = "publish with cook, simplify the scene, or use another engine";
  return new Error(`${where}: Jolt's 128 MB of memory has no room for ${what}; ${advice}`, { cause });
}

/**
 * Refuses in advance what would not fit, which leaves the world usable.
 * @type {(J: typeof Jolt, bytes: number, where: string, what: string) => void}
 */
export function needMemory(J, bytes, where, what) {
  if (bytes > J.JoltInterface.prototype.sGetFreeMemory()) throw outOfMemory(where, what);
}

/**
 * Turns the module's abort, which is all that it does when memory runs out, into an error.
 * @template T
 * @param {string} where
 * @param {string} what
 * @param {() => T} work
 */
export function explainingAborts(where, what, work) {
  try {
    return work();
  } catch (cause) {
    const isOutOfMemory = cause instanceof Error && cause.message.startsWith("Aborted(OOM)");
    throw isOutOfMemory ? outOfMemory(where, what, cause) : cause;
  }
}
