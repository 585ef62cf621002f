import { Animator } from "./animator.js";
import { Body } from "./body.js";
import { boundsOf } from "./bounds.js";
import { walk } from "./character.js";
import { crossings } from "./crossings.js";
import { cached } from "./engines/shared.js";
import { Contacts } from "./events.js";
import { faceAt } from "./faces.js";
import { Gravity } from "./gravity.js";
import { add, checkedPose, compose, finite, invert, length, multiply, poseOf, scale, turn, unit } from "./math.js";
import { LiveJoint } from "./motor.js";
import { isTriangles } from "./part.js";
import { pick } from "./pick.js";
import { Instance, Pool } from "./pool.js";
import { Query } from "./queries.js";
import { isMountedOn, regainFooting, ride } from "./riding.js";
import { Warnings } from "./warnings.js";

/** @import {Pose, Vec} from "./math.js" */
/** @import {MotorTarget} from "./motor.js" */
/** @import {PlayOptions} from "./playback.js" */
/** @import {QueryShape} from "./probe.js" */
/** @import {CastOptions, QueryOptions} from "./queries.js" */
/** @import {Move} from "./riding.js" */
/** @import {Bump} from "./sweeper.js" */
/** @import {Engine, Entity, Hit, Host, Joint, Material, Overlap, Room, Scene} from "./types.js" */

/** Each engine's package and adapter. Only the one in use is loaded. */
const ADAPTERS = new Map(Object.entries({
  rapier: { needs: "@dimforge/rapier3d-compat", load: () => import("./engines/rapier.js") },
  jolt: { needs: "jolt-physics", load: () => import("./engines/jolt.js") },
  physx: { needs: "physx-js-webidl", load: () => import("./engines/physx.js") },
}));

export const engines = [...ADAPTERS.keys()];

/** How far from a body others are woken, in metres. Bodies rest up to a contact offset apart. */
const WAKE_MARGIN = 0.05;
/** How far a character that stands still looks for the ground, in metres. */
const GROUND_PROBE = 0.01;

/**
 * Builds a scene in an engine, as one of its rooms: by default the first.
 * @param {Scene} scene @param {{engine?: string, room?: string}} [options]
 */
export async function createWorld(scene, { engine = "rapier", room = scene.rooms[0].name } = {}) {
  const { needs, load } = pick("engine", ADAPTERS, engine);
  const settings = pick("room", new Map(scene.rooms.map((r) => [r.name, r])), room);
  const adapter = await load().catch((cause) => {
    if (cause.code !== "ERR_MODULE_NOT_FOUND") throw cause;
    throw new Error(`the engine ${engine} is not installed; run: npm install ${needs}`, { cause });
  });
  return new World(scene, settings, await adapter.start());
}

/** A scene that runs. Make one with createWorld. */
export class World {
  /** The bodies in play, by ID. @type {Map<number, Body>} */
  bodies = new Map();
  #warnings = new Warnings();
  /** @type {Map<string, Pool>} */
  #pools = new Map();
  /** @type {Set<Instance>} */
  #spawned = new Set();
  /** Kinematic bodies and characters. @type {Set<Body>} */
  #driven = new Set();
  /** Dynamic bodies with continuous detection. @type {Set<Body>} */
  #continuous = new Set();
  #contacts = new Contacts();
  #gravity = new Gravity();
  #hasTriggers = false;
  #hasStepped = false;
  #nextID = 2 ** 31;
  #up = [0, 1, 0];
  /** @type {Engine | undefined} */
  #running;
  /** @type {Host} */
  #host;
  #paths;
  #prefabs;
  #animator;
  #joints;

