// Shapes in PhysX's terms.
import { COMBINES } from "../contact.js";
import { materialsOf } from "../faces.js";
import { TOP_SAMPLE, heightOf } from "../heightfield.js";
import { IDENTITY, compose, turn } from "../math.js";
import { withBacks } from "../triangles.js";
import { Scratch, cached, enlargement } from "./shared.js";

/** @import PhysX from "physx-js-webidl" */
/** @import {Pose, Quat, Vec} from "../math.js" */
/** @import {Part} from "../body.js" */
/** @import {Faces, Heightfield, Host, Material, Mesh, Primitive} from "../types.js" */

/**
 * The module, with what its declarations leave out.
 * @typedef {Awaited<ReturnType<typeof PhysX>> & {HEAPU8: Uint8Array, _webidl_malloc(size: number): number,
 *   _webidl_free(pointer: number): void, getPointer(object: unknown): number,
 *   wrapPointer<T>(pointer: unknown, type: Function & {prototype: T}): T}} Module
 */
/**
 * @typedef {{P: Module, physics: PhysX.PxPhysics, cooking: PhysX.PxCookingParams, dispatcher: PhysX.PxCpuDispatcher,
 *   errors: string[]}} Sdk
 */

/**
 * A class's static functions, which the module keeps on its prototype.
 * @type {<T extends {prototype: unknown}>(type: T) => T}
 */
export const statics = (type) => /** @type {typeof type} */ (type.prototype);

/** PhysX's capsules and planes lie along X. */
const X_TO_Y = { position: [0, 0, 0], rotation: turn([0, 0, Math.PI / 2]) };

/** PhysX's samples are signed, so this one is its zero. */
const MIDDLE_SAMPLE = 32768;
/** The top bit of a sample's first material, which joins it to the sample diagonally beyond. */
const DIAGONAL_FLAG = 0x80;
/** A heightfield's materials have seven bits, and the last marks a hole. */
export const MOST_HEIGHTFIELD_MATERIALS = 127;

/** The pose of PhysX's geometry, given that of the part. @type {(part: Pick<Part, "shape">, pose: Pose) => Pose} */
export function geometryPose({ shape }, pose) {
  if (shape.type === "capsule" || shape.type === "plane") return compose(pose, X_TO_Y);
  if (shape.type !== "heightfield") return pose;
  const corner = [-shape.size[0] / 2, heightOf(MIDDLE_SAMPLE, shape.size), -shape.size[2] / 2];
  return compose(pose, { position: corner, rotation: IDENTITY });
}

/**
 * The indexes of the materials that faces name, each once. undefined is the collider's.
 * @type {(faces?: Faces[]) => (number | undefined)[]}
 */
export const paletteOf = (faces = []) => [...new Set(faces.map((run) => run.material))];

/** Each triangle's place in the palette of its faces. @type {(triangles: number, faces?: Faces[]) => Uint16Array} */
function materialIndexes(triangles, faces = []) {
  const palette = paletteOf(faces);
  const indexes = new Uint16Array(triangles);
  let start = 0;
  for (const { count, material } of faces) {
    indexes.fill(palette.indexOf(material), start, start + count);
    start += count;
  }
  return indexes;
}

/**
 * The bytes of a PxHeightFieldSample for each sample. PhysX's rows lie along X.
 * @type {(field: Heightfield) => DataView}
 */
function packSamples({ columns, rows, samples, faces }) {
  const materials = materialIndexes(2 * (columns - 1) * (rows - 1), faces);
  const packed = new DataView(new ArrayBuffer(4 * columns * rows));
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const at = 4 * (column * rows + row);
      const hasCell = column < columns - 1 && row < rows - 1;
      const triangle = 2 * (row * (columns - 1) + column);
      packed.setInt16(at, samples[row * columns + column] - MIDDLE_SAMPLE, true);
      packed.setUint8(at + 2, DIAGONAL_FLAG | (hasCell ? materials[triangle + 1] : 0));
      packed.setUint8(at + 3, hasCell ? materials[triangle] : 0);
    }
  }
  return packed;
}

/** Its methods must be called inside `scratch.scoped`. */
export class PhysXBuilder {
  /** @type {Map<Mesh, PhysX.PxConvexMesh>} */
  #hulls = new Map();
  /** @type {Map<Mesh, PhysX.PxTriangleMesh>} */
  #meshes = new Map();
  /** @type {Map<Heightfield, PhysX.PxHeightField>} */
  #heightfields = new Map();
  /** @type {Map<object, PhysX.PxMaterial>} */
  #materials = new Map();

