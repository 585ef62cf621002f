import initPhysX from "physx-js-webidl";
import { RADIANS, ZERO, poseOf, scale, tensor } from "../math.js";
import { isTriangles, useTriangles } from "../part.js";
import { sweepAtSide } from "../probe.js";
import { hasDisk } from "../source.js";
import { MOST_HEIGHTFIELD_MATERIALS, PhysXBuilder, geometryPose, paletteOf, statics } from "./physx-build.js";
import { createListener, createShader, fromVec } from "./physx-contacts.js";
import { jointsOf, setTargets } from "./physx-joints.js";
import { makeConvex, nearest } from "./shared.js";

/** @import PhysX from "physx-js-webidl" */
/** @import {Pose, Vec} from "../math.js" */
/** @import {Probe} from "../probe.js" */
/** @import {Body, Part} from "../body.js" */
/** @import {Accept, Engine, EngineHit, Host} from "../types.js" */
/** @import {Module, Sdk} from "./physx-build.js" */

/** @type {(t: PhysX.PxTransform) => Pose} */
const fromPose = ({ p, q }) => ({ position: fromVec(p), rotation: [q.x, q.y, q.z, q.w] });

/** A process may have only one. @type {Promise<Sdk> | undefined} */
let shared;

export async function start() {
  const sdk = await (shared ??= load());
  return (/** @type {Host} */ host) => createEngine(sdk, host);
}

/**
 * The module is built for browsers, and looks for one before its first await. No other code runs while the globals are
 * changed.
 * @param {Uint8Array} wasmBinary
 */
function initAsBrowser(wasmBinary) {
  const saved = Object.entries({ process: undefined, window: {} }).map(([name, value]) => {
    const descriptor = Object.getOwnPropertyDescriptor(globalThis, name);
    Object.defineProperty(globalThis, name, { value, configurable: true });
    return { name, descriptor };
  });
  try {
    return /** @type {Promise<Module>} */ (initPhysX({ wasmBinary }));
  } finally {
    for (const { name, descriptor } of saved) {
      if (descriptor) Object.defineProperty(globalThis, name, descriptor);
      else Reflect.deleteProperty(globalThis, name);
    }
  }
}

/** In a browser the module fetches its own WebAssembly, from beside its script. */
async function initModule() {
  if (!hasDisk) return /** @type {Promise<Module>} */ (initPhysX());
  const { readInstalled } = await import("../node-files.js");
  return initAsBrowser(await readInstalled("physx-js-webidl/physx-js-webidl.wasm"));
}

/** @returns {Promise<Sdk>} */
async function load() {
  const P = await initModule();
  /** @type {string[]} */
  const errors = [];
  const onError = new P.PxErrorCallbackImpl();
  onError.reportError = (_, message) => {
    const at = Number(message); // a C string
    errors.push(new TextDecoder().decode(P.HEAPU8.subarray(at, P.HEAPU8.indexOf(0, at))));
  };
  const tolerances = new P.PxTolerancesScale();
  const foundation = P.CreateFoundation(P.PHYSICS_VERSION, new P.PxDefaultAllocator(), /** @type {PhysX.PxErrorCallback} */ (onError));
  const physics = P.CreatePhysics(P.PHYSICS_VERSION, foundation, tolerances);
  return { P, physics, errors, cooking: new P.PxCookingParams(tolerances), dispatcher: P.DefaultCpuDispatcherCreate(0) };
}

