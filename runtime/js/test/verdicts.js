// Reads a JSON list of scene files from standard input, and prints the loader's fault for each.
// sceneconfig's tests compare them with the Go loader's.
import { json } from "node:stream/consumers";
import { loadScene } from "../scene.js";

function verdictOf(error) {
  if (error.code) return { code: error.code, pointer: error.pointer };
  if (/cannot read its geometry/.test(error.message)) return { code: "unreadable" };
  return { code: error.message }; // a crash, which no Go verdict equals
}

const verdicts = [];
for (const file of await json(process.stdin)) verdicts.push(await loadScene(file).then(() => ({}), verdictOf));
console.log(JSON.stringify(verdicts));
