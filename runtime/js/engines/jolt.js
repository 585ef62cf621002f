import initJolt from "jolt-physics";
import { ONE, RADIANS, ZERO, add, length, scale } from "../math.js";
import { isTriangles } from "../part.js";
import { JoltBuilder, fromVec } from "./jolt-build.js";
import {
  MOVING, SPARE_BODIES, STILL, capacityFor, createInterface, explainingAborts, needMemory,
} from "./jolt-capacity.js";
import { JoltContacts } from "./jolt-contacts.js";
import { constraintsOf, setTargets } from "./jolt-joints.js";
import { createQueries } from "./jolt-queries.js";
import { wayBack } from "./jolt-tunnelling.js";
import { checkFriction, makeConvex } from "./shared.js";

/** @import Jolt from "jolt-physics" */
/** @import {Pose} from "../math.js" */
/** @import {Body, Part} from "../body.js" */
/** @import {Actor, Engine, Host, Measure} from "../types.js" */

/** Jolt's default density, in kg/m3. */
const DENSITY = 1000;
/** How deep bodies may rest in each other, in metres. By default it is 2 cm. */
const PENETRATION_SLOP = 0.002;

/** Each world has its own instance of the module, since Jolt's interface owns global state. */
export async function start() {
  // The module prints an abort before it throws the same text.
  const J = await initJolt({ printErr: () => {} });
  return (/** @type {Host} */ host) => createEngine(J, host);
}

/**
 * Bits 0 to 2 for the axes that a body moves along, and 3 to 5 for those it turns about.
 * @type {(body: Body) => number}
 */
function freedomsOf({ motion }) {
  const frozenAxes = [...motion.freezePosition, ...motion.freezeRotation];
  return frozenAxes.reduce((bits, frozen, i) => (frozen ? bits : bits | (1 << i)), 0);
}

/** @type {(build: JoltBuilder, body: Body, parts: Part[], pose: Pose) => Jolt.BodyCreationSettings} */
function describeBody(build, body, parts, pose) {
  const { J, scratch, vec, point, quat } = build;
  const { motion: m, physics, type } = body;
  const dynamic = type === "dynamic";
  const compound = build.compound(parts);
  const offset = add(m.centerOfMass, fromVec(compound.GetCenterOfMass()), -1);
  const shape = dynamic ? new J.OffsetCenterOfMassShape(compound, vec(offset)) : compound;
  const moving = dynamic ? J.EMotionType_Dynamic : J.EMotionType_Kinematic;
  const [kind, layer] = type === "static" ? [J.EMotionType_Static, STILL] : [moving, MOVING];
  const s = scratch.own(new J.BodyCreationSettings(shape, point(pose.position), quat(pose.rotation), kind, layer));
  // Jolt knows the inner edges of one mesh or tile. Those between two are found contact by contact.
  const hasSeams = parts.some((part) => isTriangles(part) && (parts.length > 1 || build.isAssembled(part)));
  compound.Release();
  s.mEnhancedInternalEdgeRemoval = hasSeams;
  s.mIsSensor = parts.length > 0 && parts.every((part) => part.trigger);
  s.mUseManifoldReduction = parts.length < 2; // it would merge the contacts of different colliders
  s.mCollideKinematicVsNonDynamic = type === "kinematic" || type === "character";
  s.mOverrideMassProperties = J.EOverrideMassProperties_MassAndInertiaProvided;
  s.mMassPropertiesOverride.SetMassAndInertiaOfSolidBox(vec(ONE), 1);
  const freedoms = freedomsOf(body);
  if (dynamic && freedoms) s.mAllowedDOFs = freedoms; // Jolt refuses none, which infinite mass stands in for
  s.mLinearDamping = m.linearDamping;
  s.mAngularDamping = m.angularDamping;
  s.mGravityFactor = freedoms ? m.gravityFactor : 0;
  s.mMaxLinearVelocity = physics.maxLinearSpeed;
  s.mMaxAngularVelocity = physics.maxAngularSpeed * RADIANS;
  s.mAllowSleeping = physics.sleepThreshold > 0;
  if (dynamic && m.collisionDetection !== "discrete" && !s.mIsSensor) s.mMotionQuality = J.EMotionQuality_LinearCast;
  return s;
}