/** @type {(build: PhysXBuilder, actor: PhysX.PxRigidDynamic, body: Body) => void} */
function makeDynamic({ P, vec, pose }, actor, { motion: m, physics }) {
  actor.setMass(m.mass);
  actor.setCMassLocalPose(pose({ position: m.centerOfMass, rotation: m.inertiaRotation }));
  actor.setMassSpaceInertiaTensor(vec(m.inertia));
  actor.setLinearDamping(m.linearDamping);
  actor.setAngularDamping(m.angularDamping);
  actor.setActorFlag(P.PxActorFlagEnum.eDISABLE_GRAVITY, m.gravityFactor !== 1);
  [...m.freezePosition, ...m.freezeRotation].forEach((frozen, i) => actor.setRigidDynamicLockFlag(1 << i, frozen));
  actor.setSleepThreshold(physics.sleepThreshold);
  actor.setMaxLinearVelocity(physics.maxLinearSpeed);
  actor.setMaxAngularVelocity(physics.maxAngularSpeed * RADIANS);
  actor.setMaxDepenetrationVelocity(Math.max(physics.maxDepenetrationSpeed, 1e-6));
  actor.setSolverIterationCounts(physics.positionIterations, physics.velocityIterations);
  if (m.collisionDetection === "continuousSpeculative") actor.setRigidBodyFlag(P.PxRigidBodyFlagEnum.eENABLE_SPECULATIVE_CCD, true);
  else if (m.collisionDetection !== "discrete") actor.setRigidBodyFlag(P.PxRigidBodyFlagEnum.eENABLE_CCD, true);
}

/**
 * PhysX smooths an edge for a sphere only between two triangles of one shape.
 * @type {(host: Host, body: Body) => void}
 */
function checkSeams(host, { parts, entity }) {
  const sheets = parts.filter((part) => isTriangles(part) && !part.trigger);
  if (sheets.length < 2 || !sheets.some((part) => part.heightfield)) return;
  host.warn(entity.path, "a rolling ball may hop where the heightfields and the mesh of a terrain meet");
}

