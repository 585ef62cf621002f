// Shapes in Jolt's terms.
import { heightOf } from "../heightfield.js";
import { IDENTITY, ONE, ZERO, scale } from "../math.js";
import { TriangleTree } from "../triangle-tree.js";
import { subMesh, withBacks } from "../triangles.js";
import { explainingAborts, needMemory } from "./jolt-capacity.js";
import { PLANE_SIZE, Scratch, cached, enlargement } from "./shared.js";

/** @import Jolt from "jolt-physics" */
/** @import {Quat, Vec} from "../math.js" */
/** @import {Part} from "../body.js" */
/** @import {Heightfield, Host, Mesh, Primitive} from "../types.js" */

/** @type {(v: Jolt.Vec3 | Jolt.RVec3 | Jolt.Quat) => Vec} */
export const fromVec = (v) => [v.GetX(), v.GetY(), v.GetZ()];

/** The bits of a sub-shape ID that name a compound's child. @type {(children: number) => number} */
export const childBits = (children) => 32 - Math.clz32(children - 1);

/** Jolt rounds edges by 5 cm unless told otherwise, which a small prop would show. */
const ROUNDING = 0.005;
/** Building a mesh takes many times the memory that it keeps, so a larger one is built in chunks. */
const CHUNK_TRIANGLES = 100000;
/** Jolt's heightfields are square. An oblong or a larger one is built in tiles of at most this many cells a side. */
const LARGEST_TILE = 1023;
const SMALLEST_TILE = 127;
/** The sample that marks padding: HeightFieldShapeConstants::cNoCollisionValue, the largest float32. */
const NO_COLLISION = 3.4028234663852886e38;
/** Bytes that a shape keeps, and that its builder needs for a while: estimates, on the high side. */
const TRIANGLE_BYTES = { kept: 20, building: 250 };
const SAMPLE_BYTES = { kept: 4, building: 24 };

/** A mesh that has become a hull is another shape. @type {(part: Part) => string} */
const keyOf = (part) => `${part.collider.shape} ${part.shape.type}`;

/** Its methods must be called inside `scratch.scoped`. */
export class JoltBuilder {
  /** @type {Map<string, Jolt.Shape>} */
  #shapes = new Map();

  /** @param {typeof Jolt} J @param {Host} host */
  constructor(J, host) {
    this.J = J;
    this.host = host;
    this.scratch = new Scratch(J.destroy);
  }

  /** @param {Vec} v */
  vec = ([x, y, z]) => this.scratch.own(new this.J.Vec3(x, y, z));
  /** @param {Vec} v */
  point = ([x, y, z]) => this.scratch.own(new this.J.RVec3(x, y, z));
  /** @param {Quat} q */
  quat = ([x, y, z, w]) => this.scratch.own(new this.J.Quat(x, y, z, w));

  /** A part's scaled shape, which lasts as long as the world. @param {Part} part @returns {Jolt.Shape} */
  shape(part) {
    const key = keyOf(part);
    const shape = cached(this.#shapes, key, () => this.#unscaled(part));
    if (part.scale.every((x) => x === 1)) return shape;
    return cached(this.#shapes, `${key} ${part.scale}`, () => {
      const scaled = new this.J.ScaledShape(shape, this.vec(part.scale));
      scaled.AddRef();
      return scaled;
    });
  }

  /** The shape of a query, which the caller releases. @param {Primitive} shape */
  probe(shape) {
    return this.#create(this.#primitiveSettings(shape, 0), "a query");
  }

  /** Whether a part was built in chunks or tiles. @param {Part} part */
  isAssembled(part) {
    return this.#shapes.get(keyOf(part))?.GetType() === this.J.EShapeType_Compound;
  }

  /** The parts as one shape, which the caller releases. @param {Part[]} parts */
  compound(parts) {
    if (!parts.length) return this.#create(new this.J.EmptyShapeSettings(), "");
    const settings = new this.J.StaticCompoundShapeSettings();
    for (const part of parts) {
      settings.AddShapeShape(this.vec(part.position), this.quat(part.rotation), this.shape(part), 0);
    }
    return this.#create(settings, parts[0].body.entity.path);
  }

