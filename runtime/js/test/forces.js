// Impulses, forces, motors and the points of contacts.
import assert from "node:assert/strict";
import { length, turn } from "../math.js";
import { ball, box, conform, each, floor, near, range, row, run, weightless } from "./harness.js";
import { grid } from "./meshes.js";
import { addMaterial, entityOf, meshCollider } from "./shaping.js";

// A body of 2 kg, turned so that its inertia about the world's X, Y and Z is 4, 2 and 1. Its centre is 1 m up.
const brick = (more) => ({
  r: turn([0, Math.PI / 2, 0]), collider: box(), mass: 2,
  body: { type: "dynamic", inertia: [1, 2, 4], centerOfMass: [0, 1, 0], ...more },
});
const above = (body) => [body.pose.position[0], 2, 0];
/** What is done, and the linear and the angular velocity that it gives. */
const pushes = {
  impulse: [(b) => b.applyImpulse([4, 0, 0]), [2, 0, 0], [0, 0, 0]],
  impulseAtPoint: [(b) => b.applyImpulse([0, 0, 4], above(b)), [0, 0, 2], [1, 0, 0]],
  angularImpulse: [(b) => b.applyAngularImpulse([0, 0, 2]), [0, 0, 0], [0, 0, 2]],
  force: [(b) => range(2).forEach(() => b.applyForce([120, 0, 0])), [2, 0, 0], [0, 0, 0]],
  forceAtPoint: [(b) => b.applyForce([0, 0, 240], above(b)), [0, 0, 2], [1, 0, 0]],
  torque: [(b) => b.applyTorque([0, 0, 120]), [0, 0, 0], [0, 0, 2]],
  frozenImpulse: [(b) => b.applyImpulse([0, 2, 4], above(b)), [0, 1, 0], [0, 0, 0], { freezePosition: "z", freezeRotation: "x" }],
  frozenForce: [(b) => b.applyForce([0, 120, 240], above(b)), [0, 1, 0], [0, 0, 0], { freezePosition: "z", freezeRotation: "x" }],
};

conform("impulses and forces wake a body, and act once", { project: weightless, nodes: [
  ...row(pushes, ([, , , more]) => brick(more)),
  { name: "Wall", t: [0, 0, -30], collider: box() },
] }, (world) => {
  run(world, 3);
  each(pushes, (name, [push]) => push(world.body(name)));
  run(world, 0.1);
  each(pushes, (name, [, linear, angular]) => {
    const { velocity } = world.body(name);
    near([velocity.linear, velocity.angular], [linear, angular], 0.02, "the velocity");
  });
  assert.throws(() => world.body("Wall").applyImpulse([1, 0, 0]), /needs a dynamic body/);
  assert.throws(() => world.body("force").applyForce([NaN, 0, 0]), /force must be/);
  assert.throws(() => world.body("force").applyImpulse([1, 0, 0], [0, NaN, 0]), /point must be/);
});

const hinge = (range) => [
  { linearAxes: [0, 1, 2], min: 0, max: 0 }, { angularAxes: [0, 2], min: 0, max: 0 }, ...(range ? [{ angularAxes: [1], ...range }] : []),
];
const servo = { type: "angular", axis: 1, mode: "force", stiffness: 50, damping: 10 };
const machine = (name, joint, more) => ({ name, body: "static", ...more, children: [
  { name: "Axle", joint: { to: "../Rotor", ...joint } },
  { name: "Rotor", body: "dynamic", mass: 1, collider: box() },
] });
const angleOf = ({ pose: { rotation } }) => 2 * Math.atan2(rotation[1], rotation[3]);

