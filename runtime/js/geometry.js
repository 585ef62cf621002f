import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { damaged } from "./fault.js";

/** @import {Mesh} from "./types.js" */
/** @typedef {{file?: string, bytes?: number, sha256?: string}} GeometryFile */
/** @typedef {{vertexOffset: number, vertexCount: number, indexOffset: number, indexCount: number}} MeshRecord */

/**
 * Reads a scene's meshes from its geometry file. A scene with none needs no file.
 * @type {(folder: string, records: MeshRecord[], geometry?: GeometryFile) => Promise<Mesh[]>}
 */
export async function readMeshes(folder, records, geometry = {}) {
  if (records.length === 0) return [];
  const bytes = await readGeometry(folder, geometry);
  // Meshes may not overlap, or a small file could list one range a million times.
  let left = bytes.length;
  /** @type {(offset: number, length: number) => boolean} */
  const claim = (offset, length) => {
    left -= length;
    return left >= 0 && offset % 4 === 0 && offset + length <= bytes.length;
  };
  return records.map(({ vertexOffset, vertexCount, indexOffset, indexCount }, i) => {
    const pointer = `/meshes/${i}`;
    const fits = claim(vertexOffset, vertexCount * 12) && claim(indexOffset, indexCount * 4);
    if (!fits || indexCount % 3 !== 0) throw damaged("geometry", pointer, "is outside the geometry file");
    const vertices = new Float32Array(bytes.buffer, vertexOffset, vertexCount * 3);
    if (!vertices.every(Number.isFinite)) throw damaged("geometry", pointer, "has a vertex that is not finite");
    const indices = new Uint32Array(bytes.buffer, indexOffset, indexCount);
    if (indices.some((index) => index >= vertexCount)) throw damaged("geometry", pointer, "has an index past its vertices");
    return { vertices, indices };
  });
}

/** @type {(folder: string, geometry: GeometryFile) => Promise<Uint8Array>} */
async function readGeometry(folder, { file = "", bytes: size = 0, sha256 }) {
  const isPlainName = !["", ".", ".."].includes(file) && !/[/\\\0]/.test(file);
  if (!isPlainName) throw damaged("geometry", "/geometry/file", "is not a file's name");
  const bytes = await readFile(join(folder, file)).catch((cause) => {
    throw new Error(`cannot read its geometry, ${file} (${cause.code}); copy that file along with the scene`, { cause });
  });
  if (bytes.length !== size) {
    throw damaged("geometry", "/geometry/bytes", `is ${size}, but ${file} has ${bytes.length} bytes`);
  }
  if (createHash("sha256").update(bytes).digest("hex") !== sha256) {
    throw damaged("geometry", "/geometry/sha256", `is not the checksum of ${file}`);
  }
  return new Uint8Array(bytes); // a copy, since views need alignment
}