/** @type {(build: JoltBuilder, native: Jolt.Body, body: Body) => void} */
function setMass({ vec, quat }, native, body) {
  const { mass, inertia, inertiaRotation } = body.motion;
  const moves = (freedomsOf(body) & 7) !== 0;
  const turns = freedomsOf(body) >> 3 !== 0;
  native.GetMotionProperties().SetInverseMass(mass && moves ? 1 / mass : 0);
  native.GetMotionProperties().SetInverseInertia(vec(inertia.map((x) => (x && turns ? 1 / x : 0))), quat(inertiaRotation));
}

/** @type {(build: JoltBuilder, body: Body) => Measure} */
function measure(build, body) {
  // Triangles have no volume, and may not fit one compound.
  const solid = build.compound(body.parts.filter((part) => !part.trigger && !isTriangles(part)));
  const { mMass, mInertia } = solid.GetMassProperties();
  const inertia = [0, 1, 2].map((i) => scale(fromVec(mInertia.GetColumn3(i)), 1 / DENSITY));
  const measured = { volume: mMass / DENSITY, centerOfMass: fromVec(solid.GetCenterOfMass()), inertia };
  solid.Release();
  return measured;
}

/** @type {(J: typeof Jolt, host: Host) => Engine} */
function createEngine(J, host) {
  const room = `room ${host.room.name}`;
  const capacity = capacityFor(host.scene);
  needMemory(J, capacity.stepBytes, room, `${capacity.bodies} bodies`);
  const jolt = explainingAborts(room, `${capacity.bodies} bodies`, () => createInterface(J, capacity));
  const system = jolt.GetPhysicsSystem();
  const bodies = system.GetBodyInterface();
  const tuning = system.GetPhysicsSettings();
  tuning.mMinVelocityForRestitution = host.room.bounceThreshold;
  tuning.mPenetrationSlop = PENETRATION_SLOP;
  system.SetPhysicsSettings(tuning);
  const build = new JoltBuilder(J, host);
  const { scratch, vec, point, quat } = build;
  const contacts = new JoltContacts(J, host, system);
  /**
   * The first of Jolt's bodies for each of ours. Only one with very many triangles and parts has more.
   * @type {Map<Body | undefined, Jolt.Body>}
   */
  const natives = new Map();
  /** @type {Set<Jolt.BodyID>} */
  const steered = new Set();
  /** Bodies that Jolt sweeps, in a scene with triangles. @type {Set<Body>} */
  const continuous = new Set();
  const hasTriangles = host.scene.shapes.some((shape) => isTriangles({ shape }));
  let optimized = false;

  const anyLayer = /** @type {const} */ ([new J.BroadPhaseLayerFilter(), new J.ObjectLayerFilter()]);
  const queries = createQueries(build, system, contacts);

  /** @param {Body} body */
  const isAwake = (body) => natives.get(body)?.IsActive() === true;

  /** @type {(body: Body, parts: Part[], pose: Pose) => Jolt.Body} */
  function createNative(body, parts, pose) {
    const native = bodies.CreateBody(describeBody(build, body, parts, pose));
    if (!J.getPointer(native)) {
      const problem = `Jolt has room for only ${SPARE_BODIES} spawned bodies; despawn some, or use a pool`;
      throw new Error(`${body.entity.path}: ${problem}`);
    }
    if (body.type === "dynamic") setMass(build, native, body);
    contacts.holders.set(native.GetID().GetIndexAndSequenceNumber(), { native, parts });
    bodies.AddBody(native.GetID(), J.EActivation_Activate);
    return native;
  }

  /** @type {(body: Body, start: Pose) => Actor} */
  function addBody(body, start) {
    const { type } = body;
    for (const part of body.parts) {
      checkFriction(host, part);
      const isMovingPlane = type !== "static" && part.shape.type === "plane";
      if (type === "dynamic" || isMovingPlane) makeConvex(host, part, `on a ${type} body`);
    }
    const all = build.groups(body.parts).map((parts) => createNative(body, parts, start));
    const ids = all.map((each) => each.GetID());
    const [native] = all;
    natives.set(body, native);
    if (hasTriangles && type === "dynamic" && body.motion.collisionDetection !== "discrete") continuous.add(body);
    return {
      pose() {
        const q = native.GetRotation();
        return { rotation: [...fromVec(q), q.GetW()], position: fromVec(native.GetPosition()) };
      },
      teleport: scratch.scoped((pose) => {
        const activation = body.enabled ? J.EActivation_Activate : J.EActivation_DontActivate;
        for (const id of ids) bodies.SetPositionAndRotation(id, point(pose.position), quat(pose.rotation), activation);
      }),
      moveTo: scratch.scoped((pose, dt) => {
        for (const id of ids) {
          bodies.MoveKinematic(id, point(pose.position), quat(pose.rotation), dt);
          steered.add(id);
        }
      }),
      velocity: () => ({ linear: fromVec(native.GetLinearVelocity()), angular: fromVec(native.GetAngularVelocity()) }),
      setVelocity: scratch.scoped(({ linear, angular }) => {
        bodies.SetLinearAndAngularVelocity(ids[0], vec(linear), vec(angular));
      }),
      push: scratch.scoped((force, torque) => {
        if (!native.IsActive()) return;
        native.AddForce(vec(force));
        native.AddTorque(vec(torque));
      }),
      wake: () => bodies.ActivateBody(ids[0]),
      enable(enabled) {
        if (type === "dynamic") {
          native.ResetForce();
          native.ResetTorque();
        }
        for (const id of ids) {
          if (enabled) bodies.AddBody(id, J.EActivation_Activate);
          else bodies.RemoveBody(id);
        }
        if (!enabled) contacts.forget(body);
      },
      measure: scratch.scoped(() => measure(build, body)),
      remove() {
        natives.delete(body);
        continuous.delete(body);
        for (const id of ids) {
          contacts.holders.delete(id.GetIndexAndSequenceNumber());
          bodies.DestroyBody(id);
        }
      },
    };
  }

  return {
    native: jolt,
    ignores: [
      "contactOffset", "sleepThreshold", "maxDepenetrationSpeed", "positionIterations", "velocityIterations", "solver",
      "adaptiveForce", "enhancedDeterminism",
    ],

    addBody: scratch.scoped((body, pose) => explainingAborts(body.entity.path, "its body", () => addBody(body, pose))),

    addJoint: scratch.scoped((plan) => {
      const [a, b] = plan.bodies.map((body) => natives.get(body) ?? jolt.sGetFixedToWorldBody());
      const constraints = explainingAborts(plan.path, "its joint", () => constraintsOf(build, plan, a, b));
      for (const constraint of constraints) system.AddConstraint(constraint);
      return {
        setTargets: scratch.scoped((changed) => setTargets(build, constraints[0], changed)),
        remove: () => constraints.forEach((constraint) => system.RemoveConstraint(constraint)),
      };
    }),

    setGravity: scratch.scoped((gravity) => {
      system.SetGravity(vec(gravity));
      for (const [body, native] of natives) {
        if (body?.enabled && body.type === "dynamic") bodies.ActivateBody(native.GetID());
      }
    }),

    wake: scratch.scoped(({ centre, half }) => {
      const box = scratch.own(new J.AABox(vec(add(centre, half, -1)), vec(add(centre, half))));
      bodies.ActivateBodiesInAABox(box, ...anyLayer);
    }),

    step: scratch.scoped((dt) => {
      const advance = () => explainingAborts(room, "a step", () => {
        if (!optimized) system.OptimizeBroadPhase();
        optimized = true;
        jolt.Step(dt, 1);
      });
      const flying = [...continuous].filter(isAwake).map((body) => ({ body, before: body.pose }));
      contacts.step(advance, (part) => isAwake(part.body));
      for (const { body, before } of flying) {
        const back = wayBack(build, queries.raycast, body, before);
        if (length(back) > 0) body.actor.teleport({ ...body.pose, position: add(body.pose.position, back) });
      }
      // The bindings drop the error that a full buffer gives.
      if (contacts.solved >= capacity.contacts) {
        host.warn(room, `Jolt has room for ${capacity.contacts} contacts, and bodies with more pass through each other`);
      }
      for (const id of steered) bodies.SetLinearAndAngularVelocity(id, vec(ZERO), vec(ZERO));
      steered.clear();
    }),

    ...queries,

    dispose: () => J.destroy(jolt),
  };
}