  /** @param {Sdk} sdk @param {Host} host */
  constructor(sdk, host) {
    this.sdk = sdk;
    this.P = sdk.P;
    this.host = host;
    this.scratch = new Scratch((object) => (typeof object === "number" ? sdk.P._webidl_free(object) : sdk.P.destroy(object)));
  }

  /** @param {Vec} v */
  vec = ([x, y, z]) => this.scratch.own(new this.P.PxVec3(x, y, z));
  /** @param {Quat} q */
  quat = ([x, y, z, w]) => this.scratch.own(new this.P.PxQuat(x, y, z, w));
  /** @param {Pose} pose */
  pose = ({ position, rotation }) => this.scratch.own(new this.P.PxTransform(this.vec(position), this.quat(rotation)));

  /** @template T @param {T} made @param {string} path */
  accepted(made, path) {
    if (!this.P.getPointer(made)) throw new Error(`${path}: PhysX refused it: ${this.sdk.errors.splice(0).join("; ")}`);
    return made;
  }

  /** @param {Primitive} shape @returns {PhysX.PxGeometry} */
  primitive(shape) {
    const { P, scratch } = this;
    switch (shape.type) {
      case "box":
        return scratch.own(new P.PxBoxGeometry(shape.size[0] / 2, shape.size[1] / 2, shape.size[2] / 2));
      case "sphere":
        return scratch.own(new P.PxSphereGeometry(shape.radius));
      case "capsule":
        return scratch.own(new P.PxCapsuleGeometry(shape.radius, Math.max(shape.height / 2 - shape.radius, 1e-6)));
    }
  }

