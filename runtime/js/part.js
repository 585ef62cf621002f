// A collider in a world, with its indexes and defaults resolved.
import { resolveRuns } from "./faces.js";
import { withDefaults } from "./format.js";
import { triangulate } from "./heightfield.js";
import { poseOf } from "./math.js";

/** @import {Body, Part} from "./body.js" */
/** @import {Collider, Host} from "./types.js" */

const BARE = withDefaults("Collider");

let lastID = 0;

/** @type {(host: Host, body: Body, collider: Collider) => Part} */
export function makePart({ scene, room }, body, collider) {
  const shape = scene.shapes[collider.shape];
  const material = scene.materials[collider.material ?? room.material];
  const mesh = "mesh" in shape ? scene.meshes[shape.mesh] : undefined;
  const heightfield = shape.type === "heightfield" ? scene.heightfields[shape.heightfield ?? 0] : undefined;
  const faces = (shape.type === "mesh" ? mesh : heightfield)?.faces ?? [];
  const runs = resolveRuns(scene, faces, { entity: body.entity, material });
  /** @type {Part} */
  const part = {
    id: ++lastID, body, collider, shape, mesh, heightfield, material, runs,
    variesByFace: runs.some((run) => run.entity !== runs[0].entity || run.material !== runs[0].material),
    ...poseOf(collider),
    scale: collider.scale ?? BARE.scale,
    filter: scene.filters[collider.filter ?? room.filter],
    contactOffset: collider.contactOffset ?? body.physics.contactOffset,
    trigger: collider.trigger ?? BARE.trigger,
    simulation: collider.simulation ?? BARE.simulation,
    query: collider.query ?? BARE.query,
  };
  // The engines' heightfields are solid, one-sided and not simulated.
  const needsTriangles = part.trigger || body.type === "dynamic" || runs.some((run) => run.twoSided);
  if (needsTriangles) useTriangles(part);
  return part;
}

/** Makes a heightfield a triangle mesh, which is in no table of the scene. @param {Part} part */
export function useTriangles(part) {
  if (!part.heightfield || part.shape.type !== "heightfield") return;
  part.mesh = triangulate(part.heightfield, part.shape.size);
  part.shape = { type: "mesh", mesh: -1 };
  part.heightfield = undefined;
}

/** Whether a part is a surface of triangles, with no inside. @type {(part: Pick<Part, "shape">) => boolean} */
export const isTriangles = ({ shape }) => shape.type === "mesh" || shape.type === "heightfield";

/** Whether engines can sweep a part along a line. @type {(part: Part) => boolean} */
export const isSweepable = (part) => !isTriangles(part) && part.shape.type !== "plane";
