// Checks what the description of single values cannot say. sceneconfig/check.go has the same rules in the same order.

import { SHAPES } from "./description.js";
import { damaged, dangling } from "./fault.js";
import { checkMotion } from "./motion-checks.js";

/** @import {Records} from "./geometry.js" */
/** @import {Entity, Faces, Joint, Scene} from "./types.js" */
/** @typedef {Omit<Scene, "meshes" | "heightfields"> & Records} Parsed a scene whose geometry is still to be read */

/** Throws the first fault in what a scene's parts need of each other. @param {Parsed} scene */
export function checkReferences(scene) {
  for (const table of /** @type {const} */ (["rooms", "filters", "materials"])) {
    if (scene[table].length === 0) throw damaged("missing", `/${table}/0`, "is missing");
  }
  checkShapes(scene);
  checkIds("/assets", scene.assets ?? []);
  checkEntities("", scene.entities, scene.joints);
  checkPrefabs(scene);
  checkFaces(scene);
  checkMotion(scene);
}

/** @type {(feature: string, user: string) => Error} */
const lacksFeature = (feature, user) => damaged("missing", "/requires", `lacks "${feature}", which ${user} needs`);

/** @param {Parsed} scene */
function checkShapes({ shapes, heightfields, requires = [] }) {
  shapes.forEach((/** @type {Record<string, any>} */ shape, i) => {
    const type = SHAPES[shape.type];
    for (const key of type.keys) {
      const isZero = key !== "mesh" && [shape[key]].flat().some((x) => Math.fround(x) === 0);
      if (shape[key] === undefined || isZero) throw damaged("missing", `/shapes/${i}/${key}`, "is missing or zero");
    }
    const { heightfield = 0 } = shape;
    if (shape.type === "heightfield" && heightfield >= heightfields.length) {
      throw damaged("index", `/shapes/${i}/heightfield`, `is ${heightfield}, which does not exist`);
    }
    if (type.requires && !requires.includes(type.requires)) throw lacksFeature(type.requires, `/shapes/${i}`);
  });
}

/** @param {Parsed} scene */
function checkFaces({ meshes, heightfields, entities, requires = [] }) {
  const ids = new Set(entities.map((entity) => entity.id));
  /** @type {(pointer: string, triangles: number, faces?: Faces[]) => void} */
  const check = (pointer, triangles, faces = []) => {
    let covered = 0;
    faces.forEach(({ count, entity, twoSided }, i) => {
      covered += count;
      if (entity && !ids.has(entity)) throw dangling(`${pointer}/faces/${i}/entity`, entity);
      if (entity && !requires.includes("joined")) throw lacksFeature("joined", pointer);
      if (twoSided && !requires.includes("twoSided")) throw lacksFeature("twoSided", pointer);
    });
    if (faces.length > 0 && covered !== triangles) {
      throw damaged("geometry", `${pointer}/faces`, `cover ${covered} triangles of ${triangles}`);
    }
  };
  meshes.forEach(({ indexCount, faces }, i) => check(`/meshes/${i}`, Math.floor(indexCount / 3), faces));
  heightfields.forEach(({ columns, rows, faces }, i) => check(`/heightfields/${i}`, 2 * (columns - 1) * (rows - 1), faces));
}

/** @type {(pointer: string, table: {id?: number}[]) => void} */
function checkIds(pointer, table) {
  let previous = 0;
  table.forEach(({ id = 0 }, i) => {
    if (id <= previous) throw damaged("id", `${pointer}/${i}/id`, `is ${id}, which is zero, repeated or out of order`);
    previous = id;
  });
}

/** @type {(pointer: string, entities: Entity[], joints?: Joint[]) => void} */
function checkEntities(pointer, entities, joints = []) {
  checkIds(`${pointer}/entities`, entities);
  const positions = new Map(entities.map((e, i) => [e.id, i]));
  const parents = entities.map(({ parent = 0 }, i) => {
    if (parent && !positions.has(parent)) throw dangling(`${pointer}/entities/${i}/parent`, parent);
    return positions.get(parent) ?? -1;
  });
  joints.forEach((joint, i) => {
    joint.entities.forEach((id, end) => {
      if (id && !positions.has(id)) throw dangling(`${pointer}/joints/${i}/entities/${end}`, id);
    });
  });
  checkAncestry(pointer, parents);
}

/** Makes sure that a walk up the parents ends. @type {(pointer: string, parents: number[]) => void} */
function checkAncestry(pointer, parents) {
  const reachedFrom = new Int32Array(parents.length); // the walk that first met each entity, from 1
  for (let i = 0; i < parents.length; i++) {
    let at = i;
    while (at >= 0 && reachedFrom[at] === 0) {
      reachedFrom[at] = i + 1;
      at = parents[at];
    }
    if (at >= 0 && reachedFrom[at] === i + 1) throw damaged("cycle", `${pointer}/entities/${at}`, "is its own ancestor");
  }
}

/** @param {Parsed} scene */
function checkPrefabs({ prefabs, playerSpawns, entities }) {
  const known = new Set();
  prefabs.forEach((prefab, i) => {
    if (known.has(prefab.id)) throw damaged("id", `/prefabs/${i}/id`, `is ${prefab.id}, which is repeated`);
    known.add(prefab.id);
    if (!prefab.entities?.length) throw damaged("missing", `/prefabs/${i}/entities/0`, "is missing: a prefab needs a root");
    checkEntities(`/prefabs/${i}`, prefab.entities, prefab.joints);
  });
  playerSpawns.forEach(({ prefab }, i) => {
    if (!known.has(prefab)) throw dangling(`/playerSpawns/${i}/prefab`, prefab);
  });
  entities.forEach(({ prefab, fracture }, i) => {
    if (prefab && !known.has(prefab)) throw dangling(`/entities/${i}/prefab`, prefab);
    if (fracture && !known.has(fracture)) throw dangling(`/entities/${i}/fracture`, fracture);
  });
}
