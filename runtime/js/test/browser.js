// Starts the system's Chromium for a test.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const executablePath = process.env.PATH.split(delimiter).map((dir) => join(dir, "chromium")).find(existsSync);

/** The option of a test that needs it. */
export const skip = !executablePath && process.env.KSBUILD_TEST_TOOLS !== "required" && "chromium is not installed";

export function launch() {
  assert.ok(executablePath, "chromium is not installed");
  const args = [
    "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
    "--disable-component-update", "--disable-sync",
  ];
  return chromium.launch({ executablePath, args });
}