conform("a motor takes new targets", { project: { ...weightless, pools: { Turret: 1 } }, nodes: [
  machine("Mill", { limits: hinge(), drives: [{ ...servo, stiffness: 0 }] }),
  machine("Gate", { limits: hinge({ min: 0, max: 4 }), drives: [servo] }, { t: [10, 0, 0] }),
  machine("Drill", { drives: [servo, { ...servo, type: "linear" }] }, { t: [20, 0, 0] }),
  machine("Turret", { limits: hinge(), drives: [servo] }, { definePrefab: "Turret" }),
] }, (world) => {
  const at = { position: [30, 0, 0] };
  const turret = world.pool("Turret").request(at);
  const rotor = [...turret.bodies.values()].find((body) => body.type === "dynamic");
  const axle = turret.prefab.joints[0].path;
  run(world, 3);
  world.setMotor("Mill/Axle", { velocity: 2 });
  world.setMotor("Gate/Axle", { position: 2.5 });
  world.setMotor("Drill/Axle", { position: 0.5, type: "linear" });
  world.setMotor(axle, { position: -1, on: turret });
  run(world, 2);
  near(world.body("Mill/Rotor").velocity.angular, [0, 2, 0], 0.02, "the mill");
  near(angleOf(world.body("Gate/Rotor")), 2.5, 0.03, "the gate");
  near(world.body("Drill/Rotor").pose.position, [20, 0.5, 0], 0.02, "the drill");
  near(angleOf(rotor), -1, 0.03, "the turret");

  world.pool("Turret").release(turret);
  assert.throws(() => world.setMotor(axle, { position: 1, on: turret }), /released/);
  world.pool("Turret").request(at);
  run(world, 1);
  near(angleOf(rotor), 0, 0.03, "the turret as new");
  assert.throws(() => world.setMotor("Mill", { velocity: 1 }), /no joint "Mill"; the choices are: Drill\/Axle/);
  assert.throws(() => world.setMotor("Mill/Axle", { position: 1 }), /has no stiffness/);
  assert.throws(() => world.setMotor("Mill/Axle", { velocity: NaN }), /finite/);
  assert.throws(() => world.setMotor("Drill/Axle", { position: 1 }), /angular 1, linear 1/);
});

const grounds = {
  box: undefined,
  "mesh of two materials": (scene) => {
    const mud = addMaterial(scene, "mud", 0.5);
    const ground = Object.assign(entityOf(scene, "Floor"), { position: [0, 0, 0] });
    ground.colliders = [meshCollider(scene, grid(20, 6, 2), (x) => (x > 4 ? { material: mud } : {}))];
  },
};
for (const [kind, edit] of Object.entries(grounds)) {
  conform(`a contact with a ${kind} begins with its points`, {
    project: { ...weightless, filters: { default: { notify: "all" } } },
    nodes: [
      floor,
      { name: "Ball", t: [1.3, 1.03, 2.4], mass: 2, body: { type: "dynamic", linearVelocity: [0, -3, 0] }, collider: ball() },
      { name: "Crate", t: [9, 1.03, 1], mass: 2, body: { type: "dynamic", linearVelocity: [0, -3, 0] }, collider: box() },
      { name: "Walker", t: [-5, 1, 0.5], body: "character", collider: ball() },
    ],
    edit,
  }, (world, engine) => {
    const events = range(30).flatMap(() => {
      world.moveCharacter(world.body("Walker"), [0, -0.05, 0]);
      return world.step();
    });
    const pointsOf = (name, other) => events.find((e) => e.part.body.entity.name === name && e.other.body.entity.name === other).points;
    each({ Ball: [[1.3, 0, 2.4], 0.03], Crate: [[9, 0, 1], 0.53], Walker: [[-5, 0, 0.5], 0.03] }, (name, [where, spread]) => {
      const points = pointsOf(name, "Floor");
      assert.ok(points.length > 0);
      for (const { position, normal } of points) {
        near([position[0], position[2]], [where[0], where[2]], spread, "the point");
        near([position[1], normal], [0, 0, 1, 0], 0.06, "the height and the normal");
      }
      near(pointsOf("Floor", name)[0].normal, [0, -1, 0], 0.01, "the other's normal");
      const hasNone = engine === "jolt" || name === "Walker" || (engine === "rapier" && kind !== "box");
      if (hasNone) return assert.equal(points[0].impulse, undefined);
      near(points.reduce((sum, { impulse }) => sum + impulse, 0), 6, 0.6, "the impulse");
    });
    world.body("Ball").setVelocity([0, 5, 0]);
    const end = range(9).flatMap(() => world.step()).find((e) => e.type === "end" && e.part === world.body("Ball").parts[0]);
    assert.deepEqual(end.points, []);
    assert.ok(length(world.body("Crate").velocity.linear) < 0.5);
  });
}
