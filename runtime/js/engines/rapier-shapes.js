// The shapes that stand for a part in Rapier. A collider has one material and one solid side, so a part may need several.
import R from "@dimforge/rapier3d-compat";
import { materialsOf } from "../faces.js";
import { heightOf } from "../heightfield.js";
import { IDENTITY, ZERO, add, conjugate, dot, length, multiply, rotate, turn } from "../math.js";
import { areaNormal, cornersOf, reversed, subMesh } from "../triangles.js";
import { vec } from "./rapier-math.js";
import { cached } from "./shared.js";

/** @import {Quat, Vec} from "../math.js" */
/** @import {Body, Part} from "../body.js" */
/** @import {Run} from "../faces.js" */
/** @import {Entity, Heightfield, Host, Material, Mesh, Primitive, Scene} from "../types.js" */

/**
 * One of a part's colliders.
 * @typedef {object} Piece
 * @property {R.Shape} shape
 * @property {Material} material
 * @property {Quat} [rotation] within the part
 * @property {boolean} [repeats] it is where another piece is, so queries and measures leave it out
 * @property {boolean} [isChords] it is the chords of a hull
 * @property {boolean} [meetsChords] hulls may rest on it
 * @property {boolean} [isLayer] it is one of several copies of a heightfield, which differ in their material
 */

/**
 * Rapier cuts its cells along the other diagonal, so the samples are laid out a quarter turn round, and turned back.
 */
const QUARTER_TURN = turn([0, Math.PI / 2, 0]);
/** The axes, and directions spread evenly over a hemisphere by the golden angle. Each gives a hull one chord. */
const CHORD_DIRECTIONS = [[1, 0, 0], [0, 1, 0], [0, 0, 1], ...Array.from({ length: 48 }, (_, i) => {
  const y = (i + 0.5) / 48;
  const angle = i * Math.PI * (3 - Math.sqrt(5));
  return [Math.sqrt(1 - y * y) * Math.cos(angle), y, Math.sqrt(1 - y * y) * Math.sin(angle)];
})];

/**
 * How far a fragment's farthest corner is drawn in, in metres. Fragments start face to face, and where two hulls touch
 * exactly, parry may find them deep in each other and throw them apart.
 */
const FRAGMENT_GAP = 0.0005;
/** The most that a small fragment shrinks, as a share of its size. */
const MOST_SHRINK = 0.01;

/** The same for materials that Rapier treats alike. @type {(material: Material) => string} */
export const responseOf = (m) => `${m.dynamicFriction} ${m.frictionCombine} ${m.restitution} ${m.restitutionCombine}`;

/** Rapier cannot scale a shape, so the vertices are. @type {(part: Part) => Mesh} */
function scaledMesh({ mesh, scale }) {
  const { vertices, indices } = /** @type {Mesh} */ (mesh);
  if (scale.every((x) => x === 1)) return { vertices, indices };
  return { vertices: vertices.map((x, i) => x * scale[i % 3]), indices };
}

/** A fragment's hull, shrunk towards the mean of its vertices. @type {(part: Part) => R.Shape} */
function fragmentShape(part) {
  const { vertices } = scaledMesh(part);
  const points = Array.from({ length: vertices.length / 3 }, (_, i) => [...vertices.subarray(3 * i, 3 * i + 3)]);
  const centre = points.reduce((sum, point) => add(sum, point, 1 / points.length), ZERO);
  const radius = Math.max(...points.map((point) => length(add(point, centre, -1))));
  const shrink = Math.min(FRAGMENT_GAP / radius, MOST_SHRINK);
  return new R.ConvexPolyhedron(vertices.map((x, i) => x + shrink * (centre[i % 3] - x)), null);
}

/** The entities of the prefabs that something shatters into. @type {(scene: Scene) => Set<Entity>} */
function fragmentsOf({ entities, prefabs }) {
  const ids = new Set([...entities, ...prefabs.flatMap((prefab) => prefab.entities)].map((entity) => entity.fracture));
  return new Set(prefabs.filter((prefab) => ids.has(prefab.id)).flatMap((prefab) => prefab.entities));
}

