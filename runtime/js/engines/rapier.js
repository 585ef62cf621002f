import R from "@dimforge/rapier3d-compat";
import { COMBINES } from "../contact.js";
import { materialsOf } from "../faces.js";
import { IDENTITY, ONE, ZERO, add, length, multiply, rotate, scale, tensor } from "../math.js";
import { isTriangles } from "../part.js";
import { sweepAtSide, touchesTriangles } from "../probe.js";
import { RapierContacts } from "./rapier-contacts.js";
import { addJoint } from "./rapier-joints.js";
import { fromQuat, fromVec, poseOfNative, quat, vec } from "./rapier-math.js";
import { RapierShapes, primitiveShape } from "./rapier-shapes.js";
import { SPARE_SLOTS, Slots } from "./rapier-slots.js";
import { castAtHeightfield } from "./rapier-terrain.js";
import { checkFriction, nearest } from "./shared.js";

/** @import {Pose, Vec} from "../math.js" */
/** @import {Body, Part} from "../body.js" */
/** @import {Accept, Engine, EngineHit, Host, Measure, Velocity} from "../types.js" */
/** @import {Member} from "./rapier-contacts.js" */
/** @import {Piece} from "./rapier-shapes.js" */

/** Rapier's caps on speed, which JavaScript cannot raise: in m/s, and in radians a step. */
const TOP_SPEED = 400;
const TOP_TURN = Math.PI / 4;
/**
 * How far above triangles bodies rest, in metres. With no gap, continuous detection takes the edge of the next
 * triangle for an obstacle, and a sliding body loses part of its step at each.
 */
const TRIANGLE_SKIN = 0.001;
/** More passes of the solver for a heap of fragments. With Rapier's one, thin shards under heavy ones never settle. */
const FRAGMENT_PASSES = 3;

/** Collision groups, with what a collider is above what it meets. Chords meet only what needs them. */
const CHORDS = 0x0001_0002;
const MEETS_CHORDS = 0x0002_ffff;
const OTHERS = 0x0004_ffff;

/** The arguments of a query that come before its predicate. */
const NO_FILTERS = /** @type {const} */ ([undefined, undefined, undefined, undefined]);

/** @type {Accept} */
const isHeightfield = (part) => part.heightfield !== undefined;

/** @type {(frozen: boolean[]) => [boolean, boolean, boolean]} */
const free = ([x, y, z]) => [!x, !y, !z];

/** @type {Promise<void> | undefined} */
let ready;

export async function start() {
  await (ready ??= R.init());
  return createEngine;
}

/** @type {(body: Body) => R.RigidBodyDesc} */
function describeBody({ type, motion: m, physics }) {
  if (type === "static") return R.RigidBodyDesc.fixed();
  if (type !== "dynamic") return R.RigidBodyDesc.kinematicPositionBased();
  return R.RigidBodyDesc.dynamic()
    .setAdditionalMassProperties(m.mass, vec(m.centerOfMass), vec(m.inertia), quat(m.inertiaRotation))
    .setLinearDamping(m.linearDamping)
    .setAngularDamping(m.angularDamping)
    .setGravityScale(m.gravityFactor)
    .enabledTranslations(...free(m.freezePosition))
    .enabledRotations(...free(m.freezeRotation))
    .setCcdEnabled(m.collisionDetection !== "discrete")
    .setCanSleep(physics.sleepThreshold > 0);
}

/** @type {(part: Part, piece: Piece) => R.ColliderDesc} */
function place({ position: [x, y, z], rotation }, piece) {
  const turned = multiply(rotation, piece.rotation ?? IDENTITY);
  return new R.ColliderDesc(piece.shape).setTranslation(x, y, z).setRotation(quat(turned));
}

