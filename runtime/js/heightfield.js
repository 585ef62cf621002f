// Where a heightfield's samples and triangles are. docs/format.md gives the layout.

/** @import {Vec} from "./math.js" */
/** @import {Heightfield, Mesh} from "./types.js" */

/** The sample at the top of a heightfield's box. */
export const TOP_SAMPLE = 65535;

/** A sample's height above the shape's origin. @type {(sample: number, size: Vec) => number} */
export const heightOf = (sample, size) => (sample / TOP_SAMPLE - 0.5) * size[1];

/**
 * The triangle above or below a point of the shape's space, or the nearest one at the border.
 * @type {(field: Heightfield, size: Vec, point: Vec) => number}
 */
export function triangleUnder({ columns, rows }, size, point) {
  const x = (point[0] / size[0] + 0.5) * (columns - 1);
  const z = (point[2] / size[2] + 0.5) * (rows - 1);
  const column = Math.min(Math.max(Math.floor(x), 0), columns - 2);
  const row = Math.min(Math.max(Math.floor(z), 0), rows - 2);
  const isSecond = x - column > z - row;
  return 2 * (row * (columns - 1) + column) + Number(isSecond);
}

/** The same surface as a mesh, with its triangles in the same order. @type {(field: Heightfield, size: Vec) => Mesh} */
export function triangulate({ columns, rows, samples, faces }, size) {
  const vertices = new Float32Array(3 * columns * rows);
  const indices = new Uint32Array(6 * (columns - 1) * (rows - 1));
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const at = row * columns + column;
      const x = (column / (columns - 1) - 0.5) * size[0];
      const z = (row / (rows - 1) - 0.5) * size[2];
      vertices.set([x, heightOf(samples[at], size), z], 3 * at);
      if (column === columns - 1 || row === rows - 1) continue;
      const opposite = at + columns + 1;
      indices.set([at, at + columns, opposite, at, opposite, at + 1], 6 * (row * (columns - 1) + column));
    }
  }
  return { vertices, indices, faces };
}

/**
 * The triangles of the cells whose boxes pass a test. Each box has the height of the whole shape.
 * @param {Heightfield} field @param {Vec} size @param {(min: Vec, max: Vec) => boolean} wanted
 * @returns {Generator<{triangle: number, corners: Vec[]}>}
 */
export function* trianglesOfField({ columns, rows, samples }, size, wanted) {
  /** @type {(column: number, row: number, sample?: number) => Vec} */
  const at = (column, row, sample = samples[row * columns + column]) => (
    [(column / (columns - 1) - 0.5) * size[0], heightOf(sample, size), (row / (rows - 1) - 0.5) * size[2]]
  );
  const pending = [[0, 0, columns - 1, rows - 1]];
  for (let block = pending.pop(); block; block = pending.pop()) {
    const [left, top, right, bottom] = block;
    if (!wanted(at(left, top, 0), at(right, bottom, TOP_SAMPLE))) continue;
    if (right - left > bottom - top) {
      const middle = (left + right) >> 1;
      pending.push([left, top, middle, bottom], [middle, top, right, bottom]);
    } else if (bottom - top > 1) {
      const middle = (top + bottom) >> 1;
      pending.push([left, top, right, middle], [left, middle, right, bottom]);
    } else {
      const triangle = 2 * (top * (columns - 1) + left);
      yield { triangle, corners: [at(left, top), at(left, bottom), at(right, bottom)] };
      yield { triangle: triangle + 1, corners: [at(left, top), at(right, bottom), at(right, top)] };
    }
  }
}
