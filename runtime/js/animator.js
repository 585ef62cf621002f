// Finds what a clip is to move, and runs a world's clips.
import { Body } from "./body.js";
import { cached } from "./engines/shared.js";
import { Hitboxes } from "./hitboxes.js";
import { Linkage } from "./linkage.js";
import { ADVANCE, Playback } from "./playback.js";
import { Instance } from "./pool.js";
import { Skeleton } from "./skeleton.js";

/** @import {Pose} from "./math.js" */
/** @import {Binding, PlayOptions} from "./playback.js" */
/** @import {Entity, Host, Rig} from "./types.js" */

/**
 * The bodies of the level or of an instance, if any has a pivot or a skeleton.
 * @typedef {{linkage?: Linkage, skeletons: Skeleton[], children: Map<Body, Body[]>}} Family
 */

/**
 * A target, and which of its pivots are meant, if not all.
 * @typedef {{target: Linkage | Skeleton, pivots?: Set<number>}} Scope
 */

export class Animator {
  hitboxes = new Hitboxes();
  /** @type {Set<Playback>} */
  #active = new Set();
  /** The linkages that a clip has been played on. @type {Set<Linkage>} */
  #played = new Set();
  /** @type {Map<Body, Family>} */
  #families = new Map();
  /** @type {Family | undefined} */
  #level;
  #host;

  /** @param {Host} host @param {Map<number, Body>} bodies the level's @param {Pose} origin */
  constructor(host, bodies, origin) {
    this.#host = host;
    this.#level = this.add(host.scene.rig, bodies, origin);
  }

  /**
   * Puts the level or an instance in play, at rest.
   * @param {Rig | undefined} rig @param {Map<number, Body>} bodies by their published IDs @param {Pose} origin
   */
  add(rig, bodies, origin) {
    const { skeletons = [] } = this.#host.scene;
    const skinned = skeletons.length > 0 ? [...bodies.values()].filter(hasSkeleton) : [];
    if (!rig && skinned.length === 0) return undefined;
    /** @type {Family} */
    const family = {
      linkage: rig && new Linkage(this.#host, rig, bodies, origin),
      skeletons: skinned.map((body) => new Skeleton(this.#host, body, skeletons[body.entity.skeleton ?? 0])),
      children: new Map(),
    };
    for (const skeleton of family.skeletons) this.hitboxes.add(skeleton);
    for (const body of bodies.values()) {
      this.#families.set(body, family);
      const parent = bodies.get(body.entity.parent ?? 0);
      if (parent) cached(family.children, parent, () => []).push(body);
    }
    return family;
  }

  /** Takes an instance out of play, and ends its clips. @param {Instance} instance */
  remove({ root, bodies }) {
    const family = this.#families.get(root);
    if (!family) return;
    this.#end(family);
    for (const body of bodies.values()) this.#families.delete(body);
  }

  dispose() {
    for (const family of new Set(this.#families.values())) this.#end(family);
    this.#families.clear();
  }

  /** @param {string} name @param {Body | Instance | undefined} on @param {PlayOptions} options */
  play(name, on, options) {
    const scopes = this.#scopesOf(on);
    const bindings = scopes.flatMap((scope) => bind(scope, name) ?? []);
    if (bindings.length === 0) throw this.#noSuchClip(name, on, scopes);
    const playback = new Playback(name, bindings, options, this.#active);
    for (const { target } of bindings) {
      if (target instanceof Linkage) this.#played.add(target);
    }
    return playback;
  }

  /** Runs the clips on, and aims their bodies for the coming step. @param {number} dt */
  advance(dt) {
    if (this.#active.size === 0) return;
    for (const playback of this.#active) {
      if (playback.playing) playback[ADVANCE](dt);
      else this.#active.delete(playback);
    }
    for (const linkage of this.#played) linkage.aim();
  }

  /** @param {Family} family */
  #end({ linkage, skeletons }) {
    for (const skeleton of skeletons) {
      skeleton.isRemoved = true;
      this.hitboxes.remove(skeleton);
    }
    if (!linkage) return;
    linkage.isRemoved = true;
    this.#played.delete(linkage);
  }

  /** @param {Body | Instance | undefined} on @returns {Scope[]} */
  #scopesOf(on) {
    const family = on ? this.#families.get(on instanceof Instance ? on.root : on) : this.#level;
    if (!family) return [];
    const { linkage, skeletons, children } = family;
    if (!(on instanceof Body)) return [...(linkage ? [linkage] : []), ...skeletons].map((target) => ({ target }));

    const bodies = new Set([on]);
    for (const body of bodies) children.get(body)?.forEach((child) => bodies.add(child));
    /** @type {Scope[]} */
    const scopes = [...bodies].flatMap((body) => this.hitboxes.skeletons.get(body) ?? []).map((target) => ({ target }));
    if (linkage) scopes.push({ target: linkage, pivots: new Set([...bodies].flatMap((b) => linkage.pivotsOf(b))) });
    return scopes;
  }

  /** @param {string} name @param {Body | Instance | undefined} on @param {Scope[]} scopes */
  #noSuchClip(name, on, scopes) {
    const { scene } = this.#host;
    const names = new Set(scopes.flatMap(({ target }) => target.rig.clips ?? []).map((clip) => clip.name));
    const choices = [...names].filter((other) => scopes.some((scope) => bind(scope, other))).sort();
    const owner = on instanceof Body ? on.entity.path : (on?.prefab.name ?? scene.name);
    const problem = `${owner} has no clip ${JSON.stringify(name)}`;

    /** @param {Entity} entity */
    const skeletonOf = ({ skeleton }) => (skeleton === undefined ? undefined : scene.skeletons?.[skeleton]);
    const prefab = scene.prefabs.find((p) => [p.rig, ...p.entities.map(skeletonOf)].some((rig) => clipOf(rig, name)));
    if (prefab && !on) return new Error(`${problem}; it is in the prefab ${prefab.name}, so play it {on: instance}`);
    if (choices.length > 0) return new Error(`${problem}; the choices are: ${choices.join(", ")}`);
    return new Error(`${problem}, nor any other; an animation is published if it moves a kinematic body or a hitbox`);
  }
}

/** @type {(body: Body) => boolean} */
const hasSkeleton = (body) => body.entity.skeleton !== undefined;

/** @param {Rig | undefined} rig @param {string} name */
const clipOf = (rig, name) => rig?.clips?.find((clip) => clip.name === name);

/** @type {(scope: Scope, name: string) => Binding | undefined} */
function bind({ target, pivots }, name) {
  const clip = clipOf(target.rig, name);
  if (!clip) return undefined;
  const tracks = (clip.tracks ?? []).filter((track) => pivots?.has(track.pivot) ?? true);
  return pivots && tracks.length === 0 ? undefined : { target, clip, tracks };
}