/** @type {(part: Part, piece: Piece) => R.ColliderDesc} */
function describeCollider(part, piece) {
  const { material } = piece;
  const groups = piece.meetsChords && !part.trigger ? MEETS_CHORDS : OTHERS;
  return place(part, piece)
    .setDensity(0)
    .setSensor(part.trigger)
    .setContactSkin(isTriangles(part) ? TRIANGLE_SKIN : 0)
    .setCollisionGroups(piece.isChords ? CHORDS : groups)
    .setFriction(material.dynamicFriction)
    .setFrictionCombineRule(COMBINES.indexOf(material.frictionCombine))
    .setRestitution(material.restitution)
    .setRestitutionCombineRule(COMBINES.indexOf(material.restitutionCombine))
    .setActiveHooks(R.ActiveHooks.FILTER_CONTACT_PAIRS | R.ActiveHooks.FILTER_INTERSECTION_PAIRS)
    .setActiveEvents(part.trigger || part.filter.notify ? R.ActiveEvents.COLLISION_EVENTS : R.ActiveEvents.NONE)
    .setActiveCollisionTypes(R.ActiveCollisionTypes.ALL & ~R.ActiveCollisionTypes.FIXED_FIXED);
}

/** @type {(host: Host, part: Part) => void} */
function checkPart(host, part) {
  const { room } = host;
  checkFriction(host, part);
  const hasBacks = part.shape.type === "mesh" && !(part.runs.length > 0 && part.runs.every((run) => run.twoSided));
  if (hasBacks && !room.backFaceQueries) host.warn(part.body.entity.path, "rays hit the backs of triangles too");
  const bounces = !part.trigger && materialsOf(part).some((material) => material.restitution > 0);
  if (bounces && room.bounceThreshold > 0) host.warn(`room ${room.name}`, "bounceThreshold is ignored");
}

/** @type {(host: Host, body: Body, velocity: Velocity) => void} */
function checkSpeed(host, { entity }, { linear, angular }) {
  if (length(linear) > TOP_SPEED) host.warn(entity.path, `its speed is cut to ${TOP_SPEED} m/s`);
  const turnPerStep = length(angular) / host.room.frameRate;
  if (turnPerStep > TOP_TURN) host.warn(entity.path, "its angular speed is cut to 45 degrees a step");
}

/** @param {R.RigidBody} native */
function stopPushing(native) {
  native.resetForces(false);
  native.resetTorques(false);
}

/** @type {(members: Member[]) => Measure} */
function measure(members) {
  const scales = new R.World(vec(ZERO));
  const sample = scales.createRigidBody(R.RigidBodyDesc.dynamic());
  for (const { part, piece } of members) {
    if (!part.trigger && !piece.repeats) scales.createCollider(place(part, piece).setDensity(1), sample);
  }
  sample.recomputeMassPropertiesFromColliders();
  const inertia = tensor(fromVec(sample.principalInertia()), fromQuat(sample.principalInertiaLocalFrame()));
  const measured = { volume: sample.mass(), centerOfMass: fromVec(sample.localCom()), inertia };
  scales.free();
  return measured;
}