  /**
   * Divides parts into the fewest compounds. A compound and the triangles of its children share 32 bits of ID.
   * @param {Part[]} parts @returns {Part[][]}
   */
  groups(parts) {
    const bits = new Map(parts.map((part) => [part, this.shape(part).GetSubShapeIDBitsRecursive()]));
    /** @param {Part} part */
    const room = (part) => 2 ** (32 - (bits.get(part) ?? 0));
    if (parts.every((part) => room(part) >= parts.length)) return [parts];
    const waiting = [...parts].sort((a, b) => room(a) - room(b));
    const groups = [];
    while (waiting.length > 0) groups.push(waiting.splice(0, room(waiting[0])));
    return groups;
  }

  /** @param {Jolt.ShapeSettings} settings @param {string} path */
  #create(settings, path) {
    const result = this.scratch.own(settings).Create();
    if (result.HasError()) throw new Error(`${path}: Jolt refused a shape: ${result.GetError().c_str()}`);
    const shape = result.Get();
    shape.AddRef();
    result.Clear();
    return shape;
  }

  /** @param {Part} part @returns {Jolt.Shape} */
  #unscaled(part) {
    const { shape, mesh, heightfield, collider, body } = part;
    const where = collider.name ? `${body.entity.path}, collider ${collider.name}` : body.entity.path;
    if (shape.type === "heightfield" && heightfield) return this.#heightfield(heightfield, shape.size, where);
    if (shape.type === "mesh" && mesh) return this.#mesh(withBacks(mesh), where);
    return this.#create(this.#solidSettings(part), body.entity.path);
  }

  /** @param {Primitive} shape @param {number} rounding of a box's edges @returns {Jolt.ShapeSettings} */
  #primitiveSettings(shape, rounding) {
    const { J } = this;
    switch (shape.type) {
      case "box":
        return new J.BoxShapeSettings(this.vec(scale(shape.size, 0.5)), Math.min(rounding, ...scale(shape.size, 0.25)));
      case "sphere":
        return new J.SphereShapeSettings(shape.radius);
      case "capsule":
        return new J.CapsuleShapeSettings(Math.max(0, shape.height / 2 - shape.radius), shape.radius);
    }
  }

  /** @param {Part} part @returns {Jolt.ShapeSettings} */
  #solidSettings({ shape, mesh, body }) {
    const { J, scratch } = this;
    switch (shape.type) {
      case "box":
      case "sphere":
      case "capsule":
        return this.#primitiveSettings(shape, ROUNDING);
      case "plane":
        this.host.warn(body.entity.path, `a plane is ${PLANE_SIZE} m wide, not endless`);
        return new J.PlaneShapeSettings(scratch.own(new J.Plane(this.vec([0, 1, 0]), 0)), undefined, PLANE_SIZE / 2);
    }
    const { vertices: v } = /** @type {Mesh} */ (mesh);
    const times = enlargement(v);
    const hull = new J.ConvexHullShapeSettings();
    hull.mMaxConvexRadius = 0; // it would grow with the collider's scale
    for (let i = 0; i < v.length; i += 3) hull.mPoints.push_back(this.vec(scale([v[i], v[i + 1], v[i + 2]], times)));
    return times === 1 ? hull : new J.ScaledShapeSettings(hull, this.vec(scale(ONE, 1 / times)));
  }

  /**
   * One shape of several, each of whose settings is freed before the next is made.
   * @param {(() => Jolt.ShapeSettings)[]} makers
   * @param {string} where
   * @param {string} what
   */
  #assemble(makers, where, what) {
    return explainingAborts(where, what, () => {
      const shapes = makers.map(this.scratch.scoped((make) => this.#create(make(), where)));
      if (shapes.length === 1) return shapes[0];
      const settings = new this.J.StaticCompoundShapeSettings();
      for (const shape of shapes) {
        settings.AddShapeShape(this.vec(ZERO), this.quat(IDENTITY), shape, 0);
        shape.Release();
      }
      return this.#create(settings, where);
    });
  }

  /** @param {Mesh} mesh @param {string} where */
  #mesh(mesh, where) {
    const count = mesh.indices.length / 3;
    const what = `its mesh of ${count} triangles`;
    const bytes = count * TRIANGLE_BYTES.kept + Math.min(count, CHUNK_TRIANGLES) * TRIANGLE_BYTES.building;
    needMemory(this.J, bytes, where, what);
    if (count <= CHUNK_TRIANGLES) return this.#assemble([() => this.#meshSettings(mesh)], where, what);
    const chunks = new TriangleTree(mesh).groups(CHUNK_TRIANGLES);
    return this.#assemble(chunks.map((triangles) => () => this.#meshSettings(subMesh(mesh, triangles))), where, what);
  }

  /** @param {Mesh} mesh */
  #meshSettings({ vertices, indices }) {
    const { J, scratch } = this;
    const settings = new J.MeshShapeSettings();
    const points = settings.mTriangleVertices;
    points.resize(vertices.length / 3);
    J.HEAPF32.set(vertices, J.getPointer(points.at(0)) / 4);
    const triangles = settings.mIndexedTriangles;
    triangles.reserve(indices.length / 3);
    const triangle = scratch.own(new J.IndexedTriangle(0, 0, 0, 0));
    const corners = /** @type {{set_mIdx(corner: number, index: number): void}} */ (triangle);
    indices.forEach((index, i) => {
      corners.set_mIdx(i % 3, index);
      if (i % 3 === 2) triangles.push_back(triangle);
    });
    settings.Sanitize();
    return settings;
  }

  /** @param {Heightfield} field @param {Vec} size @param {string} where */
  #heightfield(field, size, where) {
    const { columns, rows } = field;
    const shorter = Math.min(columns, rows) - 1;
    const longer = Math.max(columns, rows) - 1;
    const mostCells = Math.min(Math.max(2 * shorter, SMALLEST_TILE), LARGEST_TILE);
    const cells = Math.ceil(longer / Math.ceil(longer / mostCells));
    const makers = [];
    for (let row = 0; row < rows - 1; row += cells) {
      for (let column = 0; column < columns - 1; column += cells) {
        makers.push(() => this.#tileSettings(field, size, column, row, cells));
      }
    }
    const what = `its heightfield of ${columns} by ${rows} samples`;
    needMemory(this.J, (cells + 1) ** 2 * (makers.length * SAMPLE_BYTES.kept + SAMPLE_BYTES.building), where, what);
    return this.#assemble(makers, where, what);
  }

  /**
   * @param {Heightfield} field
   * @param {Vec} size
   * @param {number} firstColumn
   * @param {number} firstRow
   * @param {number} cells a side
   */
  #tileSettings({ columns, rows, samples }, size, firstColumn, firstRow, cells) {
    const { J } = this;
    const settings = new J.HeightFieldShapeSettings();
    const cell = [size[0] / (columns - 1), 1, size[2] / (rows - 1)];
    settings.mScale = this.vec(cell);
    settings.mOffset = this.vec([firstColumn * cell[0] - size[0] / 2, 0, firstRow * cell[2] - size[2] / 2]);
    settings.mBitsPerSample = 16; // the default of 8 is centimetres out at a cliff
    // Jolt wants at least two blocks a side.
    const side = Math.max(cells + 1, 2 * settings.mBlockSize);
    settings.mSampleCount = side;
    settings.mHeightSamples.resize(side * side);
    const start = J.getPointer(settings.mHeightSamples.data()) / 4;
    const heights = J.HEAPF32.subarray(start, start + side * side).fill(NO_COLLISION);
    for (let row = 0; row <= cells && firstRow + row < rows; row++) {
      for (let column = 0; column <= cells && firstColumn + column < columns; column++) {
        heights[row * side + column] = heightOf(samples[(firstRow + row) * columns + firstColumn + column], size);
      }
    }
    return settings;
  }
}