/** @type {(shape: Primitive) => R.Shape} */
export function primitiveShape(shape) {
  switch (shape.type) {
    case "box": return new R.Cuboid(shape.size[0] / 2, shape.size[1] / 2, shape.size[2] / 2);
    case "sphere": return new R.Ball(shape.radius);
    case "capsule": return new R.Capsule(shape.height / 2 - shape.radius, shape.radius);
  }
}

/** @type {(part: Part) => R.Shape} */
function solidShape(part) {
  const { shape } = part;
  switch (shape.type) {
    case "box": case "sphere": case "capsule": return primitiveShape(shape);
    case "cylinder": return new R.Cylinder(shape.height / 2, shape.radius);
    case "cone": return new R.Cone(shape.height / 2, shape.radius);
    case "plane": return new R.HalfSpace(vec([0, 1, 0]));
    default: return new R.ConvexPolyhedron(scaledMesh(part).vertices, null);
  }
}

/**
 * Lines through a hull, between its outermost vertices, which hold it up on triangles and planes.
 *
 * Against those, parry takes its contacts from at most four vertices of one face of the hull, and these need not be
 * the lowest (contact_manifolds_pfm_pfm.rs), so the hull tips and sinks. Both ends of a line are always contacts.
 * Small balls at the vertices would do too, but continuous detection stops such thin shapes at every seam. It leaves
 * a polyline alone.
 * @type {(vertices: Float32Array) => R.Shape}
 */
function chordsOf(vertices) {
  /** @type {number[]} */
  const ends = [];
  for (const [x, y, z] of CHORD_DIRECTIONS) {
    /** @param {number} i */
    const along = (i) => x * vertices[3 * i] + y * vertices[3 * i + 1] + z * vertices[3 * i + 2];
    let first = 0;
    let last = 0;
    for (let i = 1; i < vertices.length / 3; i++) {
      if (along(i) < along(first)) first = i;
      if (along(i) > along(last)) last = i;
    }
    const isNew = !ends.includes(first) || !ends.includes(last);
    if (isNew && first !== last) ends.push(first, last);
  }
  return new R.Polyline(vertices, Uint32Array.from(ends));
}

/** @type {(field: Heightfield, size: Vec) => R.Shape} */
function heightfieldShape({ columns, rows, samples }, size) {
  const heights = new Float32Array(samples.length);
  for (let row = 0; row < rows; row++) {
    const from = (rows - 1 - row) * columns;
    for (let column = 0; column < columns; column++) {
      heights[row * columns + column] = heightOf(samples[from + column], size);
    }
  }
  const extent = vec([size[2], 1, size[0]]);
  return new R.Heightfield(columns - 1, rows - 1, heights, extent, R.HeightFieldFlags.FIX_INTERNAL_EDGES);
}

/** @type {(mesh: Mesh, runs: Run[]) => Mesh} */
function meshOfRuns(mesh, runs) {
  const triangles = runs.flatMap(({ start, end }) => Array.from({ length: end - start }, (_, i) => start + i));
  return triangles.length === mesh.indices.length / 3 ? mesh : subMesh(mesh, triangles);
}

/**
 * Whether more of a mesh's area faces along a direction than against it.
 * @type {(mesh: Mesh, direction: Vec) => boolean}
 */
function facesAlong(mesh, direction) {
  let sum = 0;
  for (let i = 0; i < mesh.indices.length / 3; i++) sum += dot(areaNormal(cornersOf(mesh, i)), direction);
  return sum > 0;
}

/**
 * The flag keeps bodies from catching on edges, those at the border of the mesh included.
 * @type {(mesh: Mesh) => R.Shape}
 */
const triangleShape = ({ vertices, indices }) => new R.TriMesh(vertices, indices, R.TriMeshFlags.FIX_INTERNAL_EDGES);

