// An entity's hitboxes. No engine knows of them, so they push nothing, and they are posed only when they are asked for.
import { extent } from "./bounds.js";
import { Channels } from "./channel.js";
import { convexOf, overlaps, sweepConvex } from "./convex.js";
import { ONE, add, compose, conjugate, dot, length, poseOf, rotate, scale, storedPose } from "./math.js";
import { isTriangles } from "./part.js";
import { distanceToSphere, enterShape } from "./ray-shapes.js";
import { reachOf } from "./track.js";

/** @import {Pose, Vec} from "./math.js" */
/** @import {Body, Part} from "./body.js" */
/** @import {Probe} from "./probe.js" */
/** @import {Accept, Hit, Hitbox, HitboxShape, Host, Overlap, Rig} from "./types.js" */

/** A hitbox of one body. @typedef {{name: string, group: string, bone: string, shape: HitboxShape}} BodyHitbox */

const AXES = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];

/** A playback's target. */
export class Skeleton {
  isRemoved = false;
  /** @type {{hitbox: BodyHitbox, part: Part, published: Hitbox}[]} */
  #members;
  #isPosed = false;
  #radius;

  /** @param {Host} host @param {Body} body @param {Rig} rig */
  constructor(host, body, rig) {
    const { pivots = [], hitboxes = [] } = rig;
    this.body = body;
    this.rig = rig;
    this.channels = new Channels(pivots);
    this.#radius = radiusOf(rig);
    this.#members = hitboxes.map((published) => {
      const { name = "", group = "", bone } = published;
      const hitbox = Object.freeze({ name, group, bone: pivots[bone].name ?? "", shape: shapeOf(published) });
      return { hitbox, published, part: partOf(host, body, published) };
    });
    this.#pose();
    /** The colliders that would hide the hitboxes, such as a character's capsule. */
    this.covers = this.#findCovers();
  }

  jump() {
    this.#isPosed = false;
  }

  advance() {
    this.#isPosed = false;
  }

  /** @returns {(BodyHitbox & Pose)[]} in the world */
  hitboxes() {
    this.#pose();
    const { pose } = this.body;
    return this.#members.map(({ hitbox, part }) => ({ ...hitbox, ...compose(pose, part) }));
  }

  /** Whether a query wants any of the hitboxes. @param {(part: Part) => boolean} accept */
  answers(accept) {
    return this.#members.some(({ part }) => accept(part));
  }

  /**
   * @param {Vec} origin @param {Vec} direction of length 1
   * @param {number} reach @param {(part: Part) => boolean} accept
   * @returns {Hit | undefined}
   */
  raycast(origin, direction, reach, accept) {
    const { pose, entity } = this.body;
    if (distanceToSphere(this.#radius, add(origin, pose.position, -1), direction) > reach) return undefined;
    this.#pose();
    const inBody = rayWithin(pose, origin, direction);
    /** @type {Hit | undefined} */
    let nearest;
    for (const { hitbox, part } of this.#members) {
      const entry = accept(part) && enterShape(hitbox.shape, ...rayWithin(part, ...inBody));
      if (!entry || entry.distance > reach || entry.distance >= (nearest?.distance ?? Infinity)) continue;
      const { distance } = entry;
      const point = add(origin, direction, distance);
      const normal = rotate(pose.rotation, rotate(part.rotation, entry.normal));
      nearest = { part, distance, point, normal, entity, material: part.material, bone: hitbox.bone, hitbox };
    }
    return nearest;
  }

  /**
   * @param {Probe} probe @param {Vec} direction of length 1 @param {number} reach @param {Accept} accept
   * @returns {Hit | undefined}
   */
  sweep(probe, direction, reach, accept) {
    const offset = add(probe.position, this.body.pose.position, -1);
    if (distanceToSphere(this.#radius + probe.extent, offset, direction) > reach) return undefined;
    const moving = convexOf(probe.shape, probe);
    /** @type {Hit | undefined} */
    let nearest;
    for (const { convex, found } of this.#solids(accept)) {
      const hit = sweepConvex(moving, convex, direction, reach);
      if (hit && hit.distance < (nearest?.distance ?? Infinity)) nearest = { ...found, ...hit };
    }
    return nearest;
  }

  /** @param {Probe} probe @param {Accept} accept @returns {Overlap[]} */
  overlap(probe, accept) {
    if (length(add(probe.position, this.body.pose.position, -1)) > this.#radius + probe.extent) return [];
    const shape = convexOf(probe.shape, probe);
    return this.#solids(accept).filter(({ convex }) => overlaps(shape, convex)).map(({ found }) => found);
  }

  /** The hitboxes that a query wants, in the world. @param {Accept} accept */
  #solids(accept) {
    this.#pose();
    const { pose, entity } = this.body;
    return this.#members.filter(({ part }) => accept(part)).map(({ hitbox, part }) => ({
      convex: convexOf(hitbox.shape, compose(pose, part)),
      found: { part, entity, material: part.material, bone: hitbox.bone, hitbox },
    }));
  }

  /** Puts each part where its bone is, in the body's space. */
  #pose() {
    if (this.#isPosed) return;
    /** @type {Pose[]} */
    const bones = [];
    this.rig.pivots?.forEach(({ parent }, i) => {
      const local = this.channels.local(i);
      bones.push(parent === undefined ? local : compose(bones[parent], local));
    });
    for (const { part, published } of this.#members) {
      Object.assign(part, compose(bones[published.bone], storedPose(published)));
    }
    this.#isPosed = true;
  }

  /** The solid colliders, of the body or of the one that carries it, that are around a hitbox at rest. */
  #findCovers() {
    const { parts, mount } = this.body;
    const centres = this.#members.map(({ part }) => part.position);
    const own = parts.filter((part) => isAround(part, centres));
    if (!mount) return own;
    // The triangles of a carrier are a room, such as the cabin of a lift.
    const solids = mount.parent.parts.filter((part) => !isTriangles(part));
    const carried = this.#members.map(({ part }) => compose(mount.local, part).position);
    return [...own, ...solids.filter((part) => isAround(part, carried))];
  }
}

