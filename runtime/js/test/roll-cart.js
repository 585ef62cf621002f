// Pushes the outpost's cart, as Blender's rigid bodies describe it, and checks that it rolls on its wheels.
// usage: node roll-cart.js outpost.scene.json
import assert from "node:assert/strict";
import { createWorld, engines, loadScene } from "../index.js";

const SPEED = 3;
const WHEEL_RADIUS = 0.4;
const ONE_TURN = 2 * Math.PI * WHEEL_RADIUS;

const scene = await loadScene(process.argv[2]);
assert.equal(scene.entities.find((entity) => entity.path === "Cart").body.mass, 200);
assert.equal(scene.joints.length, 4);

for (const engine of engines) {
  const world = await createWorld(scene, { engine });
  const named = (start) => [...world.bodies.values()].filter((body) => body.entity.path.startsWith(start));
  const [[cart], wheels] = [named("Cart"), named("Wheel")];
  const run = (frames) => Array.from({ length: frames }, () => world.step());
  run(30);

  // Along -Z the ground is flat. The wheels start without spin, so only the ground can turn them.
  const start = cart.pose.position;
  for (const body of [cart, ...wheels]) body.setVelocity([0, 0, -SPEED]);
  run(90);
  const [across, up, along] = cart.pose.position.map((x, axis) => Math.abs(x - start[axis]));
  assert.ok(along > ONE_TURN && across < 0.3 && up < 0.05, `${engine}: the cart has moved by ${[across, up, along]}`);
  const speed = Math.hypot(...cart.velocity.linear);
  for (const wheel of wheels) {
    const rim = Math.abs(wheel.velocity.angular[0]) * WHEEL_RADIUS;
    assert.ok(Math.abs(rim - speed) < 0.1 * speed, `${engine}: at ${speed} m/s, a wheel's rim goes at ${rim}`);
  }
  console.log(`the cart in ${engine}: it rolls ${along.toFixed(1)} m, and still goes at ${speed.toFixed(1)} m/s`);
  world.dispose();
}
