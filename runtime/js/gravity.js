// Gravity volumes. They mean what OMI_physics_gravity says, and no engine knows of them.
import { filtersCollide } from "./contact.js";
import { convexOf, nearestPoint } from "./convex.js";
import { nearestTriangle } from "./faces.js";
import { triangulate } from "./heightfield.js";
import { ZERO, add, clamp, dot, invert, length, poseOf, rotate, scale, unit } from "./math.js";
import { cornersOf } from "./triangles.js";

/** @import {Pose, Vec} from "./math.js" */
/** @import {Body, Part} from "./body.js" */
/** @import {Convex} from "./convex.js" */
/** @import {GravityVolume, Mesh} from "./types.js" */

/** A distance that counts as none, in metres. Gravity has no direction there. */
const TOUCHING = 1e-6;
/** The change of its gravity that wakes a body, in m/s2. */
const WAKING_CHANGE = 0.05;

export class Gravity {
  /** The room's. */
  ambient = ZERO;
  /** In the order that they apply. @type {{body: Body, volume: GravityVolume}[]} */
  #volumes = [];
  /** What the volumes added to each body's gravity when that last woke it. @type {Map<Body, Vec>} */
  #felt = new Map();

  /** Takes note of a body that has come into play. @param {Body} body */
  add(body) {
    const volume = body.entity.gravity;
    if (!volume) return;
    this.remove(body);
    this.#volumes.push({ body, volume });
    this.#volumes.sort((a, b) => (b.volume.priority ?? 0) - (a.volume.priority ?? 0) || a.body.id - b.body.id);
  }

  /** @param {Body} body */
  remove(body) {
    this.#felt.delete(body);
    if (body.entity.gravity) this.#volumes = this.#volumes.filter((each) => each.body !== body);
  }

  /** @param {Vec} point @param {Body} [subject] it feels only the volumes whose triggers its filters collide with */
  at(point, subject) {
    /** @param {Part} trigger */
    const isFelt = (trigger) => !subject || subject.parts.some((part) => filtersCollide(part, trigger));
    let sum = ZERO;
    for (const { body, volume } of this.#volumes) {
      if (body === subject) continue;
      const { pose } = body;
      const local = within(pose, point);
      if (!body.parts.some((part) => part.trigger && isFelt(part) && contains(part, local))) continue;
      const pull = rotate(pose.rotation, pullOf(volume, body, local));
      sum = volume.replace ? pull : add(sum, pull);
      if (volume.stop) return sum;
    }
    return add(sum, this.ambient);
  }

  /** Gives dynamic bodies, for the next step, the difference from the room's gravity. @param {Iterable<Body>} bodies */
  apply(bodies) {
    if (this.#volumes.length === 0 && this.#felt.size === 0) return;
    for (const body of bodies) {
      const { mass, gravityFactor } = body.motion;
      if (body.type !== "dynamic" || gravityFactor === 0) continue;
      const extra = add(this.at(body.centreOfMass, body), this.ambient, -1);
      if (length(add(extra, this.#felt.get(body) ?? ZERO, -1)) > WAKING_CHANGE) {
        body.actor.wake();
        this.#felt.set(body, extra);
      }
      if (length(extra) > 0) body.actor.push(scale(extra, mass * gravityFactor), ZERO);
      else this.#felt.delete(body);
    }
  }
}

/** @type {(pose: Pose, point: Vec) => Vec} */
function within(pose, point) {
  const { position, rotation } = invert(pose);
  return add(position, rotate(rotation, point));
}

/** In the entity's space. @type {(volume: GravityVolume, body: Body, point: Vec) => Vec} */
function pullOf(volume, body, point) {
  const { strength = 0, unitDistance = 0, direction = ZERO } = volume;
  if (volume.type === "directional") return scale(direction, strength);
  const offsets = attractors(volume, body, point).map((attractor) => add(attractor, point, -1));
  const [offset = ZERO] = offsets.sort((a, b) => length(a) - length(b));
  const distance = length(offset);
  if (distance < TOUCHING) return ZERO;
  return scale(unit(offset), unitDistance > 0 ? strength * (unitDistance / distance) ** 2 : strength);
}

/** The nearest point of each piece that attracts. @type {(volume: GravityVolume, body: Body, point: Vec) => Vec[]} */
function attractors({ type, radius = 0, points = [], collider }, body, point) {
  const flat = [point[0], 0, point[2]];
  switch (type) {
    case "disc": return [scale(unit(flat), Math.min(radius, length(flat)))];
    case "torus": return [scale(unit(flat), radius)];
    case "line": return points.slice(1).map((to, i) => nearestOnSegment(points[i], to, point));
    case "shaped": return body.parts.filter((part) => part.collider.name === collider).map((part) => (
      add(part.position, rotate(part.rotation, nearestOnPart(part, within(part, point))))
    ));
    default: return [ZERO];
  }
}

/** @type {(from: Vec, to: Vec, point: Vec) => Vec} */
function nearestOnSegment(from, to, point) {
  const along = add(to, from, -1);
  return add(from, along, clamp(dot(add(point, from, -1), along) / (dot(along, along) || 1), 0, 1));
}

/**
 * Whether a point of its body's space is in a part, or in the hull of its triangles.
 * @type {(part: Part, point: Vec) => boolean}
 */
function contains(part, point) {
  const local = within(part, point);
  const { shape } = part;
  if (shape.type === "plane") return local[1] <= 0;
  if (shape.type === "box") return local.every((x, axis) => Math.abs(x) <= shape.size[axis] / 2);
  return length(add(nearestPoint(solidOf(part), local), local, -1)) < TOUCHING;
}

/** In the part's space. @type {(part: Part, point: Vec) => Vec} */
function nearestOnPart(part, point) {
  if (part.shape.type === "plane") return [point[0], Math.min(point[1], 0), point[2]];
  if (part.shape.type !== "mesh" && part.shape.type !== "heightfield") return nearestPoint(solidOf(part), point);
  const mesh = meshOf(part);
  const corners = cornersOf(mesh, nearestTriangle(mesh, part.scale, point, ZERO));
  return nearestPoint({ points: corners.map((corner) => corner.map((x, i) => x * part.scale[i])), radius: 0 }, point);
}

/** @type {WeakMap<Part, Mesh>} */
const terrains = new WeakMap();

/** @type {(part: Part) => Mesh} */
function meshOf(part) {
  const { shape, heightfield, mesh } = part;
  if (!heightfield || shape.type !== "heightfield") return /** @type {Mesh} */ (mesh);
  const triangles = terrains.get(part) ?? triangulate(heightfield, shape.size);
  terrains.set(part, triangles);
  return triangles;
}

/** @type {WeakMap<Part, Convex>} */
const solids = new WeakMap();

/** @type {(part: Part) => Convex} */
function solidOf(part) {
  const { shape } = part;
  const isPrimitive = shape.type === "box" || shape.type === "sphere" || shape.type === "capsule";
  const solid = solids.get(part) ?? (isPrimitive ? convexOf(shape, poseOf({})) : hullOf(part));
  solids.set(part, solid);
  return solid;
}

/** @type {(part: Part) => Convex} */
function hullOf(part) {
  const { vertices } = meshOf(part);
  const points = [];
  for (let i = 0; i < vertices.length; i += 3) points.push(part.scale.map((x, axis) => x * vertices[i + axis]));
  return { points, radius: 0 };
}
