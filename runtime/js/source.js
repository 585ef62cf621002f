// Where a scene's files come from: a folder, or a web server.

/**
 * @typedef {object} Source
 * @property {string} location the scene file's path or URL
 * @property {string} name the last part of that
 * @property {(name?: string) => Promise<Uint8Array>} read reads the scene file, or one beside it. If there is none,
 *   the error's code is ENOENT
 */

/** Whether this runs in Node, or in what stands in for it, and not in a browser or its workers. */
export const hasDisk = typeof globalThis.process?.versions?.node === "string";

/** @type {(file: string | URL) => Promise<Source>} */
export async function sourceOf(file) {
  if (!hasDisk) return sourceOnWeb(new URL(file, globalThis.document?.baseURI ?? globalThis.location.href));
  if (/^https?:\/\//i.test(String(file))) return sourceOnWeb(new URL(file));
  const { sourceOnDisk } = await import("./node-files.js");
  return sourceOnDisk(file);
}

/** @type {(url: URL) => Source} */
function sourceOnWeb(url) {
  return {
    location: url.href,
    name: decodeURIComponent(url.pathname.slice(url.pathname.lastIndexOf("/") + 1)),
    async read(name) {
      const response = await fetch(name ? new URL(encodeURIComponent(name), url) : url);
      if (response.ok) return new Uint8Array(await response.arrayBuffer());
      await response.body?.cancel();
      const code = response.status === 404 ? "ENOENT" : `HTTP ${response.status}`;
      throw Object.assign(new Error(`the server answered with status ${response.status}`), { code });
    },
  };
}
