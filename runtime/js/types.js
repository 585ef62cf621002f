// The published format, as far as physics needs it (docs/format.md), and what an engine's adapter provides.

/** @import {Vec, Quat, Pose} from "./math.js" */
/** @import {Body, Part} from "./body.js" */
/** @import {Box} from "./bounds.js" */
/** @import {JointPlan} from "./joint.js" */
/** @import {Probe} from "./probe.js" */
/** @import {BodyHitbox} from "./skeleton.js" */

/** @typedef {{name: string, group: number, notify: number, collide: number}} Filter */
/** @typedef {"average" | "minimum" | "multiply" | "maximum"} Combine */
/**
 * @typedef {{name: string, staticFriction: number, dynamicFriction: number, restitution: number,
 *   frictionCombine: Combine, restitutionCombine: Combine}} Material
 */
/**
 * @typedef {{contactOffset: number, sleepThreshold: number, maxLinearSpeed: number, maxAngularSpeed: number,
 *   maxDepenetrationSpeed: number, positionIterations: number, velocityIterations: number, mode: "3d" | "2d"}} Physics
 */
/** @typedef {{type: string, properties: Record<string, unknown>}} Script */
/**
 * @typedef {{name: string, gravity: Vec, gravities?: Record<string, Vec>, filter: number, material: number, physics: Physics,
 *   solver: string, bounceThreshold: number, backFaceQueries: boolean, adaptiveForce: boolean, enhancedDeterminism: boolean,
 *   frameRate: number, framesPerSync: number, clientSendRate: number, playerLimit: number,
 *   properties?: Record<string, SyncedProperty>, playerProperties?: Record<string, SyncedProperty>,
 *   scripts?: Script[], playerScripts?: Script[]}} Room
 */
/** @typedef {{id: number, type: string, channel: string, prediction: string, min?: number, max?: number}} SyncedProperty */
/**
 * @typedef {{name: string, type: "button" | "axis" | "dpad", id: number, context?: string, keys?: string[],
 *   positive?: string[], negative?: string[], analog?: string[], up?: string[], down?: string[], left?: string[],
 *   right?: string[]}} Input
 */
/** @typedef {{count: number, material?: number, entity?: number, twoSided?: boolean}} Faces triangles in a row */
/** @typedef {{vertices: Float32Array, indices: Uint32Array, faces?: Faces[]}} Mesh */
/** @typedef {{columns: number, rows: number, samples: Uint16Array, faces?: Faces[]}} Heightfield */
/**
 * @typedef {{type: "box", size: Vec} | {type: "sphere", radius: number} | {type: "capsule", radius: number, height: number}
 *   | {type: "cylinder" | "cone", radius: number, height: number, mesh: number}
 *   | {type: "convex" | "mesh", mesh: number} | {type: "plane"}
 *   | {type: "heightfield", size: Vec, heightfield?: number}} Shape
 */
/**
 * @typedef {{name?: string, shape: number, position?: Vec, rotation?: Quat, scale?: Vec, filter?: number, material?: number,
 *   contactOffset?: number, trigger?: boolean, simulation?: boolean, query?: boolean}} Collider
 */
/**
 * @typedef {{type: "static" | "kinematic" | "dynamic" | "character", mass: number, centerOfMass: Vec, inertia: Vec,
 *   inertiaRotation: Quat, linearDamping: number, angularDamping: number, gravityFactor: number, freezePosition: boolean[],
 *   freezeRotation: boolean[], collisionDetection: string, linearVelocity: Vec, angularVelocity: Vec,
 *   slopeLimit: number, stepOffset: number, skinWidth: number, minMoveDistance: number}} Motion
 */
/**
 * @typedef {{id: number, name: string, path: string, parent?: number, prefab?: number, fracture?: number,
 *   position?: Vec, rotation?: Quat, scale?: Vec, body?: Partial<Motion>, physics?: number, colliders?: Collider[],
 *   scripts?: Script[], gravity?: GravityVolume, joined?: boolean, curve?: Curve, skeleton?: number}} Entity
 */
/**
 * @typedef {{type: "directional" | "point" | "disc" | "torus" | "line" | "shaped", strength?: number,
 *   priority?: number, replace?: boolean, stop?: boolean, unitDistance?: number, direction?: Vec, radius?: number,
 *   points?: Vec[], collider?: string}} GravityVolume
 */
/** @typedef {{points: Vec[], closed?: boolean}} Curve */
/** @typedef {{name?: string, parent?: number, entity?: number, position?: Vec, rotation?: Quat}} Pivot */
/**
 * @typedef {{pivot: number, property: "position" | "rotation", interpolation?: "step" | "linear" | "cubic",
 *   times: number[], values: number[]}} Track
 */
/** @typedef {{name: string, duration?: number, tracks?: Track[]}} Clip */
/** @typedef {Extract<Shape, {type: "box" | "sphere" | "capsule"}>} Primitive */
/** @typedef {Primitive} HitboxShape */
/**
 * @typedef {{name?: string, group?: string, bone: number, type: HitboxShape["type"], size?: Vec, radius?: number,
 *   height?: number, position?: Vec, rotation?: Quat, filter?: number, material?: number}} Hitbox
 */