  /** @param {Part} part @returns {PhysX.PxGeometry} */
  geometry(part) {
    const { P, scratch } = this;
    const { shape, scale, body: { entity: { path } } } = part;
    switch (shape.type) {
      case "box":
      case "sphere":
      case "capsule":
        return this.primitive(shape);
      case "plane":
        return scratch.own(new P.PxPlaneGeometry());
      case "heightfield":
        return this.#heightfieldGeometry(/** @type {Heightfield} */ (part.heightfield), shape.size, path);
    }
    const mesh = /** @type {Mesh} */ (part.mesh);
    const times = shape.type === "mesh" ? 1 : enlargement(mesh.vertices);
    const size = scratch.own(new P.PxMeshScale(this.vec(scale.map((x) => x / times)), this.quat(IDENTITY)));
    if (shape.type === "mesh") {
      const cooked = cached(this.#meshes, mesh, () => this.#cookMesh(mesh, path));
      return scratch.own(new P.PxTriangleMeshGeometry(cooked, size));
    }
    const hull = cached(this.#hulls, mesh, () => this.#cookHull(mesh, times, path));
    return scratch.own(new P.PxConvexMeshGeometry(hull, size));
  }

  /** Adds a part's shape to an actor, which then owns it. @param {PhysX.PxRigidActor} actor @param {Part} part */
  attach(actor, part) {
    const { P, scratch, sdk: { physics } } = this;
    const materials = this.#materialsOf(part);
    const { eSCENE_QUERY_SHAPE, eTRIGGER_SHAPE, eSIMULATION_SHAPE } = P.PxShapeFlagEnum;
    const flags = scratch.own(new P.PxShapeFlags(eSCENE_QUERY_SHAPE | (part.trigger ? eTRIGGER_SHAPE : eSIMULATION_SHAPE)));
    const shape = this.accepted(physics.createShape(this.geometry(part), materials[0], true, flags), part.body.entity.path);
    if (materials.length > 1) shape.setMaterials(this.#copy(Uint32Array.from(materials, P.getPointer)), materials.length);
    shape.setLocalPose(this.pose(geometryPose(part, part)));
    shape.setContactOffset(Math.max(part.contactOffset, 1e-5)); // it must exceed the rest offset
    shape.setSimulationFilterData(scratch.own(new P.PxFilterData(part.id, 0, 0, 0)));
    actor.attachShape(shape);
    shape.release();
    return shape;
  }

  dispose() {
    for (const table of [this.#hulls, this.#meshes, this.#heightfields, this.#materials]) {
      for (const shared of table.values()) shared.release();
    }
  }

  /** Copies bytes into the module's memory, and gives their address. @param {ArrayBufferView} view */
  #copy(view) {
    const pointer = this.scratch.own(this.P._webidl_malloc(view.byteLength));
    this.P.HEAPU8.set(new Uint8Array(view.buffer, view.byteOffset, view.byteLength), pointer);
    return pointer;
  }

  /** @param {PhysX.PxBoundedData} into @param {Float32Array | Uint32Array} triples */
  #fill(into, triples) {
    Object.assign(into, { count: triples.length / 3, stride: 12, data: this.#copy(triples) });
  }

  /** In the order of the palette. @param {Part} part */
  #materialsOf(part) {
    const { scene } = this.host;
    const palette = part.runs.length > 0 ? paletteOf((part.heightfield ?? part.mesh)?.faces) : [];
    const named = palette.map((index) => (index === undefined ? part.material : scene.materials[index]));
    const usesPalette = named.length > 1 && part.shape.type !== "convex";
    const materials = usesPalette ? named : materialsOf(part);
    return materials.map((each) => cached(this.#materials, each, () => this.#material(each)));
  }

  /** @param {Material} material */
  #material({ staticFriction, dynamicFriction, restitution, frictionCombine, restitutionCombine }) {
    const made = this.sdk.physics.createMaterial(staticFriction, dynamicFriction, restitution);
    made.setFrictionCombineMode(COMBINES.indexOf(frictionCombine));
    made.setRestitutionCombineMode(COMBINES.indexOf(restitutionCombine));
    return made;
  }

  /** @param {Mesh} mesh @param {number} times its enlargement @param {string} path */
  #cookHull({ vertices }, times, path) {
    const { P, scratch, sdk } = this;
    const desc = scratch.own(new P.PxConvexMeshDesc());
    this.#fill(desc.points, vertices.map((x) => x * times));
    desc.flags.raise(P.PxConvexFlagEnum.eCOMPUTE_CONVEX);
    const hull = this.accepted(P.CreateConvexMesh(sdk.cooking, desc), path);
    const count = vertices.length / 3;
    if (count > 128 && hull.getNbVertices() < count) this.host.warn(path, "a hull of over 128 vertices has lost some");
    return hull;
  }

  /** @param {Mesh} source @param {string} path */
  #cookMesh(source, path) {
    const { P, scratch, sdk } = this;
    const mesh = withBacks(source);
    const desc = scratch.own(new P.PxTriangleMeshDesc());
    this.#fill(desc.points, mesh.vertices);
    this.#fill(desc.triangles, mesh.indices);
    if (paletteOf(mesh.faces).length > 1) {
      const indexes = this.#copy(materialIndexes(mesh.indices.length / 3, mesh.faces));
      // This binding takes the address of the pointer.
      Object.assign(desc.materialIndices, { stride: 2, data: this.#copy(Uint32Array.of(indexes)) });
    }
    const cooking = mesh === source ? sdk.cooking : scratch.own(new P.PxCookingParams(sdk.physics.getTolerancesScale()));
    // Cleaning would weld the backs of triangles to their fronts.
    if (mesh !== source) cooking.meshPreprocessParams.raise(P.PxMeshPreprocessingFlagEnum.eDISABLE_CLEAN_MESH);
    return this.accepted(P.CreateTriangleMesh(cooking, desc), path);
  }

  /** @param {Heightfield} field @param {Vec} size @param {string} path */
  #heightfieldGeometry(field, size, path) {
    const { P, scratch } = this;
    const cooked = cached(this.#heightfields, field, () => {
      const desc = scratch.own(new P.PxHeightFieldDesc());
      desc.nbRows = field.columns;
      desc.nbColumns = field.rows;
      Object.assign(desc.samples, { stride: 4, data: this.#copy(packSamples(field)) });
      // Bodies would catch on the border with the next tile.
      desc.flags.raise(P.PxHeightFieldFlagEnum.eNO_BOUNDARY_EDGES);
      return this.accepted(P.CreateHeightField(desc), path);
    });
    const flags = scratch.own(new P.PxMeshGeometryFlags(0));
    const cell = /** @type {const} */ ([size[0] / (field.columns - 1), size[2] / (field.rows - 1)]);
    return scratch.own(new P.PxHeightFieldGeometry(cooked, flags, size[1] / TOP_SAMPLE, ...cell));
  }
}
