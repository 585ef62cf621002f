// entities.js RUNTIME SCENE prints the ID and the path of each entity that a runtime's loader finds.
import { pathToFileURL } from "node:url";

const [runtime, file] = process.argv.slice(2);
const { loadScene } = await import(pathToFileURL(runtime).href);
const scene = await loadScene(file);
for (const owner of [scene, ...scene.prefabs]) {
  for (const entity of owner.entities) console.log(owner.name, entity.id, entity.path);
}
