// Turns what touches in each step into begin and end events.
import { hears, pairKey, reports } from "./contact.js";
import { cached } from "./engines/shared.js";
import { faceAt, worldPose } from "./faces.js";
import { ZERO, scale } from "./math.js";

/** @import {Vec} from "./math.js" */
/** @import {Part} from "./body.js" */
/** @import {Face} from "./faces.js" */
/** @import {Bump} from "./sweeper.js" */
/** @import {ContactPoint, Entity, Material} from "./types.js" */

/**
 * Told to `part`. `entity` and `material` are those of the face of `other` that it touches, and `ownEntity` and
 * `ownMaterial` those of its own face.
 * @typedef {{type: "begin" | "end", trigger: boolean, part: Part, other: Part, entity: Entity, material: Material,
 *   ownEntity: Entity, ownMaterial: Material, points: EventPoint[]}} ContactEvent
 */
/**
 * Where a contact began. The normal points from `other` to `part`, and the impulse, in N s, is along it.
 * @typedef {{position: Vec, normal: Vec, impulse?: number}} EventPoint
 */
/**
 * Two parts, and the face of each.
 * @typedef {{key: string, parts: Part[], faces: Face[], points: ContactPoint[]}} Contact
 */

/** Engines list points that are about to touch too. Those this much further than the nearest, in metres, do not. */
const TOUCHING_GAP = 0.005;

/** A contact for each pair of faces that touch. @type {(a: Part, b: Part, points: ContactPoint[]) => Contact[]} */
function contactsAt(a, b, points) {
  const parts = [a, b];
  const widest = Math.max(0, Math.min(...points.map(({ gap }) => gap))) + TOUCHING_GAP;
  const touching = points.filter(({ gap }) => gap <= widest);
  if (!a.variesByFace && !b.variesByFace) {
    const pressed = points.filter(({ gap, impulse = 0 }) => gap <= widest || impulse > 0);
    return [{ key: pairKey(a, b), parts, faces: parts.map((part) => faceAt(part, part.position)), points: pressed }];
  }
  /** @type {Map<string, Contact>} */
  const contacts = new Map();
  /** @param {Vec} point @param {Vec} normal */
  const contactAt = (point, normal) => {
    const faces = parts.map((part) => faceAt(part, point, normal));
    const key = parts.map((part, i) => `${part.id} ${faces[i].entity.id} ${faces[i].material.name}`).sort().join(" ");
    return cached(contacts, key, () => ({ key, parts, faces, points: [] }));
  };
  for (const each of touching) contactAt(each.point, each.normal).points.push(each);
  // An overlap with a trigger has no points, so the face nearest to the other part stands for it.
  if (points.length === 0) contactAt(worldPose(a.variesByFace ? b : a).position, ZERO);
  return [...contacts.values()];
}

/** @type {(type: "begin" | "end", contact: Contact) => ContactEvent[]} */
function eventsOf(type, { parts, faces, points }) {
  const trigger = parts[0].trigger || parts[1].trigger;
  const told = type === "begin" && !trigger ? points : [];
  return [0, 1].filter((own) => hears(parts[own], parts[1 - own])).map((own) => ({
    type,
    trigger,
    part: parts[own],
    other: parts[1 - own],
    entity: faces[1 - own].entity,
    material: faces[1 - own].material,
    ownEntity: faces[own].entity,
    ownMaterial: faces[own].material,
    points: told.map(({ point, normal, impulse }) => (
      { position: point, normal: scale(normal, own === 0 ? 1 : -1), impulse }
    )),
  }));
}

/** Two parts that touch. Their contacts are worked out after the step, when the engine can be asked for poses. */
class Touch {
  /** @type {Contact[] | undefined} */
  #contacts;

  /** @param {Part} a @param {Part} b @param {ContactPoint[]} points */
  constructor(a, b, points) {
    this.a = a;
    this.b = b;
    this.points = points;
  }

  get contacts() {
    return (this.#contacts ??= contactsAt(this.a, this.b, this.points));
  }
}

export class Contacts {
  /** @type {Map<string, Touch>} */
  #touching = new Map();
  /** Pairs that touched since the last flush, however briefly. @type {Map<string, Touch>} */
  #begun = new Map();
  /** @type {Map<string, Contact>} */
  #told = new Map();

  /** @param {Part} a @param {Part} b @param {boolean} touching @param {ContactPoint[]} [points] */
  touch(a, b, touching, points = []) {
    const key = pairKey(a, b);
    if (!touching) {
      this.#touching.delete(key);
    } else if (reports(a, b)) {
      const touch = new Touch(a, b, points);
      this.#touching.set(key, touch);
      this.#begun.set(key, touch);
    }
  }

  /** Ends the contacts of bodies that have left the world. */
  prune() {
    for (const [key, { a, b }] of this.#touching) {
      if (!a.body.enabled || !b.body.enabled) this.#touching.delete(key);
    }
  }

  /** @param {Bump[]} bumps what the loader's own sweeps met, which lasts for this step @returns {ContactEvent[]} */
  flush(bumps) {
    const touches = [...this.#begun.values(), ...this.#touching.values()];
    for (const { part, hit } of bumps) {
      if (hit.part.body.enabled && reports(part, hit.part)) touches.push(new Touch(part, hit.part, [{ ...hit, gap: 0 }]));
    }
    /** @type {Map<string, Contact>} */
    const now = new Map();
    for (const touch of touches) {
      for (const contact of touch.contacts) now.set(contact.key, contact);
    }
    const ended = [...this.#told.values()].filter(({ key }) => !now.has(key));
    const begun = [...now.values()].filter(({ key }) => !this.#told.has(key));
    this.#told = now;
    this.#begun.clear();
    return [...ended.flatMap((each) => eventsOf("end", each)), ...begun.flatMap((each) => eventsOf("begin", each))];
  }
}
