// members.js RUNTIME ARENA prints a runtime's exports and the members of its classes, one to a line.
// Fields exist only on instances, so it runs the arena.
import { pathToFileURL } from "node:url";

/**
 * A field may become a getter, so both count as values.
 * @param {string} className @param {object} instance
 */
function printMembers(className, instance) {
  for (let owner = instance; owner !== Object.prototype; owner = Object.getPrototypeOf(owner)) {
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(owner))) {
      console.log(`${className}.${name} ${typeof value === "function" ? "method" : "value"}`);
    }
  }
}

const [path, arena] = process.argv.slice(2);
const runtime = await import(pathToFileURL(path).href);
for (const [name, value] of Object.entries(runtime)) console.log(`export ${name} ${typeof value}`);
for (const name of runtime.engines) console.log(`engine ${name}`);

const world = await runtime.createWorld(await runtime.loadScene(arena));
const pool = world.pool("Prefab/Projectile");
const instances = { World: world, Body: world.body("Machines/Door"), Pool: pool, Instance: pool.request() };
for (const [className, instance] of Object.entries(instances)) {
  if (instance instanceof runtime[className]) printMembers(className, instance);
}
world.dispose();