/** @type {(sdk: Sdk, host: Host) => Engine} */
function createEngine(sdk, host) {
  const { P, physics } = sdk;
  const { room } = host;
  const build = new PhysXBuilder(sdk, host);
  const { scratch, vec, pose } = build;
  /** By the address of the shape. @type {Map<number, Part>} */
  const parts = new Map();
  /** @type {Map<Body | undefined, PhysX.PxRigidActor>} */
  const natives = new Map();
  /** @type {Map<Body, PhysX.PxRigidDynamic>} */
  const dynamics = new Map();
  /** @type {Set<PhysX.PxJoint>} */
  const joints = new Set();
  /** @param {PhysX.PxShape} shape */
  const partOf = (shape) => parts.get(P.getPointer(shape));
  const [shader, listener] = [createShader(P, host), createListener(P, host, partOf)];
  let gravity = ZERO;

  const desc = new P.PxSceneDesc(physics.getTolerancesScale());
  desc.cpuDispatcher = sdk.dispatcher;
  desc.simulationEventCallback = /** @type {PhysX.PxSimulationEventCallback} */ (listener);
  desc.kineKineFilteringMode = desc.staticKineFilteringMode = P.PxPairFilteringModeEnum.eKEEP;
  desc.solverType = room.solver === "temporalGaussSeidel" ? P.PxSolverTypeEnum.eTGS : P.PxSolverTypeEnum.ePGS;
  desc.bounceThresholdVelocity = Math.max(room.bounceThreshold, 1e-6);
  desc.flags.raise(P.PxSceneFlagEnum.eENABLE_CCD);
  if (room.enhancedDeterminism) desc.flags.raise(P.PxSceneFlagEnum.eENABLE_ENHANCED_DETERMINISM);
  P.setupPassThroughFilterShader(desc, shader);
  const scene = physics.createScene(desc);
  P.destroy(desc);

  /** @param {string} where */
  const drainErrors = (where) => sdk.errors.splice(0).forEach((error) => host.warn(where, `PhysX says: ${error}`));
  /** @param {number} extra */
  const hitFlags = (extra) => scratch.own(new P.PxHitFlags(P.PxHitFlagEnum.eDEFAULT | extra));
  const sides = room.backFaceQueries ? P.PxHitFlagEnum.eMESH_BOTH_SIDES : 0;

  /** @type {(geometry: PhysX.PxGeometry, at: Pose, kinds: number) => Part[]} */
  function partsTouching(geometry, at, kinds) {
    const result = scratch.own(new P.PxOverlapResult());
    const flags = scratch.own(new P.PxQueryFlags(kinds | P.PxQueryFlagEnum.eNO_BLOCK));
    scene.overlap(geometry, pose(at), result, scratch.own(new P.PxQueryFilterData(flags)));
    return Array.from({ length: result.getNbAnyHits() }, (_, i) => partOf(result.getAnyHit(i).shape) ?? []).flat();
  }

  /** @type {(result: PhysX.PxRaycastResult | PhysX.PxSweepResult, accept: Accept) => EngineHit[]} */
  function hitsOf(result, accept) {
    /** @type {EngineHit[]} */
    const hits = [];
    for (let i = 0; i < result.getNbAnyHits(); i++) {
      const hit = result.getAnyHit(i);
      const part = partOf(hit.shape);
      if (!part || !accept(part)) continue;
      hits.push({ part, distance: Math.max(hit.distance, 0), point: fromVec(hit.position), normal: fromVec(hit.normal) });
    }
    return hits;
  }

  /** @type {(probe: Probe, direction: Vec, distance: number, accept: Accept) => EngineHit[]} */
  function sweepAll(probe, direction, distance, accept) {
    const result = scratch.own(new P.PxSweepResult());
    // Without this flag, a sweep at a box stops up to 2 mm early.
    const flags = hitFlags(sides | P.PxHitFlagEnum.ePRECISE_SWEEP);
    const from = pose(geometryPose(probe, probe));
    scene.sweep(build.primitive(probe.shape), from, vec(direction), distance, result, flags);
    return hitsOf(result, accept);
  }

  /** PhysX lets a capsule go part of the way through the back of a triangle. @type {typeof sweepAll} */
  function sweepAtBacks(probe, direction, distance, accept) {
    const around = sweepAll({ ...probe, shape: { type: "sphere", radius: probe.extent } }, direction, distance, accept);
    const sheets = around.map((hit) => hit.part).filter(isTriangles);
    return sheets.flatMap((part) => sweepAtSide("back", part, probe, direction, distance) ?? []);
  }

  return {
    native: scene,
    ignores: ["adaptiveForce"],

    addBody: scratch.scoped((body, start) => {
      const moving = body.type === "static" ? undefined : physics.createRigidDynamic(pose(start));
      const native = moving ?? physics.createRigidStatic(pose(start));
      const dynamic = /** @type {PhysX.PxRigidDynamic} */ (moving);
      if (body.type === "dynamic") {
        makeDynamic(build, dynamic, body);
        dynamics.set(body, dynamic);
      } else moving?.setRigidBodyFlag(P.PxRigidBodyFlagEnum.eKINEMATIC, true);
      const shapes = body.parts.map((part) => {
        if (paletteOf(part.heightfield?.faces).length > MOST_HEIGHTFIELD_MATERIALS) useTriangles(part);
        const isMovingPlane = moving && part.shape.type === "plane";
        if (part.trigger) makeConvex(host, part, "that is a trigger");
        else if (body.type === "dynamic" || isMovingPlane) makeConvex(host, part, `on a ${body.type} body`);
        const address = P.getPointer(build.attach(native, part));
        parts.set(address, part);
        return address;
      });
      checkSeams(host, body);
      natives.set(body, native);
      scene.addActor(native);
      drainErrors(body.entity.path);
      return {
        pose: () => fromPose(native.getGlobalPose()),
        teleport: scratch.scoped((to) => native.setGlobalPose(pose(to), true)),
        moveTo: scratch.scoped((to) => dynamic.setKinematicTarget(pose(to))),
        velocity: () => ({ linear: fromVec(dynamic.getLinearVelocity()), angular: fromVec(dynamic.getAngularVelocity()) }),
        setVelocity: scratch.scoped(({ linear, angular }) => {
          dynamic.setLinearVelocity(vec(linear));
          dynamic.setAngularVelocity(vec(angular));
          dynamic.wakeUp();
        }),
        push: scratch.scoped((force, torque) => {
          if (dynamic.isSleeping()) return;
          dynamic.addForce(vec(force), P.PxForceModeEnum.eFORCE, false);
          dynamic.addTorque(vec(torque), P.PxForceModeEnum.eFORCE, false);
        }),
        wake: () => dynamic.wakeUp(),
        enable: (enabled) => void (enabled ? scene.addActor(native) : scene.removeActor(native, true)),
        measure: scratch.scoped(() => {
          const sample = physics.createRigidDynamic(pose(poseOf({})));
          for (const part of body.parts) if (!part.trigger) build.attach(sample, part);
          statics(P.PxRigidBodyExt).updateMassAndInertia(sample, 1);
          const { position, rotation } = fromPose(sample.getCMassLocalPose());
          const inertia = tensor(fromVec(sample.getMassSpaceInertiaTensor()), rotation);
          const measure = { volume: sample.getMass(), centerOfMass: position, inertia };
          sample.release();
          drainErrors(body.entity.path);
          return measure;
        }),
        remove() {
          for (const address of shapes) parts.delete(address);
          natives.delete(body);
          dynamics.delete(body);
          native.release();
        },
      };
    }),

    addJoint: scratch.scoped((plan) => {
      const [a, b] = plan.bodies.map((body) => natives.get(body) ?? P.wrapPointer(0, P.PxRigidActor));
      const made = jointsOf(build, plan, a, b);
      for (const joint of made) {
        joint.setConstraintFlag(P.PxConstraintFlagEnum.eCOLLISION_ENABLED, true); // the filter shader decides
        joints.add(joint);
      }
      drainErrors(plan.path);
      return {
        setTargets: scratch.scoped((changed) => setTargets(build, made[0], changed)),
        remove: () => made.forEach((joint) => joints.delete(joint) && joint.release()),
      };
    }),

    setGravity: scratch.scoped((to) => {
      scene.setGravity(vec((gravity = [...to])));
      for (const [body, actor] of dynamics) if (body.enabled) actor.wakeUp();
    }),

    wake: scratch.scoped(({ centre, half }) => {
      const box = scratch.own(new P.PxBoxGeometry(half[0], half[1], half[2]));
      for (const { body } of partsTouching(box, poseOf({ position: centre }), P.PxQueryFlagEnum.eDYNAMIC)) {
        dynamics.get(body)?.wakeUp();
      }
    }),

    step: scratch.scoped((dt) => {
      // PhysX has no gravity factor.
      for (const [{ enabled, motion: { gravityFactor } }, actor] of dynamics) {
        if (gravityFactor === 1 || gravityFactor === 0 || !enabled || actor.isSleeping()) continue;
        actor.addForce(vec(scale(gravity, gravityFactor)), P.PxForceModeEnum.eACCELERATION, false);
      }
      scene.simulate(dt);
      scene.fetchResults(true);
      drainErrors(`room ${room.name}`);
    }),

    raycast: scratch.scoped((origin, direction, distance, accept) => {
      const result = scratch.own(new P.PxRaycastResult());
      scene.raycast(vec(origin), vec(direction), distance, result, hitFlags(sides));
      return nearest(hitsOf(result, accept));
    }),

    sweep: scratch.scoped((part, from, direction, distance, accept) => {
      const result = scratch.own(new P.PxSweepResult());
      const flags = hitFlags(P.PxHitFlagEnum.eMTD);
      scene.sweep(build.geometry(part), pose(geometryPose(part, from)), vec(direction), distance, result, flags);
      return nearest(hitsOf(result, accept));
    }),

    sweepProbe: scratch.scoped((probe, ...motion) => {
      const needsBacks = room.backFaceQueries && probe.shape.type === "capsule";
      return nearest([...sweepAll(probe, ...motion), ...(needsBacks ? sweepAtBacks(probe, ...motion) : [])]);
    }),

    overlap: scratch.scoped((probe) => {
      const { eSTATIC, eDYNAMIC } = P.PxQueryFlagEnum;
      return partsTouching(build.primitive(probe.shape), geometryPose(probe, probe), eSTATIC | eDYNAMIC);
    }),

    dispose() {
      for (const object of [...joints, ...natives.values(), scene]) object.release();
      build.dispose();
      P.destroy(shader);
      P.destroy(listener);
    },
  };
}
