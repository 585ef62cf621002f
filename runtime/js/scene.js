import { FEATURES, FORMAT, VERSION } from "./description.js";
import { Fault } from "./fault.js";
import { checkValues, withDefaults } from "./format.js";
import { readGeometry } from "./geometry.js";
import { checkReferences } from "./references.js";
import { sourceOf } from "./source.js";

/** @import {Source} from "./source.js" */
/** @import {Scene} from "./types.js" */

/** The tables that a loaded scene always has. */
const TABLES = [
  "groups", "filters", "materials", "physics", "meshes", "heightfields", "shapes", "entities", "joints", "prefabs",
  "playerSpawns",
];
const BARE_ROOM = withDefaults("Room");
const DEFAULT_POOL = 8;
const AGAIN = "publish the scene again";

/**
 * Reads NAME.scene.json, its geometry and NAME.pools.json if there is one. Keys that it does not know are kept.
 * It rejects a file that is damaged or too new, with an error that has the fault's `code` and `pointer`.
 * @param {string | URL} file a path or a URL. In a browser, a path is relative to the page
 * @returns {Promise<Scene>}
 */
export async function loadScene(file) {
  const source = await sourceOf(file);
  try {
    const scene = parse(await source.read(), "it");
    checkIdentity(scene);
    checkValues(scene);
    for (const table of TABLES) scene[table] ??= [];
    checkReferences(scene);
    for (const room of scene.rooms) {
      room.filter ??= BARE_ROOM.filter;
      room.material ??= BARE_ROOM.material;
    }
    Object.assign(scene, await readGeometry(source, scene));
    scene.pools = scene.forClients ? new Map() : await readPools(source, scene);
    return scene;
  } catch (cause) {
    const error = new Error(`${source.location}: ${/** @type {Error} */ (cause).message}`, { cause });
    throw cause instanceof Fault ? Object.assign(error, { code: cause.code, pointer: cause.pointer }) : error;
  }
}

/** @type {(bytes: Uint8Array, what: string) => any} */
function parse(bytes, what) {
  try {
    return JSON.parse(new TextDecoder().decode(bytes)); // which drops a byte order mark
  } catch (cause) {
    throw Object.assign(new Fault("syntax", "", `${what} is not valid JSON; ${AGAIN}`), { cause });
  }
}

/** This comes before anything else is trusted: a newer file may give old keys new types. @param {any} scene */
function checkIdentity(scene) {
  if (scene?.format !== FORMAT) {
    throw new Fault("format", "/format", "it is not a published scene; give the NAME.scene.json that ksbuild publish writes");
  }
  if (typeof scene.version === "number" && scene.version > VERSION) {
    throw new Fault("newer", "/version", `it has version ${scene.version} and this loader reads ${VERSION}; update the loader`);
  }
  /** @type {unknown[]} */
  const requires = Array.isArray(scene.requires) ? scene.requires : [];
  const lacking = requires.filter((feature) => typeof feature === "string" && !FEATURES.includes(feature));
  if (lacking.length > 0) {
    throw new Fault("newer", "/requires", `it requires ${JSON.stringify(lacking)}, which this loader lacks; update the loader`);
  }
}

/** @type {(ok: unknown, problem: string) => void} */
function must(ok, problem) {
  if (!ok) throw new Error(`${problem}; ${AGAIN}`);
}

/** @type {(source: Source, scene: Scene) => Promise<Map<string, number>>} */
async function readPools(source, scene) {
  const file = source.name.replace(/(\.scene)?(\.json)?$/, ".pools.json");
  const bytes = await source.read(file).catch((error) => (error.code === "ENOENT" ? undefined : Promise.reject(error)));
  const entries = (bytes && parse(bytes, file)?.Prefabs) ?? [];
  must(Array.isArray(entries) && entries.every(Array.isArray), `${file}: Prefabs is not a list of [name, count]`);
  const pools = new Map();
  for (const [name, count = DEFAULT_POOL] of entries) {
    must(scene.prefabs.some((p) => p.name === name), `${file} names ${JSON.stringify(name)}, which is not a prefab`);
    must(Number.isInteger(count) && count >= 0, `${file}: the count of ${JSON.stringify(name)} is not a whole number`);
    pools.set(name, count);
  }
  return pools;
}