/** Whether the box around a solid part holds any of the points. @type {(part: Part, points: Vec[]) => boolean} */
function isAround(part, points) {
  if (part.trigger || part.shape.type === "plane") return false;
  const normals = AXES.map((axis) => rotate(part.rotation, axis)).flatMap((axis) => [axis, scale(axis, -1)]);
  const limits = normals.map((normal) => extent(part, normal));
  return points.some((point) => normals.every((normal, i) => dot(point, normal) <= limits[i]));
}

/** @type {(pose: Pose, origin: Vec, direction: Vec) => [Vec, Vec]} */
function rayWithin({ position, rotation }, origin, direction) {
  const undo = conjugate(rotation);
  return [rotate(undo, add(origin, position, -1)), rotate(undo, direction)];
}

/** @type {(hitbox: Hitbox) => HitboxShape} */
function shapeOf({ type, size = ONE, radius = 0, height = 0 }) {
  if (type === "box") return { type, size };
  return type === "sphere" ? { type, radius } : { type, radius, height };
}

/** Every hit has a part. This one is in no engine and no table. @type {(host: Host, body: Body, h: Hitbox) => Part} */
function partOf({ scene, room }, body, hitbox) {
  return {
    id: 0, body, collider: { name: hitbox.name, shape: -1 }, shape: shapeOf(hitbox), ...poseOf(hitbox), scale: ONE,
    filter: scene.filters[hitbox.filter ?? room.filter],
    material: scene.materials[hitbox.material ?? room.material],
    runs: [], variesByFace: false, contactOffset: 0, trigger: false, simulation: false, query: true,
  };
}

/** @type {WeakMap<Rig, number>} */
const radii = new WeakMap();

/** How far from its entity a skeleton's hitboxes can reach, in any mix of its clips. @param {Rig} rig */
function radiusOf(rig) {
  const known = radii.get(rig);
  if (known !== undefined) return known;
  const { pivots = [], hitboxes = [], clips = [] } = rig;
  const reach = pivots.map((pivot) => length(poseOf(pivot).position));
  for (const track of clips.flatMap((clip) => clip.tracks ?? [])) {
    if (track.property === "position") reach[track.pivot] = Math.max(reach[track.pivot], reachOf(track));
  }
  pivots.forEach(({ parent }, i) => {
    if (parent !== undefined) reach[i] += reach[parent];
  });
  let radius = 0;
  for (const hitbox of hitboxes) {
    const { type, size = ONE, radius: round = 0, height = 0 } = hitbox;
    const own = type === "box" ? length(size) / 2 : Math.max(round, height / 2);
    radius = Math.max(radius, reach[hitbox.bone] + length(poseOf(hitbox).position) + own);
  }
  radii.set(rig, radius);
  return radius;
}
