// Decides which of Rapier's colliders meet, and reports their contacts as those of parts.
import R from "@dimforge/rapier3d-compat";
import { pairKey, reports, solves } from "../contact.js";
import { localFaceAt, worldPose } from "../faces.js";
import { add, invert, rotate, scale } from "../math.js";
import { isTriangles } from "../part.js";
import { fromVec, poseOfNative } from "./rapier-math.js";
import { responseOf } from "./rapier-shapes.js";
import { cached } from "./shared.js";

/** @import {Pose, Vec} from "../math.js" */
/** @import {Body, Part} from "../body.js" */
/** @import {ContactPoint, Host} from "../types.js" */
/** @import {Piece} from "./rapier-shapes.js" */

/** A piece in the world. @typedef {{part: Part, piece: Piece, collider: R.Collider}} Member */

/** The gap, in metres, within which two colliders touch. */
const TOUCHING = 0.002;

export class RapierContacts {
  /** By the collider's handle. @type {Map<number, Member>} */
  members = new Map();
  /** The pairs of pieces that touch, for each pair of parts. @type {Map<string, Map<string, Member[]>>} */
  #touching = new Map();
  /**
   * Pieces enabled since the last step. Rapier does not announce again a contact that it never saw end.
   * @type {Set<Member>}
   */
  #revived = new Set();
  /** The pairs of parts that have had an event in this step. @type {Set<string>} */
  #begun = new Set();
  /** What takes a point of the world into each heightfield that has layers. @type {Map<Part, Pose>} */
  #layered = new Map();
  /** Where the dynamic bodies were before this step: a hook may not call into Rapier. @type {Map<Body, Vec>} */
  #centres = new Map();
  #queue = new R.EventQueue(true);
  #host;
  #world;

  /** @param {Host} host @param {R.World} world */
  constructor(host, world) {
    this.#host = host;
    this.#world = world;
  }

  /** Rapier's own groups have 16 bits. @type {R.PhysicsHooks} */
  #hooks = {
    filterContactPair: (first, second) => {
      const a = this.member(first);
      const b = this.member(second);
      if (!this.#isLayerUnder(a, b) || !this.#isLayerUnder(b, a)) return null;
      if (solves(a.part, b.part)) return R.SolverFlags.COMPUTE_IMPULSE;
      return reports(a.part, b.part) ? R.SolverFlags.EMPTY : null;
    },
    filterIntersectionPair: (first, second) => reports(this.member(first).part, this.member(second).part),
  };

  /** @param {number} handle */
  member(handle) {
    return /** @type {Member} */ (this.members.get(handle));
  }

  /** @param {Member} member */
  add(member) {
    this.members.set(member.collider.handle, member);
    if (member.piece.isLayer) this.#layered.set(member.part, member.part);
  }

  /** @param {Member} member */
  remove({ part, collider }) {
    this.members.delete(collider.handle);
    this.#layered.delete(part);
    this.#centres.delete(part.body);
  }

  /** @param {Body} body @param {Member[]} members its own @param {boolean} enabled */
  enable(body, members, enabled) {
    for (const member of members) this.#revived[enabled ? "add" : "delete"](member);
    if (enabled) return;
    for (const [key, pairs] of this.#touching) {
      const [pair] = pairs.values();
      if (pair.some(({ part }) => part.body === body)) this.#touching.delete(key);
    }
  }