/**
 * The pieces for the runs of one material. Chords meet only the upper side of two-sided triangles: one that has gone
 * a little way through would be held there by the lower side.
 * @type {(mesh: Mesh, runs: Run[], down: Vec) => Piece[]}
 */
function piecesOfRuns(mesh, runs, down) {
  const { material } = runs[0];
  /** @type {(mesh: Mesh) => Piece} */
  const upper = (triangles) => ({ shape: triangleShape(triangles), material, meetsChords: true });
  /** @type {(mesh: Mesh) => Piece} */
  const lower = (triangles) => ({ shape: triangleShape(triangles), material, repeats: true });
  const oneSided = runs.filter((run) => !run.twoSided);
  if (oneSided.length === runs.length) return [upper(meshOfRuns(mesh, runs))];

  const sheet = meshOfRuns(mesh, runs.filter((run) => run.twoSided));
  if (!facesAlong(sheet, down)) return [upper(meshOfRuns(mesh, runs)), lower(reversed(sheet))];
  const pieces = [upper(reversed(sheet)), lower(sheet)];
  return oneSided.length > 0 ? [...pieces, upper(meshOfRuns(mesh, oneSided))] : pieces;
}

export class RapierShapes {
  /** @type {Map<string, R.Shape>} */
  #shapes = new Map();
  #host;
  #needsChords;
  #fragments;

  /** @param {Host} host */
  constructor(host) {
    this.#host = host;
    this.#needsChords = host.scene.shapes.some(({ type }) => ["mesh", "heightfield", "plane"].includes(type));
    this.#fragments = fragmentsOf(host.scene);
  }

  /** Whether a body is a piece of something that has shattered. @param {Body} body */
  isFragment(body) {
    return this.#fragments.has(body.entity);
  }

  /** The shape of a part that is not triangles. @param {Part} part */
  solid(part) {
    const key = `${part.collider.shape} ${part.scale}`;
    const needsGap = part.shape.type === "convex" && this.isFragment(part.body);
    if (needsGap) return cached(this.#shapes, `fragment ${key}`, () => fragmentShape(part));
    return cached(this.#shapes, key, () => solidShape(part));
  }

  /** @param {Part} part @returns {Piece[]} */
  pieces(part) {
    const { shape, material, heightfield, body } = part;
    if (shape.type === "mesh") return this.#meshPieces(part);
    if (shape.type === "heightfield" && heightfield) {
      const samples = cached(this.#shapes, `${part.collider.shape}`, () => heightfieldShape(heightfield, shape.size));
      const materials = [...new Map(materialsOf(part).map((each) => [responseOf(each), each])).values()];
      const isLayer = materials.length > 1;
      return materials.map((each, i) => (
        { shape: samples, material: each, rotation: QUARTER_TURN, repeats: i > 0, meetsChords: true, isLayer }
      ));
    }
    const whole = { shape: this.solid(part), material, meetsChords: shape.type === "plane" };
    const mayRest = shape.type === "convex" && body.type === "dynamic" && !part.trigger;
    if (!mayRest || !this.#needsChords) return [whole];
    const key = `chords ${part.collider.shape} ${part.scale}`;
    const chords = cached(this.#shapes, key, () => chordsOf(scaledMesh(part).vertices));
    return [whole, { shape: chords, material, repeats: true, isChords: true }];
  }

  /** @param {Part} part @returns {Piece[]} */
  #meshPieces(part) {
    const mesh = scaledMesh(part);
    const isOnePiece = part.runs.length === 0 || part.trigger;
    if (isOnePiece) return [{ shape: triangleShape(mesh), material: part.material, meetsChords: true }];
    /** @type {Map<string, Run[]>} */
    const groups = new Map();
    for (const run of part.runs) cached(groups, responseOf(run.material), () => []).push(run);
    const rotation = multiply(part.body.entity.rotation ?? IDENTITY, part.rotation);
    const down = rotate(conjugate(rotation), this.#host.room.gravity);
    return [...groups.values()].flatMap((runs) => piecesOfRuns(mesh, runs, down));
  }
}
