// Runs Khronos's validator on the files named, and fails on any error or warning.
import { readFileSync } from "node:fs";
import process from "node:process";
import validator from "gltf-validator";

for (const file of process.argv.slice(2)) {
  const { issues } = await validator.validateBytes(new Uint8Array(readFileSync(file)));
  for (const issue of issues.messages.filter((m) => m.severity < 2)) {
    process.stderr.write(`${file}: ${issue.pointer}: ${issue.message}\n`);
    process.exitCode = 1;
  }
}
