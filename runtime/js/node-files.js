// All that needs Node. A browser never asks for this file, and package.json has bundlers leave it out.
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** @import {Source} from "./source.js" */

/** @type {(file: string | URL) => Source} */
export function sourceOnDisk(file) {
  const path = file instanceof URL ? fileURLToPath(file) : file;
  return { location: path, name: basename(path), read: (name) => readFile(name ? join(dirname(path), name) : path) };
}

/** Reads a file of an installed package. @type {(specifier: string) => Promise<Uint8Array>} */
export const readInstalled = (specifier) => readFile(createRequire(import.meta.url).resolve(specifier));