  /** @param {Scene} scene @param {Room} room @param {(host: Host) => Engine} start */
  constructor(scene, room, start) {
    this.scene = scene;
    this.room = room;
    this.#host = {
      scene, room, parts: new Map(),
      warn: (where, what) => this.#warnings.add(where, what),
      touch: (a, b, touching, points) => this.#contacts.touch(a, b, touching, points),
      wakeAround: (body) => this.#wakeAround(body),
      afterJump: (bodies) => this.#afterJump(bodies),
    };
    this.#running = start(this.#host);
    this.#warnings.checkSettings(`room ${room.name}`, { ...room, ...room.physics }, this.#running.ignores);
    this.setGravity(room.gravity);
    const bodies = this.#build(scene.entities, (entity) => entity.id);
    this.#joints = this.#join(scene.joints, bodies, poseOf({}));
    this.#animator = new Animator(this.#host, bodies, poseOf({}));
    this.#paths = new Map([...bodies.values()].map((body) => [body.entity.path, body]));
    this.#prefabs = new Map(scene.prefabs.map((prefab) => [prefab.name, prefab]));
    for (const [name, count] of scene.pools) {
      const instances = Array.from({ length: count }, () => this.#instantiate(name));
      /** @type {(instance: Instance, pose: Partial<Pose>) => void} */
      const show = (instance, pose) => this.#show(instance, checkedPose(pose));
      this.#pools.set(name, new Pool(instances, show, (instance) => this.#hide(instance)));
    }
  }

  get #engine() {
    if (!this.#running) throw new Error("this world has been disposed");
    return this.#running;
  }

  /** The engine's own world, for what this interface lacks. */
  get native() {
    return this.#engine.native;
  }

  /** What the engine could not do as authored. Spawning can add to it. @returns {string[]} */
  get warnings() {
    return this.#warnings.list();
  }

  /** Finds a body by its ID, or one of the scene's by its path. @param {number | string} key */
  body(key) {
    const body = typeof key === "number" ? this.bodies.get(key) : this.#paths.get(key);
    if (!body) throw new Error(`${this.scene.name} has no entity ${JSON.stringify(key)}`);
    return body;
  }