/** @typedef {{pivots?: Pivot[], hitboxes?: Hitbox[], clips?: Clip[]}} Rig */
/**
 * @typedef {{linearAxes?: number[], angularAxes?: number[], min?: number, max?: number, stiffness?: number,
 *   damping?: number}} Limit
 */
/**
 * @typedef {{type: "linear" | "angular", mode: "force" | "acceleration", axis: number, maxForce?: number,
 *   positionTarget: number, velocityTarget: number, stiffness: number, damping: number}} Drive
 */
/**
 * @typedef {{path: string, entities: number[], frames: Partial<Pose>[], collide?: boolean, limits?: Limit[], drives?:
 *   Drive[]}} Joint
 */
/** @typedef {{id: number, name: string, file?: string, entities: Entity[], joints?: Joint[], rig?: Rig}} Prefab */
/**
 * @typedef {{prefab: number, path: string, position?: Vec, rotation?: Quat, scale?: Vec, ownerPermissions: number}}
 *   PlayerSpawn
 */
/**
 * @typedef {{name: string, coordinates: string, groups: string[], filters: Filter[], materials: Material[],
 *   physics: Partial<Physics>[], rooms: Room[], meshes: Mesh[], heightfields: Heightfield[], shapes: Shape[],
 *   entities: Entity[], joints: Joint[], prefabs: Prefab[], playerSpawns: PlayerSpawn[], pools: Map<string, number>,
 *   forClients?: boolean, requires?: string[], assets?: {id?: number}[], rig?: Rig, skeletons?: Rig[],
 *   inputs?: Input[], network?: {properties?: Record<string, SyncedProperty>}[]}} Scene
 */

/** @typedef {{linear: Vec, angular: Vec}} Velocity */
/** @typedef {{part: Part, distance: number, point: Vec, normal: Vec}} EngineHit */
/**
 * What a query found, with the entity and the material of the face or the hitbox.
 * @typedef {{part: Part, entity: Entity, material: Material, bone?: string, hitbox?: BodyHitbox}} Overlap
 */
/** @typedef {EngineHit & Overlap} Hit */
/**
 * In the world. The normal points from the second part to the first, and the gap is negative in an overlap.
 * @typedef {{point: Vec, normal: Vec, gap: number, impulse?: number}} ContactPoint
 */
/** @typedef {(part: Part) => boolean} Accept */
/**
 * @typedef {{volume: number, centerOfMass: Vec, inertia: Vec[]}} Measure at a density of 1, about the centre, in the
 *   body's axes
 */

/**
 * What a world gives to an adapter.
 * @typedef {object} Host
 * @property {Scene} scene
 * @property {Room} room
 * @property {Map<number, Part>} parts by Part.id
 * @property {(where: string, what: string) => void} warn
 * @property {(a: Part, b: Part, touching: boolean, points?: ContactPoint[]) => void} touch a contact of solids
 *   begins with its points. Where a part varies by face, it is called in each step in which they may have moved
 * @property {(body: Body) => void} wakeAround wakes what touches a body, or is jointed to it
 * @property {(bodies: Set<Body>) => void} afterJump tends to the characters on bodies that a clip has teleported
 */

/**
 * A body inside an engine. It starts enabled.
 * @typedef {object} Actor
 * @property {() => Pose} pose
 * @property {(pose: Pose) => void} teleport
 * @property {(pose: Pose, dt: number) => void} moveTo for a kinematic body, during the next step
 * @property {() => Velocity} velocity
 * @property {(velocity: Velocity) => void} setVelocity
 * @property {(force: Vec, torque: Vec) => void} push acts on a dynamic body during the next step, unless it sleeps
 * @property {() => void} wake
 * @property {(enabled: boolean) => void} enable
 * @property {() => Measure} measure
 * @property {() => void} remove
 */

/**
 * `setTargets` takes a plan that differs only in the targets of its drives.
 * @typedef {{setTargets: (plan: JointPlan) => void, remove: () => void}} EngineJoint
 */

/**
 * An engine's adapter.
 * @typedef {object} Engine
 * @property {unknown} native
 * @property {string[]} ignores room and physics settings that it has no counterpart for
 * @property {(body: Body, pose: Pose) => Actor} addBody
 * @property {(joint: JointPlan) => EngineJoint} addJoint
 * @property {(gravity: Vec) => void} setGravity also wakes every body
 * @property {(box: Box) => void} wake wakes the bodies in a box
 * @property {(dt: number) => void} step
 * @property {(origin: Vec, direction: Vec, distance: number, accept: Accept) => EngineHit | undefined} raycast
 * @property {(part: Part, pose: Pose, direction: Vec, distance: number, accept: Accept) => EngineHit | undefined} sweep
 *   pose is the part's own. From a start in a solid, the normal is the way out
 * @property {(probe: Probe, direction: Vec, distance: number, accept: Accept) => EngineHit | undefined} sweepProbe
 *   obeys backFaceQueries. From a start in a solid, only the part and a distance of 0 count
 * @property {(probe: Probe) => Part[]} overlap in any order, and perhaps with repeats
 * @property {() => void} dispose
 */

export {};
