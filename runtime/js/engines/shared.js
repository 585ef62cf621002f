import { materialsOf } from "../faces.js";
import { add, rotate } from "../math.js";

/** @import {Part} from "../body.js" */
/** @import {EngineHit, Host} from "../types.js" */

/** The width of what stands in for an endless plane, in metres. */
export const PLANE_SIZE = 2000;

/** Stands in for endless forces and distances, which engines refuse. */
export const HUGE = 1e30;

/**
 * Makes a part's triangle mesh a hull, or its plane a box, where an engine takes neither.
 * @type {(host: Host, part: Part, where: string) => void}
 */
export function makeConvex(host, part, where) {
  const { shape, body } = part;
  if (shape.type === "mesh") {
    host.warn(body.entity.path, `a triangle mesh ${where} is replaced by its hull`);
    part.shape = { type: "convex", mesh: shape.mesh };
    if (!part.variesByFace) return;
    if (!part.trigger) host.warn(body.entity.path, "the hull of a mesh has one material: the collider's");
    part.runs = [];
    part.variesByFace = false;
  } else if (shape.type === "plane") {
    host.warn(body.entity.path, `a plane ${where} is replaced by a box ${PLANE_SIZE} m wide and 10 m deep`);
    part.shape = { type: "box", size: [PLANE_SIZE, 10, PLANE_SIZE] };
    part.position = add(part.position, rotate(part.rotation, [0, -5, 0]));
  }
}

/**
 * How much to enlarge a hull before an engine rebuilds it, and to shrink it after.
 * Jolt and PhysX merge vertices within about a millimetre, before any scale is applied.
 * @param {Float32Array} vertices
 */
export function enlargement(vertices) {
  const reach = vertices.reduce((most, x, i) => Math.max(most, Math.abs(x - vertices[i % 3])), 0);
  return reach > 0 && reach < 1 ? 2 ** Math.ceil(-Math.log2(reach)) : 1;
}

/** For engines that have one coefficient of friction. @type {(host: Host, part: Part) => void} */
export function checkFriction(host, part) {
  for (const { name, staticFriction, dynamicFriction } of materialsOf(part)) {
    if (staticFriction === dynamicFriction) continue;
    host.warn(`material ${name}`, "staticFriction is ignored; dynamicFriction also holds at rest");
  }
}

/** @type {(hits: EngineHit[]) => EngineHit | undefined} */
export const nearest = (hits) => hits.sort((a, b) => a.distance - b.distance)[0];

/** @template K, V @param {Map<K, V>} cache @param {K} key @param {() => V} make @returns {V} */
export function cached(cache, key, make) {
  if (!cache.has(key)) cache.set(key, make());
  return /** @type {V} */ (cache.get(key));
}

/** Owns short-lived objects in an engine's WebAssembly memory, which is not garbage collected. */
export class Scratch {
  /** @type {unknown[]} */
  #objects = [];
  #destroy;

  /** @param {(object: unknown) => void} destroy */
  constructor(destroy) {
    this.#destroy = destroy;
  }

  /** @template T @param {T} object @returns {T} */
  own(object) {
    this.#objects.push(object);
    return object;
  }

  /**
   * Wraps a function so that what it owns is freed when it returns.
   * @template {unknown[]} A
   * @template R
   * @param {(...args: A) => R} f
   * @returns {(...args: A) => R}
   */
  scoped(f) {
    return (...args) => {
      const mark = this.#objects.length;
      try {
        return f(...args);
      } finally {
        while (this.#objects.length > mark) this.#destroy(this.#objects.pop());
      }
    };
  }
}
