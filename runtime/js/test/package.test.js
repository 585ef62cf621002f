// The package as a user gets it: packed, installed outside the checkout, and run in Node and in Chromium.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { dirname, extname, join } from "node:path";
import { after, before, describe, test } from "node:test";
import { buildSync } from "esbuild";
import { engines, loadScene } from "../index.js";
import { launch, skip } from "./browser.js";
import { folder, ksbuild, root } from "./harness.js";

const PACKAGES = { rapier: "@dimforge/rapier3d-compat", jolt: "jolt-physics", physx: "physx-js-webidl" };

/** The first sample in a language on a page of the manual. */
const sample = (page, language) => readFileSync(join(root, page), "utf8").split(`\`\`\`${language}\n`)[1].split("```")[0];
const npm = (cwd, ...args) => execFileSync("npm", args, { cwd, encoding: "utf8", stdio: "pipe" });
const node = (...args) => spawnSync(process.execPath, args, { cwd: project, encoding: "utf8" });

/** Takes an engine from the checkout, so that no registry is needed. */
function addEngine(engine) {
  const link = join(project, "node_modules", PACKAGES[engine]);
  mkdirSync(dirname(link), { recursive: true });
  if (!existsSync(link)) symlinkSync(realpathSync(join(root, "node_modules", PACKAGES[engine])), link, "junction");
}

const project = folder();
const report = JSON.parse(npm(join(root, "runtime/js"), "pack", "--json", "--pack-destination", project));
const [packed] = Object.values(report);
writeFileSync(join(project, "package.json"), JSON.stringify({ name: "game", private: true, type: "module" }));
npm(project, "install", "--offline", "--no-audit", "--no-fund", `./${packed.filename}`);
addEngine("rapier");

const arena = folder();
cpSync(join(root, "examples/arena"), arena, { recursive: true });
ksbuild(arena, "publish", "--no-cache", "-o", join(project, "build"));

test("the package has a README and declarations, and no tests and no licence", () => {
  const files = packed.files.map(({ path }) => path);
  for (const file of ["README.md", "index.js", "engines/jolt.js", "types/index.d.ts"]) assert.ok(files.includes(file), file);
  assert.deepEqual(files.filter((file) => /test|tsconfig|licen[cs]e/i.test(file)), []);
  assert.doesNotMatch(readFileSync(join(project, "node_modules/ksbuild-runtime/package.json"), "utf8"), /licen[cs]e/i);
});

test("the samples pass tsc --strict and run, and a misuse does not pass", () => {
  writeFileSync(join(project, "server.ts"), sample("docs/server-node.md", "js"));
  writeFileSync(join(project, "readme.ts"), sample("runtime/js/README.md", "js"));
  writeFileSync(join(project, "client.ts"), sample("docs/client.md", "js"));
  writeFileSync(join(project, "wrong.ts"), `
    import type { Hit, World } from "ksbuild-runtime";
    export const shoot = (world: World): Hit => world.sweep({ position: [0, 0, 0], radius: 1 }, [0, 1, 0]);`);
  const files = ["server.ts", "readme.ts", "client.ts", "wrong.ts"];
  const tsc = join(root, "node_modules/typescript/bin/tsc");
  const errors = node(tsc, "--strict", "--module", "nodenext", ...files).stdout.split("\n").filter((line) => /^\S/.test(line));
  assert.equal(errors.length, 1, errors.join("\n"));
  assert.match(errors[0], /^wrong\.ts.*'Hit \| undefined' is not assignable/);

  const server = node("server.js");
  assert.equal(server.status, 0, server.stderr);
  assert.match(server.stdout, /^Props\/Crate\S* -?\d/m);
  assert.match(node("readme.js").stdout, /^\S+ \d/);
});

describe("over HTTP", () => {
  const TYPES = { ".html": "text/html", ".js": "text/javascript", ".mjs": "text/javascript", ".wasm": "application/wasm" };
  const requested = [];
  /** It serves the project, and below /damaged/ the same with a wrong bit in each geometry file. */
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://127.0.0.1").pathname;
    requested.push(path);
    const bytes = await readFile(join(project, path.replace(/^\/damaged\//, "/"))).catch(() => undefined);
    if (bytes && /^\/damaged\/.*\.geom$/.test(path)) bytes[0] ^= 1;
    response.writeHead(bytes ? 200 : 404, { "content-type": TYPES[extname(path)] ?? "application/octet-stream" }).end(bytes);
  });
  const url = (path) => `http://127.0.0.1:${server.address().port}/${path}`;
  before(() => once(server.listen(0, "127.0.0.1"), "listening"));
  after(() => server.close().closeAllConnections());

  test("Node loads a URL as it does a path", async () => {
    const path = "build/arena.scene.json";
    assert.deepEqual(await loadScene(url(path)), await loadScene(join(project, path)));
    await assert.rejects(loadScene(new URL(url(`damaged/${path}`))), { code: "geometry", pointer: "/geometry/sha256" });
    await assert.rejects(loadScene(url("none.scene.json")), /none\.scene\.json: .*status 404/);
  });

  describe("in Chromium", { skip }, () => {
    const importMap = sample("docs/client.md", "html").match(/<script type="importmap">.*?<\/script>/s)[0];
    let browser;
    before(async () => (browser = await launch()));
    after(() => browser?.close());

    /** Runs a module in a page, and returns the first thing that it logs or throws. */
    async function firstOutput(script, head = "") {
      const start = `import("./${script}").catch((error) => console.log("thrown:", error.message))`;
      writeFileSync(join(project, "index.html"), `<!doctype html>${head}<script type="module">${start}</script>`);
      const page = await browser.newPage();
      const logged = page.waitForEvent("console", (message) => message.type() === "log");
      await page.goto(url("index.html"));
      return logged.then((message) => message.text()).finally(() => page.close());
    }

    for (const engine of engines) {
      test(`the client's sample gives what it does in Node, as modules and in a bundle: ${engine}`, async () => {
        addEngine(engine);
        writeFileSync(join(project, "game.js"), sample("docs/client.md", "js").replace('"rapier"', `"${engine}"`));
        const want = node("game.js").stdout.trim();
        assert.match(want, /^\S+ -?\d/);
        requested.length = 0;
        assert.equal(await firstOutput("game.js", importMap), want);
        assert.deepEqual(requested.filter((path) => /node-files|arena\.scene|pools/.test(path)), []);

        const unused = engines.filter((other) => other !== engine).map((other) => PACKAGES[other]);
        const external = engine === "jolt" ? [...unused, "node:module"] : unused;
        const outdir = join(project, `bundle-${engine}`);
        buildSync({ entryPoints: [join(project, "game.js")], bundle: true, splitting: true, format: "esm", external, outdir });
        const wasm = "physx-js-webidl.wasm";
        if (engine === "physx") cpSync(join(project, "node_modules", PACKAGES.physx, wasm), join(outdir, wasm));
        assert.equal(await firstOutput(`bundle-${engine}/game.js`), want);
      });
    }

    test("damaged geometry is refused", async () => {
      writeFileSync(join(project, "damaged.js"), sample("docs/client.md", "js").replace("build/", "damaged/build/"));
      assert.match(await firstOutput("damaged.js", importMap), /^thrown: .*is not the checksum of arena\./);
    });
  });
});