  /** Steps the world, and tells the host what touches. @param {Map<Body, R.RigidBody>} dynamics */
  step(dynamics) {
    if (this.#layered.size > 0) this.#locate(dynamics);
    this.#advance();
    this.#queue.drainCollisionEvents((first, second, started) => {
      const a = this.members.get(first);
      const b = this.members.get(second);
      if (a && b) this.#touch(a, b, started);
    });
    for (const member of this.#revived) this.#announce(member);
    this.#revived.clear();
    for (const [key, pairs] of this.#touching) {
      const [[a, b]] = pairs.values();
      const namesFaces = a.part.variesByFace || b.part.variesByFace;
      const mayHaveMoved = namesFaces && ![a, b].every(isAtRest);
      if (!mayHaveMoved && !this.#begun.has(key)) continue;
      const ordered = [...pairs.values()].map((pair) => (pair[0].part === a.part ? pair : [pair[1], pair[0]]));
      this.#host.touch(a.part, b.part, true, ordered.flatMap((pair) => this.#pointsOf(pair)));
    }
    this.#begun.clear();
  }

  dispose() {
    this.#queue.free();
  }

  /** World.step also visits every body and collider from JavaScript, for the sake of soft bodies that have torn. */
  #advance() {
    const w = this.#world;
    if (w.softBodies.len() > 0) return w.step(this.#queue, this.#hooks);
    w.physicsPipeline.step(
      w.gravity, w.integrationParameters, w.islands, w.broadPhase, w.narrowPhase, w.bodies, w.colliders, w.softBodies,
      w.impulseJoints, w.multibodyJoints, w.ccdSolver, this.#queue, this.#hooks,
    );
  }

  /** @param {Map<Body, R.RigidBody>} dynamics */
  #locate(dynamics) {
    for (const part of this.#layered.keys()) this.#layered.set(part, invert(worldPose(part)));
    for (const [body, native] of dynamics) {
      const isKnown = this.#centres.has(body) && native.isSleeping();
      if (body.enabled && !isKnown) this.#centres.set(body, fromVec(native.worldCom()));
    }
  }

  /**
   * Of a heightfield's layers, a body meets that of the material under its centre.
   * @param {Member} ground
   * @param {Member} other
   */
  #isLayerUnder({ part, piece }, other) {
    const toLocal = piece.isLayer && this.#layered.get(part);
    if (!toLocal) return true;
    const centre = this.#centres.get(other.part.body);
    if (!centre) return !piece.repeats;
    const { material } = localFaceAt(part, add(toLocal.position, rotate(toLocal.rotation, centre)));
    return material === piece.material || responseOf(material) === responseOf(piece.material);
  }

  /** @param {Member} a @param {Member} b @param {boolean} started */
  #touch(a, b, started) {
    const enabled = a.part.body.enabled && b.part.body.enabled;
    const key = pairKey(a.part, b.part);
    const pairs = cached(this.#touching, key, () => new Map());
    const handles = [a.collider.handle, b.collider.handle].sort().join(" ");
    if (started && enabled && reports(a.part, b.part)) pairs.set(handles, [a, b]);
    else pairs.delete(handles);
    if (pairs.size === 0) this.#touching.delete(key);
    else this.#begun.add(key);
    this.#host.touch(a.part, b.part, pairs.size > 0);
  }

  /** @param {Member} member */
  #announce(member) {
    const { collider } = member;
    this.#world.intersectionPairsWith(collider, (other) => {
      if (other && this.#world.intersectionPair(collider, other)) this.#touch(member, this.member(other.handle), true);
    });
    this.#world.contactPairsWith(collider, (other) => {
      const pair = other && [member, this.member(other.handle)];
      if (pair && this.#pointsOf(pair).some(({ gap }) => gap <= TOUCHING)) this.#touch(pair[0], pair[1], true);
    });
  }

  /** The points of contact, on the piece whose faces differ. @param {Member[]} pair */
  #pointsOf([a, b]) {
    const [own, other] = a.part.variesByFace ? [a.collider, b.collider] : [b.collider, a.collider];
    const { position, rotation } = poseOfNative(own);
    // Rapier reports 0 for a contact with triangles, however hard it is.
    const hasImpulses = !isTriangles(a.part) && !isTriangles(b.part);
    /** @type {ContactPoint[]} */
    const points = [];
    this.#world.contactPair(own, other, (manifold, flipped) => {
      for (let i = 0; i < manifold.numContacts(); i++) {
        const local = /** @type {R.Vector} */ (flipped ? manifold.localContactPoint2(i) : manifold.localContactPoint1(i));
        const outward = rotate(rotation, fromVec(flipped ? manifold.localNormal2() : manifold.localNormal1()));
        const normal = own === b.collider ? outward : scale(outward, -1);
        const point = add(position, rotate(rotation, fromVec(local)));
        const impulse = hasImpulses ? manifold.contactImpulse(i) : undefined;
        points.push({ point, normal, gap: manifold.contactDist(i), impulse });
      }
    });
    return points;
  }
}

/** @type {(member: Member) => boolean} */
const isAtRest = ({ part, collider }) => part.body.type === "static" || collider.parent()?.isSleeping() === true;