/** @type {(host: Host) => Engine} */
function createEngine(host) {
  const world = new R.World(vec(ZERO));
  world.numSolverIterations = host.room.physics.positionIterations;
  const ground = world.createRigidBody(R.RigidBodyDesc.fixed());
  const slots = new Slots(world, host.scene);
  const shapes = new RapierShapes(host);
  const contacts = new RapierContacts(host, world);
  /** @type {Map<Body | undefined, R.RigidBody>} */
  const natives = new Map();
  /** @type {Map<Body, R.RigidBody>} */
  const dynamics = new Map();
  /**
   * Rapier's tree learns of new and teleported colliders in the next step. Until then queries try them one by one.
   * @type {Set<R.Collider>}
   */
  const moved = new Set();
  /** Rapier keeps a force until it is reset. @type {Set<R.RigidBody>} */
  const pushed = new Set();

  /** @type {(native: R.RigidBody, part: Part, piece: Piece) => Member} */
  function addPiece(native, part, piece) {
    const desc = describeCollider(part, piece);
    if (isTriangles(part) && slots.isFull) {
      const problem = `beyond ${SPARE_SLOTS} spawned triangle meshes, bodies may tip and sink on them; use a pool`;
      host.warn(part.body.entity.path, problem);
    }
    const collider = isTriangles(part) ? slots.createWithin(desc, native) : slots.createAbove(desc, native);
    const member = { part, piece, collider };
    contacts.add(member);
    moved.add(collider);
    return member;
  }

  /**
   * The colliders that a query must try.
   * @param {Accept} accept
   * @param {(test: (collider: R.Collider) => boolean) => R.Collider[]} inTree finds those that pass and may count
   */
  function candidates(accept, inTree) {
    if (moved.size) world.propagateModifiedBodyPositionsToColliders();
    /** @param {R.Collider} collider */
    const wanted = (collider) => {
      const member = contacts.members.get(collider.handle);
      return member !== undefined && !member.piece.repeats && member.part.body.enabled && accept(member.part);
    };
    const found = inTree((collider) => !moved.has(collider) && wanted(collider));
    return [...found, ...moved].filter(wanted).map((collider) => contacts.member(collider.handle));
  }

  /**
   * @param {Accept} accept
   * @param {(test: (collider: R.Collider) => boolean) => R.Collider | undefined} first asks Rapier's tree
   * @param {(collider: R.Collider, part: Part) => EngineHit | undefined} cast
   * @param {Accept} [isOurs] the parts on which Rapier's answer does not count, so that they hide nothing
   */
  function nearestHit(accept, first, cast, isOurs = () => false) {
    const members = candidates(accept, (test) => {
      /** @type {R.Collider[]} */
      const ours = [];
      const found = first((collider) => {
        if (!test(collider)) return false;
        if (!isOurs(contacts.member(collider.handle).part)) return true;
        ours.push(collider);
        return false;
      });
      return found ? [found, ...ours] : ours;
    });
    return nearest(members.flatMap(({ collider, part }) => cast(collider, part) ?? []));
  }

  /**
   * Rapier's two ways to sweep a shape: through its tree, and at one collider.
   * @param {R.Shape} shape @param {Pose} pose @param {Vec} direction @param {number} distance
   * @param {boolean} stopsInside whether it hits a solid that it is leaving
   */
  function shapeCast(shape, pose, direction, distance, stopsInside) {
    const motion = /** @type {const} */ ([vec(pose.position), quat(pose.rotation), vec(direction)]);
    const range = /** @type {const} */ ([0, distance, stopsInside]);
    return {
      /** @param {(collider: R.Collider) => boolean} test */
      first: (test) => world.castShape(...motion, shape, ...range, ...NO_FILTERS, test)?.collider,
      /** @type {(collider: R.Collider, part: Part) => EngineHit | undefined} */
      cast(collider, part) {
        const hit = collider.castShape(vec(ZERO), shape, ...motion, ...range);
        if (!hit) return undefined;
        const centre = add(pose.position, direction, hit.time_of_impact);
        const point = add(centre, rotate(pose.rotation, fromVec(hit.witness2)));
        const normal = scale(rotate(pose.rotation, fromVec(hit.normal2)), -1);
        return { part, distance: hit.time_of_impact, point, normal };
      },
    };
  }

  return {
    native: world,
    ignores: [
      "contactOffset", "sleepThreshold", "maxLinearSpeed", "maxAngularSpeed", "maxDepenetrationSpeed", "velocityIterations",
      "solver", "bounceThreshold", "adaptiveForce", "enhancedDeterminism",
    ],

    addBody(body, { position: [x, y, z], rotation }) {
      const extra = body.physics.positionIterations - world.numSolverIterations;
      if (extra < 0) host.warn(body.entity.path, "fewer positionIterations than the room's are ignored");
      const desc = describeBody(body).setTranslation(x, y, z).setRotation(quat(rotation));
      if (shapes.isFragment(body)) desc.setAdditionalPgsIterations(FRAGMENT_PASSES);
      const native = world.createRigidBody(desc.setAdditionalSolverIterations(Math.max(extra, 0)));
      natives.set(body, native);
      if (body.type === "dynamic") dynamics.set(body, native);
      for (const part of body.parts) checkPart(host, part);
      const members = body.parts.flatMap((part) => shapes.pieces(part).map((piece) => addPiece(native, part, piece)));
      native.recomputeMassPropertiesFromColliders();
      return {
        pose: () => poseOfNative(native),
        teleport(pose) {
          native.setTranslation(vec(pose.position), true);
          native.setRotation(quat(pose.rotation), true);
          for (const { collider } of members) moved.add(collider);
        },
        moveTo(pose) {
          native.setNextKinematicTranslation(vec(pose.position));
          native.setNextKinematicRotation(quat(pose.rotation));
        },
        velocity: () => ({ linear: fromVec(native.linvel()), angular: fromVec(native.angvel()) }),
        setVelocity(velocity) {
          checkSpeed(host, body, velocity);
          native.setLinvel(vec(velocity.linear), true);
          native.setAngvel(vec(velocity.angular), true);
        },
        push(force, torque) {
          if (native.isSleeping()) return;
          native.addForce(vec(force), false);
          native.addTorque(vec(torque), false);
          pushed.add(native);
        },
        wake: () => native.wakeUp(),
        enable(enabled) {
          if (pushed.delete(native)) stopPushing(native);
          native.setEnabled(enabled);
          contacts.enable(body, members, enabled);
        },
        measure: () => measure(members),
        remove() {
          for (const member of members) {
            contacts.remove(member);
            moved.delete(member.collider);
            slots.release(member.collider);
          }
          natives.delete(body);
          dynamics.delete(body);
          world.removeRigidBody(native);
        },
      };
    },

    addJoint(plan) {
      const [a, b] = plan.bodies.map((body) => natives.get(body) ?? ground);
      return addJoint(host, world, plan, a, b);
    },

    setGravity(gravity) {
      world.gravity = vec(gravity);
      for (const [body, native] of dynamics) {
        if (body.enabled) native.wakeUp();
      }
    },

    wake({ centre, half }) {
      /** @type {(Body | undefined)[]} */
      const inside = [];
      world.collidersWithAabbIntersectingAabb(vec(centre), vec(half), (collider) => {
        inside.push(collider && contacts.members.get(collider.handle)?.part.body);
        return true;
      });
      for (const body of inside) {
        if (body?.enabled) dynamics.get(body)?.wakeUp();
      }
    },

    step(dt) {
      world.timestep = dt;
      contacts.step(dynamics);
      moved.clear();
      pushed.forEach(stopPushing);
      pushed.clear();
    },

    raycast(origin, direction, distance, accept) {
      const ray = new R.Ray(vec(origin), vec(direction));
      /** @param {(collider: R.Collider) => boolean} test */
      const first = (test) => world.castRay(ray, distance, true, ...NO_FILTERS, test)?.collider;
      return nearestHit(accept, first, (collider, part) => {
        if (part.heightfield) return castAtHeightfield(part, origin, direction, distance, host.room.backFaceQueries);
        const hit = collider.castRayAndGetNormal(ray, distance, true);
        if (!hit) return undefined;
        const point = add(origin, direction, hit.timeOfImpact);
        return { part, distance: hit.timeOfImpact, point, normal: fromVec(hit.normal) };
      }, isHeightfield);
    },

    sweep(part, pose, direction, distance, accept) {
      const { first, cast } = shapeCast(shapes.solid(part), pose, direction, distance, false);
      return nearestHit(accept, first, cast);
    },

    sweepProbe(probe, direction, distance, accept) {
      const { first, cast } = shapeCast(primitiveShape(probe.shape), probe, direction, distance, true);
      if (host.room.backFaceQueries) return nearestHit(accept, first, cast);
      return nearestHit(accept, first, (collider, part) => {
        const hit = cast(collider, part);
        return hit && part.heightfield ? sweepAtSide("front", part, probe, direction, distance) : hit;
      }, isHeightfield);
    },

    overlap(probe) {
      const shape = primitiveShape(probe.shape);
      const pose = /** @type {const} */ ([vec(probe.position), quat(probe.rotation)]);
      const members = candidates(() => true, (test) => {
        /** @type {R.Collider[]} */
        const found = [];
        const reach = vec(scale(ONE, probe.extent));
        world.collidersWithAabbIntersectingAabb(vec(probe.position), reach, (collider) => {
          if (collider && test(collider)) found.push(collider);
          return true;
        });
        return found;
      });
      // Rapier has no such test for a heightfield.
      const touched = members.filter(({ collider, part }) => (
        part.heightfield ? touchesTriangles(part, probe) : collider.intersectsShape(shape, ...pose)
      ));
      return touched.map(({ part }) => part);
    },

    dispose() {
      contacts.dispose();
      world.free();
    },
  };
}
