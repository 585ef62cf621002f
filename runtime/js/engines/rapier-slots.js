// Keeps the lowest handles for colliders of triangles.
//
// Rapier orders a pair by its handles. Where the triangles come second, parry moves the corrected normal as if it
// were a point (project_local_normal2 in normals_constraint.rs), and hulls, capsules and cylinders tip and sink.
import R from "@dimforge/rapier3d-compat";
import { isTriangles } from "../part.js";

/** @import {Collider, Entity, Scene} from "../types.js" */

/** Room for the triangle colliders of spawned prefabs, beyond those of the scene and its pools. */
export const SPARE_SLOTS = 2000;

/**
 * No fewer than the pieces that a collider's triangles are split into.
 * @type {(scene: Scene, collider: Collider) => number}
 */
function mostPieces(scene, collider) {
  const shape = scene.shapes[collider.shape];
  if (!isTriangles({ shape })) return 0;
  const source = shape.type === "heightfield" ? scene.heightfields[shape.heightfield ?? 0] : undefined;
  const { faces = [] } = source ?? scene.meshes["mesh" in shape ? shape.mesh : 0];
  const materials = new Set(faces.map((run) => run.material)).size || 1;
  const sides = new Set(faces.map((run) => run.twoSided === true));
  // A two-sided sheet has a piece for each side, and the one-sided triangles may have another.
  return materials * (sides.has(true) ? 1 + sides.size : 1);
}

/** @type {(scene: Scene, entities: Entity[]) => number} */
function slotsOf(scene, entities) {
  return entities.flatMap((entity) => entity.colliders ?? []).reduce((sum, each) => sum + mostPieces(scene, each), 0);
}

/** Rapier reuses the handle that was freed last, so a disabled collider holds each slot until it is needed. */
export class Slots {
  /**
   * Undefined while every collider is one of triangles, when no slot needs holding.
   * @type {R.Collider[] | undefined}
   */
  #holders;
  /** @type {Set<R.Collider>} */
  #claimed = new Set();
  #holder = R.ColliderDesc.ball(1).setEnabled(false);
  #count;
  #world;

  /** @param {R.World} world with no collider yet @param {Scene} scene */
  constructor(world, scene) {
    this.#world = world;
    this.#count = slotsOf(scene, scene.entities);
    let spare = 0;
    for (const prefab of scene.prefabs) {
      const each = slotsOf(scene, prefab.entities);
      this.#count += each * (scene.pools.get(prefab.name) ?? 0);
      if (each > 0) spare = SPARE_SLOTS;
    }
    this.#count += spare;
  }

  get isFull() {
    return this.#holders?.length === 0;
  }

  /** Makes a collider that is not of triangles. @param {R.ColliderDesc} desc @param {R.RigidBody} parent */
  createAbove(desc, parent) {
    const unclaimed = Math.max(0, this.#count - this.#claimed.size);
    this.#holders ??= Array.from({ length: unclaimed }, () => this.#world.createCollider(this.#holder));
    return this.#world.createCollider(desc, parent);
  }

  /**
   * Makes a collider of triangles, in a slot if one is left.
   * @param {R.ColliderDesc} desc
   * @param {R.RigidBody} parent
   */
  createWithin(desc, parent) {
    if (this.isFull) return this.#world.createCollider(desc, parent);
    const holder = this.#holders?.pop();
    if (holder) this.#world.removeCollider(holder, false);
    const collider = this.#world.createCollider(desc, parent);
    this.#claimed.add(collider);
    return collider;
  }

  /** Removes a collider if it is in a slot, and holds the slot again. @param {R.Collider} collider */
  release(collider) {
    if (!this.#claimed.delete(collider)) return;
    this.#world.removeCollider(collider, true);
    this.#holders?.push(this.#world.createCollider(this.#holder));
  }
}
