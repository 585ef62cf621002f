// Plays examples/game as a user does: its server on loopback, and its page in Chromium.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { launch, skip } from "./browser.js";
import { folder, ksbuild, root } from "./harness.js";

async function startServer(t) {
  const arena = folder();
  cpSync(join(root, "examples/arena"), arena, { recursive: true });
  ksbuild(arena, "publish", "--no-cache");
  ksbuild(arena, "export", "arena.gltf", "--client", "-o", "build/arena.glb");
  const binary = join(arena, "game.exe");
  execFileSync("go", ["build", "-o", binary, "./examples/game"], { cwd: root });
  const server = spawn(binary, ["-port", "0", "-build", join(arena, "build")], { cwd: root, stdio: ["ignore", "pipe", "inherit"] });
  t.after(() => server.kill());
  const [line] = await once(server.stdout, "data");
  return String(line).match(/http:\S+/)[0];
}

test("a player of the example game walks to a wall, is predicted, and shoots", { skip }, async (t) => {
  const url = await startServer(t);
  const browser = await launch();
  t.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 320, height: 200 } });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  const seen = (text) => page.locator("#status", { hasText: text }).waitFor({ timeout: 120_000 });

  await page.goto(url);
  await seen("At -3.0 0.9 9.5");
  await page.keyboard.down("s");
  await seen(/At -3.0 \S+ 11.6; corrected by 0 mm/);
  await page.keyboard.up("s");

  await page.mouse.click(160, 180);
  await page.waitForFunction("document.pointerLockElement !== null");
  await page.mouse.down();
  await seen(/last hit (Level|Gameplay)\//);
  assert.deepEqual(errors, []);
});
