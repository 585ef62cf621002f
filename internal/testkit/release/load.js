// load.js RUNTIME SCENE prints all that a runtime's loader returns, as JSON.
import { createHash } from "node:crypto";
import { pathToFileURL } from "node:url";

/** @type {(key: string, value: unknown) => unknown} */
function plain(_key, value) {
  if (value instanceof Map) return Object.fromEntries(value);
  if (!ArrayBuffer.isView(value)) return value;
  const bytes = new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  return `${value.constructor.name} with SHA-256 ${createHash("sha256").update(bytes).digest("hex")}`;
}

const [runtime, scene] = process.argv.slice(2);
const { loadScene } = await import(pathToFileURL(runtime).href);
console.log(JSON.stringify(await loadScene(scene), plain));
