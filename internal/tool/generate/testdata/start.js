import { pathToFileURL } from "node:url";
import { report } from "./server.js";

const [loader, arena, odd] = process.argv.slice(2);
const { loadScene } = await import(pathToFileURL(loader));
console.log(JSON.stringify(report(await loadScene(arena), await loadScene(odd))));
