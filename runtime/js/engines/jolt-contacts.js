// Jolt has one filter and one material for a body, so those of each collider and face are applied contact by contact.
import { combine, pairKey, reports, solves } from "../contact.js";
import { faceAt } from "../faces.js";
import { ZERO, add, scale } from "../math.js";
import { childBits, fromVec } from "./jolt-build.js";

/** @import Jolt from "jolt-physics" */
/** @import {Vec} from "../math.js" */
/** @import {Body, Part} from "../body.js" */
/** @import {ContactPoint, Host, Material} from "../types.js" */

/** One of Jolt's bodies, with the parts that it holds. @typedef {{native: Jolt.Body, parts: Part[]}} Holder */

export class JoltContacts {
  /** By the number of Jolt's ID. @type {Map<number, Holder>} */
  holders = new Map();
  /** How many contacts the solver was given in the last step. */
  solved = 0;
  /**
   * Reported pairs, whether this step saw them, and whether it was the first to.
   * @type {Map<string, {a: Part, b: Part, seen: boolean, isNew: boolean, points: ContactPoint[]}>}
   */
  #touching = new Map();
  #J;
  #host;

  /** @param {typeof Jolt} J @param {Host} host @param {Jolt.PhysicsSystem} system */
  constructor(J, host, system) {
    this.#J = J;
    this.#host = host;
    const listener = new J.ContactListenerJS();
    /** @type {(first: number, second: number, offset: number, result: number) => number} */
    listener.OnContactValidate = (first, second, _, result) => {
      const [a, b] = this.#pairOf(first, second, J.wrapPointer(result, J.CollideShapeResult));
      return solves(a, b) || reports(a, b) ? J.ValidateResult_AcceptContact : J.ValidateResult_RejectContact;
    };
    listener.OnContactAdded = listener.OnContactPersisted = this.#onContact.bind(this);
    listener.OnContactRemoved = () => {}; // it also fires when a body falls asleep, so step works out the ends
    system.SetContactListener(listener);
  }

  /** @param {Jolt.BodyID} id */
  holderOf(id) {
    return /** @type {Holder} */ (this.holders.get(id.GetIndexAndSequenceNumber()));
  }

  /** A compound's child is in the low bits of a sub-shape ID. @param {Jolt.BodyID} id @param {Jolt.SubShapeID} sub */
  partOf(id, sub) {
    const { parts } = this.holderOf(id);
    return parts[sub.GetValue() & ((1 << childBits(parts.length)) - 1)];
  }

  /** @param {Body} body which has left the world */
  forget(body) {
    for (const [key, { a, b }] of this.#touching) {
      if (a.body === body || b.body === body) this.#touching.delete(key);
    }
  }

  /**
   * Runs a step, and tells the host what touches.
   * @param {() => void} advance
   * @param {(part: Part) => boolean} isAwake
   */
  step(advance, isAwake) {
    this.solved = 0;
    for (const pair of this.#touching.values()) {
      pair.seen = !isAwake(pair.a) && !isAwake(pair.b);
      pair.isNew = false;
      pair.points = [];
    }
    advance();
    for (const [key, { a, b, seen, points }] of this.#touching) {
      if (!seen) this.#touching.delete(key);
      if (!seen || points.length > 0) this.#host.touch(a, b, seen, points);
    }
  }

  /** @param {number} first @param {number} second @param {Jolt.CollideShapeResult | Jolt.ContactManifold} contact */
  #pairOf(first, second, contact) {
    const J = this.#J;
    return [
      this.partOf(J.wrapPointer(first, J.Body).GetID(), contact.mSubShapeID1),
      this.partOf(J.wrapPointer(second, J.Body).GetID(), contact.mSubShapeID2),
    ];
  }

  /** @param {number} first @param {number} second @param {number} manifoldPointer @param {number} settingsPointer */
  #onContact(first, second, manifoldPointer, settingsPointer) {
    const J = this.#J;
    const manifold = J.wrapPointer(manifoldPointer, J.ContactManifold);
    const [a, b] = this.#pairOf(first, second, manifold);
    const isReported = reports(a, b);
    const earlier = isReported ? this.#touching.get(pairKey(a, b)) : undefined;
    const isNew = isReported && (earlier?.isNew ?? true);
    const points = isNew || a.variesByFace || b.variesByFace ? pointsOf(manifold, a.variesByFace) : [];
    const m = materialAt(a, points);
    const n = materialAt(b, points);
    const settings = J.wrapPointer(settingsPointer, J.ContactSettings);
    const isSolved = solves(a, b);
    if (isSolved) this.solved++;
    settings.mIsSensor = !isSolved;
    settings.mCombinedFriction = combine(m.dynamicFriction, m.frictionCombine, n.dynamicFriction, n.frictionCombine);
    settings.mCombinedRestitution = combine(m.restitution, m.restitutionCombine, n.restitution, n.restitutionCombine);
    if (!isReported) return;
    if (!earlier) this.#host.touch(a, b, true);
    // Jolt may list the two in the other order within one step.
    const before = (earlier?.points ?? []).map((p) => (earlier?.a === a ? p : { ...p, normal: scale(p.normal, -1) }));
    this.#touching.set(pairKey(a, b), { a, b, seen: true, isNew, points: [...before, ...points] });
  }
}

/** @type {(manifold: Jolt.ContactManifold, onFirst: boolean) => ContactPoint[]} */
function pointsOf(manifold, onFirst) {
  const normal = scale(fromVec(manifold.mWorldSpaceNormal), -1);
  const gap = -manifold.mPenetrationDepth;
  return Array.from({ length: manifold.mRelativeContactPointsOn1.size() }, (_, i) => {
    const point = onFirst ? manifold.GetWorldSpaceContactPointOn1(i) : manifold.GetWorldSpaceContactPointOn2(i);
    return { point: fromVec(point), normal, gap };
  });
}

/**
 * A manifold has one material: that at the middle of its points.
 * @type {(part: Part, points: ContactPoint[]) => Material}
 */
function materialAt(part, points) {
  if (!part.variesByFace) return part.runs[0]?.material ?? part.material;
  const sum = points.reduce((/** @type {Vec} */ total, { point }) => add(total, point), ZERO);
  return faceAt(part, scale(sum, 1 / points.length), points[0].normal).material;
}
