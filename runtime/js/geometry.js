import { damaged } from "./fault.js";

/** @import {Source} from "./source.js" */
/** @import {Faces, Heightfield, Mesh} from "./types.js" */
/** @typedef {{file?: string, bytes?: number, sha256?: string}} GeometryFile */
/**
 * @typedef {{vertexOffset: number, vertexCount: number, indexOffset: number, indexCount: number,
 *   faces?: Faces[]}} MeshRecord
 */
/** @typedef {{columns: number, rows: number, offset: number, faces?: Faces[]}} HeightfieldRecord */
/** @typedef {{meshes: MeshRecord[], heightfields: HeightfieldRecord[], geometry?: GeometryFile}} Records */

/**
 * Reads a scene's meshes and heightfields from its geometry file. A scene with neither needs no file.
 * @type {(source: Source, records: Records) => Promise<{meshes: Mesh[], heightfields: Heightfield[]}>}
 */
export async function readGeometry(source, { meshes, heightfields, geometry = {} }) {
  if (meshes.length + heightfields.length === 0) return { meshes: [], heightfields: [] };
  const file = new Ranges(await readVerified(source, geometry));
  return {
    meshes: meshes.map((record, i) => readMesh(file, record, `/meshes/${i}`)),
    heightfields: heightfields.map((record, i) => readHeightfield(file, record, `/heightfields/${i}`)),
  };
}

/** Hands out a file's bytes. Ranges may not overlap, or a small file could list one a million times. */
class Ranges {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.buffer = bytes.buffer;
    this.left = bytes.length;
  }

  /** @param {number} offset @param {number} length */
  claim(offset, length) {
    this.left -= length;
    return this.left >= 0 && offset % 4 === 0 && offset + length <= this.buffer.byteLength;
  }
}

/** @type {(file: Ranges, record: MeshRecord, pointer: string) => Mesh} */
function readMesh(file, { vertexOffset, vertexCount, indexOffset, indexCount, faces }, pointer) {
  const fits = file.claim(vertexOffset, vertexCount * 12) && file.claim(indexOffset, indexCount * 4);
  if (!fits || indexCount % 3 !== 0) throw damaged("geometry", pointer, "is outside the geometry file");
  const vertices = new Float32Array(file.buffer, vertexOffset, vertexCount * 3);
  if (!vertices.every(Number.isFinite)) throw damaged("geometry", pointer, "has a vertex that is not finite");
  const indices = new Uint32Array(file.buffer, indexOffset, indexCount);
  if (indices.some((index) => index >= vertexCount)) throw damaged("geometry", pointer, "has an index past its vertices");
  return faces?.length ? { vertices, indices, faces } : { vertices, indices };
}

/** @type {(file: Ranges, record: HeightfieldRecord, pointer: string) => Heightfield} */
function readHeightfield(file, record, pointer) {
  const count = record.columns * record.rows;
  if (!file.claim(record.offset, count * 2)) throw damaged("geometry", pointer, "is outside the geometry file");
  return { ...record, samples: new Uint16Array(file.buffer, record.offset, count) };
}

/** @type {(source: Source, geometry: GeometryFile) => Promise<Uint8Array>} */
async function readVerified(source, { file = "", bytes: size = 0, sha256 }) {
  const isPlainName = !["", ".", ".."].includes(file) && !/[/\\\0]/.test(file);
  if (!isPlainName) throw damaged("geometry", "/geometry/file", "is not a file's name");
  const bytes = await source.read(file).catch((cause) => {
    const reason = cause.code ?? cause.message;
    throw new Error(`cannot read its geometry, ${file} (${reason}); copy that file along with the scene`, { cause });
  });
  if (bytes.length !== size) {
    throw damaged("geometry", "/geometry/bytes", `is ${size}, but ${file} has ${bytes.length} bytes`);
  }
  const aligned = new Uint8Array(bytes); // a copy, since views need alignment
  if (await checksumOf(aligned) !== sha256) {
    throw damaged("geometry", "/geometry/sha256", `is not the checksum of ${file}`);
  }
  return aligned;
}

/** @type {(bytes: Uint8Array<ArrayBuffer>) => Promise<string>} */
async function checksumOf(bytes) {
  const subtle = globalThis.crypto?.subtle;
  if (!subtle) throw new Error("this page cannot verify the geometry; serve it over HTTPS, or from localhost");
  const digest = new Uint8Array(await subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