  /**
   * Advances time, and returns the contacts that began or ended.
   * @param {number} [dt] seconds; by default one frame of the room
   */
  step(dt = 1 / this.room.frameRate) {
    if (!(dt > 0 && dt < Infinity)) throw new RangeError(`a step must be a positive number of seconds, not ${dt}`);
    this.#animator.advance(dt);
    const characters = [...this.#driven].filter((body) => body.type === "character");
    /** Where the bodies that may carry or push a character start. @type {Map<Body, Pose>} */
    const movers = new Map();
    for (const body of this.#driven) {
      const target = this.#aim(body, dt);
      if (!target) continue;
      if (characters.length > 0) movers.set(body, body.pose);
      body.actor.moveTo(target, dt);
    }
    for (const { support } of characters) {
      if (support?.enabled && support.type === "dynamic") movers.set(support, support.pose);
    }
    const shots = this.#hasTriggers ? [...this.#continuous].map((body) => ({ body, from: body.pose })) : [];

    this.#gravity.apply(this.bodies.values());
    this.#engine.step(dt);
    this.#hasStepped = true;

    for (const body of this.#driven) {
      if (body.mount) body.mount.local = drifted(body.mount.local, body, dt);
      body.target = undefined;
    }
    return this.#contacts.flush([
      ...characters.flatMap((body) => body.bumps),
      ...shots.flatMap(({ body, from }) => crossings(this.#engine, body, from)),
      ...this.#carry(characters, movers),
    ]);
  }

  /**
   * Starts a clip, and puts what it moves at its first pose. It takes over from clips that move the same things.
   * @param {string} name that of the glTF animation
   * @param {PlayOptions & {on?: Body | Instance}} [options] `on` is an instance, or a body with the
   *   entities below it. Without it the clip plays on the level
   */
  play(name, { on, ...options } = {}) {
    if (!this.#running) throw new Error("this world has been disposed");
    if (on !== undefined) this.#needInPlay("play", on instanceof Instance ? on.root : on);
    return this.#animator.play(name, on, options);
  }

  /** Where a body's hitboxes are now, in the world. @param {Body} body */
  hitboxes(body) {
    this.#needInPlay("hitboxes", body);
    return this.#animator.hitboxes.skeletons.get(body)?.hitboxes() ?? [];
  }

  /** @param {Vec | string} gravity m/s2, or the name of one of the room's gravities */
  setGravity(gravity) {
    const named = new Map(Object.entries(this.room.gravities ?? {}));
    const vector = typeof gravity === "string" ? pick("gravity", named, gravity) : finite("gravity", gravity);
    if (length(vector) > 0) this.#up = unit(scale(vector, -1));
    this.#engine.setGravity(vector);
    this.#gravity.ambient = [...vector];
  }

  /**
   * The gravity of the volumes and the room together, in m/s2, before any gravityFactor.
   * @param {Vec | Body} where a point, or a body, whose filters and centre of mass then count
   * @returns {Vec}
   */
  gravityAt(where) {
    if (!(where instanceof Body)) return this.#gravity.at(finite("point", where));
    this.#needInPlay("gravityAt", where);
    return this.#gravity.at(where.centreOfMass, where);
  }

  /**
   * Gives a joint's drive new targets, and wakes its bodies.
   * @param {string} path that of the joint's node
   * @param {MotorTarget & {on?: Instance}} target `on` is the instance that has the joint, if the level has not
   */
  setMotor(path, { on, ...target }) {
    if (!this.#running) throw new Error("this world has been disposed");
    if (on !== undefined) this.#needInPlay("setMotor", on.root);
    const joints = new Map((on?.joints ?? this.#joints).map((joint) => [joint.path, joint]));
    pick("joint", joints, path).setMotor(target);
  }

  /**
   * Finds the nearest collider or hitbox on a ray. Hitboxes stand in for the colliders around them.
   * @param {Vec} origin @param {Vec} direction @param {CastOptions} [options]
   * @returns {Hit | undefined}
   */
  raycast(origin, direction, options = {}) {
    return this.#query(options).raycast(origin, direction, options.distance);
  }

  /**
   * Finds the first collider or hitbox that a shape would touch on a straight line. A start in one is at distance 0.
   * @param {QueryShape} shape @param {Vec} direction @param {CastOptions} [options]
   * @returns {Hit | undefined}
   */
  sweep(shape, direction, options = {}) {
    return this.#query(options).sweep(shape, direction, options.distance);
  }

  /**
   * Lists the colliders and hitboxes that a shape touches. A collider is listed for each entity and material touched.
   * @param {QueryShape} shape @param {QueryOptions} [options]
   * @returns {Overlap[]}
   */
  overlap(shape, options = {}) {
    return this.#query(options).overlap(shape);
  }

  /**
   * Walks a character by a displacement, which should include its fall. Up is against gravity.
   * @param {Body} body @param {Vec} delta
   * @returns {{position: Vec, grounded: boolean, ground?: Body, material?: Material}} with what it stands on
   */
  moveCharacter(body, delta) {
    const { path } = body.entity;
    if (body.type !== "character") throw new Error(`moveCharacter needs a character, and ${path} is ${body.type}`);
    if (!body.enabled) throw new Error(`moveCharacter: ${path} has been released or removed`);
    const wanted = finite("delta", delta).map((x, axis) => (body.motion.freezePosition[axis] ? 0 : x));
    const isStill = length(wanted) < body.motion.minMoveDistance;
    const tried = isStill ? scale(this.#up, -GROUND_PROBE) : wanted;
    const { position: to, footing, bumps } = walk(this.#engine, body, tried, this.#up);
    const position = isStill ? body.pose.position : shift(body, to);
    if (!isStill) body.bumps = bumps;
    body.support = footing?.part.body;
    if (!footing) return { position, grounded: false, ground: undefined, material: undefined };

    const { entity, material } = faceAt(footing.part, footing.point, footing.normal);
    const isOwnFace = entity === footing.part.body.entity;
    return { position, grounded: true, ground: isOwnFace ? footing.part.body : this.body(entity.id), material };
  }

  /**
   * Makes a new instance.
   * @param {string | number} prefab its name or ID
   * @param {Partial<Pose> & {scale?: Vec}} [at] such as a player spawn
   */
  spawn(prefab, at = {}) {
    const pose = checkedPose(at);
    const instance = this.#instantiate(this.scene.prefabs.find((p) => p.id === prefab)?.name ?? String(prefab));
    const isScaled = at.scale?.some((x) => x !== 1);
    if (isScaled) this.#host.warn(instance.prefab.name, "a spawn's scale is not applied to its colliders");
    this.#show(instance, pose);
    this.#spawned.add(instance);
    return instance;
  }

  /** Removes what spawn returned. @param {Instance} instance */
  despawn(instance) {
    if (instance instanceof Body) {
      const remedy = instance.entity.joined ? "is joined scenery; give its node cook: false, and make it" : "must be";
      throw new Error(`despawn takes what spawn returned: ${instance.entity.path} ${remedy} a prefab's instance`);
    }
    if (!this.#spawned.delete(instance)) {
      throw new Error(`this ${instance.prefab.name} was despawned already, or belongs to a pool or another world`);
    }
    this.#hide(instance);
    for (const body of instance.bodies.values()) {
      body.actor.remove();
      body.forget();
      for (const part of body.parts) this.#host.parts.delete(part.id);
    }
  }

  /** The pool that the manifest gives a prefab. @param {string} prefab */
  pool(prefab) {
    return pick("pool", this.#pools, prefab);
  }

  /** Frees the engine's memory. */
  dispose() {
    this.#running?.dispose();
    this.#running = undefined;
    this.#animator.dispose();
    for (const body of this.bodies.values()) body.forget();
    for (const part of this.#host.parts.values()) part.body.forget();
    this.#driven.clear();
    this.#continuous.clear();
  }

  /** @param {QueryOptions} options */
  #query(options) {
    return new Query(this.scene, this.#engine, this.#animator.hitboxes, options);
  }

  /** @param {string} action @param {Body} body */
  #needInPlay(action, body) {
    if (!(body instanceof Body)) throw new TypeError(`${action} needs a body, such as world.body(path) gives`);
    if (!body.enabled) throw new Error(`${action}: ${body.entity.path} has been released or removed`);
    if (this.bodies.get(body.id) !== body) throw new Error(`${action}: ${body.entity.path} belongs to another world`);
  }

  /** Engines leave a body asleep when what holds it goes, or a trigger arrives. @param {Body} body */
  #wakeAround(body) {
    if (!this.#hasStepped) return;
    for (const each of [body, ...body.partners]) {
      if (each.enabled && each.parts.length > 0) this.#engine.wake(boundsOf(each, each.pose, WAKE_MARGIN));
    }
  }

  /** Without this, each small jump upward would leave a character deeper in its ground. @param {Set<Body>} jumped */
  #afterJump(jumped) {
    for (const body of this.#driven) {
      if (body.support && jumped.has(body.support)) shift(body, regainFooting(this.#engine, body, this.#up));
    }
  }

  /**
   * Has the bodies that moved in this step carry and push characters.
   * @param {Body[]} characters
   * @param {Map<Body, Pose>} movers
   */
  #carry(characters, movers) {
    /** @type {Map<Body, Move>} */
    const moves = new Map([...movers].map(([body, from]) => [body, { from, to: body.pose }]));
    /** @type {Bump[]} */
    const bumps = [];
    for (const character of moves.size > 0 ? characters : []) {
      const before = character.pose.position;
      const ridden = ride(this.#engine, character, moves, this.#up);
      bumps.push(...ridden.bumps);
      const carried = add(shift(character, ridden.position), before, -1);
      if (length(carried) === 0) continue;
      for (const body of moves.keys()) {
        if (isMountedOn(body, character)) body.actor.teleport({ ...body.pose, position: add(body.pose.position, carried) });
      }
    }
    return bumps;
  }

  /**
   * Where a kinematic body should be after this step.
   * @param {Body} body
   * @param {number} dt
   * @returns {Pose | undefined}
   */
  #aim(body, dt) {
    if (body.target) return body.target;
    if (body.mount) {
      const { parent, local } = body.mount;
      return compose(this.#aim(parent, dt) ?? parent.pose, drifted(local, body, dt));
    }
    return length(body.drift.linear) + length(body.drift.angular) > 0 ? drifted(body.pose, body, dt) : undefined;
  }

  /** @param {Entity[]} entities @param {(entity: Entity) => number} idOf */
  #build(entities, idOf) {
    const ids = new Map(entities.map((entity) => [entity, idOf(entity)]));
    /** @type {Map<Entity, Body>} */
    const made = new Map();
    /** @param {Entity} entity */
    const bodyOf = (entity) => cached(made, entity, () => new Body(this.#host, this.#engine, entity, ids.get(entity) ?? 0));
    // Rapier wants triangles before all else, and is slower to start if it must hold places for them.
    for (const entity of entities) {
      if (entity.colliders?.some(({ shape }) => isTriangles({ shape: this.scene.shapes[shape] }))) bodyOf(entity);
    }
    const bodies = new Map(entities.map((entity) => [entity.id, bodyOf(entity)]));
    for (const body of bodies.values()) {
      this.#warnings.checkBody(this.scene, body, this.#engine.ignores);
      this.#hasTriggers ||= body.parts.some((part) => part.trigger);
      this.#enter(body, bodies);
    }
    return bodies;
  }

  /** @param {Body} body @param {Map<number, Body>} family */
  #enter(body, family) {
    this.bodies.set(body.id, body);
    this.#gravity.add(body);
    if (body.type === "kinematic" || body.type === "character") this.#driven.add(body);
    if (body.type === "dynamic" && body.motion.collisionDetection !== "discrete") this.#continuous.add(body);
    const parent = family.get(body.entity.parent ?? 0);
    if (body.type === "kinematic" && parent && parent.type !== "static") {
      body.mount = { parent, local: compose(invert(poseOf(parent.entity)), poseOf(body.entity)) };
    }
  }

  /**
   * @param {Joint[]} joints
   * @param {Map<number, Body>} bodies
   * @param {Pose} origin of frames that are fixed to the world
   */
  #join(joints, bodies, origin) {
    return joints.flatMap((joint) => {
      const [a, b] = joint.entities.map((id) => bodies.get(id));
      if (a?.type !== "dynamic" && b?.type !== "dynamic") {
        this.#host.warn(joint.path, "a joint without a dynamic body does nothing");
        return [];
      }
      if (a && b) {
        a.partners.add(b);
        b.partners.add(a);
      }
      if (a && b && !joint.collide) {
        a.jointed.add(b);
        b.jointed.add(a);
      }
      const frames = joint.frames.map((frame, i) => (joint.entities[i] ? frame : compose(origin, poseOf(frame))));
      return [new LiveJoint(this.#host, this.#engine, { ...joint, frames }, [a, b])];
    });
  }

  /** Makes an instance that is not yet in play. @param {string} name */
  #instantiate(name) {
    const prefab = pick("prefab", this.#prefabs, name);
    const instance = new Instance(prefab, this.#build(prefab.entities, () => this.#nextID++));
    this.#disable(instance);
    return instance;
  }

  /** @param {Instance} instance @param {Pose} pose */
  #show(instance, pose) {
    for (const body of instance.bodies.values()) {
      body.actor.teleport(compose(pose, poseOf(body.entity)));
      body.enabled = true;
      body.actor.enable(true);
      body.launch(pose.rotation);
      this.#enter(body, instance.bodies);
      this.#wakeAround(body);
    }
    this.#animator.add(instance.prefab.rig, instance.bodies, pose);
    instance.joints = this.#join(instance.prefab.joints ?? [], instance.bodies, pose);
  }

  /** @param {Instance} instance */
  #hide(instance) {
    if (this.#running) {
      for (const body of instance.bodies.values()) this.#wakeAround(body);
      for (const joint of instance.joints.splice(0)) joint.remove();
    }
    this.#animator.remove(instance);
    this.#disable(instance);
  }

  /** @param {Instance} instance */
  #disable(instance) {
    for (const body of instance.bodies.values()) {
      body.enabled = false;
      body.actor.enable(false);
      body.target = undefined;
      body.support = undefined;
      body.bumps = [];
      this.bodies.delete(body.id);
      this.#gravity.remove(body);
      this.#driven.delete(body);
      this.#continuous.delete(body);
    }
    this.#contacts.prune();
  }
}

/**
 * Moves a character along the axes that are not frozen, and gives its position.
 * @type {(body: Body, to: Vec) => Vec}
 */
function shift(body, to) {
  const { support, pose: { position: from } } = body;
  const position = to.map((x, axis) => (body.motion.freezePosition[axis] ? from[axis] : x));
  // A character that stands still should let the bodies beside it sleep.
  if (position.some((x, axis) => x !== from[axis])) body.teleport({ position });
  body.support = support;
  return position;
}

/** @type {(pose: Pose, body: Body, dt: number) => Pose} */
function drifted({ position, rotation }, { drift }, dt) {
  return { position: add(position, drift.linear, dt), rotation: multiply(turn(scale(drift.angular, dt)), rotation) };
}
