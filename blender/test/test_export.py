"""What the stock exporter drops."""

import json
import math

import bpy
import numpy
from ksbuild_blender import problems, publish
from level import LevelTest, collection, constrain, cube, empty, rigid


class Export(LevelTest):
    project = "scripts: {Hub: {properties: {routes: 'Route[]'}}}\nstructs: {Route: {properties: {to: entity}}}\n"

    def test_rigid_bodies(self):
        rigid(cube("Crate"), mass=200, collision_shape="BOX", friction=0.8, restitution=0.25, linear_damping=0.5)
        rigid(cube("Floor", (0, 0, -2)), type="PASSIVE", collision_shape="MESH")
        rigid(cube("Lift", (3, 0, 0)), kinematic=True, collision_shape="CYLINDER")
        rigid(cube("Heavy", (6, 0, 0), {"mass": 9}), mass=5)
        table = rigid(cube("Table", (9, 0, 0)), collision_shape="COMPOUND", mass=30)
        rigid(cube("Top", parent=table), collision_shape="BOX")
        cube("Wall", (0, 5, 0))

        entities = self.publish()
        crate = entities["Crate"]
        self.assertEqual(
            (crate["body"]["type"], crate["body"]["mass"], self.shape(crate)["type"]), ("dynamic", 200, "box")
        )
        self.assert_near([crate["body"]["linearDamping"]], [math.log(2)])
        material = self.scene["materials"][crate["colliders"][0]["material"]]
        self.assertEqual((material["dynamicFriction"], material["restitution"]), (0.8, 0.25))
        self.assertNotIn("body", entities["Floor"])
        self.assertEqual(
            (entities["Lift"]["body"]["type"], self.shape(entities["Lift"])["type"]), ("kinematic", "cylinder")
        )
        self.assertEqual(entities["Heavy"]["body"]["mass"], 9)
        self.assertEqual([c["name"] for c in entities["Table"]["colliders"]], ["Top"])
        self.assertEqual(self.shape(entities["Wall"])["type"], "mesh")
        self.assertEqual([d for d in publish.state.report.diagnostics if d["severity"] != "note"], [])

    def moved_by(self, kind, **values):
        """Lets Blender push a body against a constraint, and returns its pose and the published joint."""
        post = rigid(cube("Post", (0, 0, 5)), type="PASSIVE")
        arm = rigid(cube("Arm", (2, 0, 0)))
        constrain("Joint", kind, post, arm, **values)
        self.publish()
        for frame in range(1, 60):
            bpy.context.scene.frame_set(frame)
        return arm.matrix_world, self.scene["joints"][0]

    def test_a_hinge_stops_where_it_does_in_blender(self):
        bpy.context.scene.gravity = (0, 9, 0)
        pose, joint = self.moved_by("HINGE", use_limit_ang_z=True, limit_ang_z_lower=-0.3, limit_ang_z_upper=0.9)
        limit = next(limit for limit in joint["limits"] if limit.get("angularAxes") == [1])
        self.assert_near([limit["max"]], [pose.to_euler().z], 0.02)

    def test_a_generic_constraint_stops_where_it_does_in_blender(self):
        bpy.context.scene.gravity = (0, 3, -9)
        ranges = {
            "lin_x": (0, 0),
            "lin_y": (-1, 0.5),
            "lin_z": (0, 0),
            "ang_x": (0, 0),
            "ang_y": (-0.2, 0.6),
            "ang_z": (0, 0),
        }
        values = {}
        for axis, (lower, upper) in ranges.items():
            values |= {f"use_limit_{axis}": True, f"limit_{axis}_lower": lower, f"limit_{axis}_upper": upper}
        pose, joint = self.moved_by("GENERIC", **values)
        along, about = (
            next(x for x in joint["limits"] if x.get(axes) == [2]) for axes in ("linearAxes", "angularAxes")
        )
        self.assert_near([along["min"], about["min"]], [-pose.translation.y, -pose.to_euler().y], 0.03)

    def test_a_motor_runs_as_it_does_in_blender(self):
        bpy.context.scene.use_gravity = False
        speeds = {"motor_ang_target_velocity": 0.5, "motor_lin_target_velocity": 0.25}
        pose, joint = self.moved_by("MOTOR", use_motor_ang=True, use_motor_lin=True, **speeds)
        seconds = 58 / 24
        moved = [(pose.translation.x - 2) / seconds, pose.to_euler().x / seconds]
        self.assert_near([drive["velocityTarget"] for drive in joint["drives"]], moved, 0.05)

    def test_collections_lie_under_their_objects_and_over_rules(self):
        self.write("level.ks.yaml", "rules: [{match: '*', set: {mass: 1}}]")
        outer = collection("Props", cube("A"), cube("B", (2, 0, 0), {"body.type": "kinematic"}))
        outer["ks.body"], outer["ks.mass"] = "dynamic", 2
        collection("Heavy", cube("C", (4, 0, 0)), cube("D", (6, 0, 0), {"mass": 4}), parent=outer)["ks.mass"] = 3
        cube("E", (8, 0, 0))
        bodies = {path: entity.get("body", {}) for path, entity in self.publish().items()}
        self.assertEqual(
            {path: body.get("mass") for path, body in bodies.items()}, {"A": 2, "B": 2, "C": 3, "D": 4, "E": None}
        )
        self.assertEqual((bodies["B"]["type"], bodies["C"]["type"]), ("kinematic", "dynamic"))

    def test_empties_have_the_size_that_they_show(self):
        self.write("level.ks.yaml", "entities: {Bubble: {collider.trigger: true}}")
        empty("Zone", settings={"collider.trigger": True}, type="CUBE", radius=0.5).scale = (2, 3, 4)
        empty("Bubble", type="SPHERE", radius=3)
        empty("Given", (9, 0, 0), {"collider": "box", "collider.size": [1, 1, 1]}, type="CUBE")
        empty("Plain", type="CUBE")
        entities = self.publish()
        self.assertEqual(self.shape(entities["Zone"]), {"type": "box", "size": [2, 4, 3]})
        self.assertEqual(self.shape(entities["Bubble"]), {"type": "sphere", "radius": 3})
        self.assertEqual(self.shape(entities["Given"])["size"], [1, 1, 1])
        self.assertNotIn("Plain", entities)

    def test_curves(self):
        bpy.ops.curve.primitive_bezier_circle_add(radius=2)
        bpy.context.object.name = "Round"
        bpy.ops.curve.primitive_bezier_curve_add()
        bpy.context.object.name, bpy.context.object.data.bevel_depth = "Pipe", 0.1
        entities = self.publish()
        self.assertTrue(entities["Round"]["curve"]["closed"])
        self.assertNotIn("curve", entities["Pipe"])

    def test_pointers_inside_a_struct(self):
        gate = cube("Gate")
        cube("Hub", (2, 0, 0), {"scripts.Hub": {"routes": [{"to": gate}]}})
        entities = self.publish()
        self.assertEqual(entities["Hub"]["scripts"][0]["properties"], {"routes": [{"to": entities["Gate"]["id"]}]})

    def test_the_file_and_other_exports_are_left_alone(self):
        collection("Props", rigid(cube("Crate")))["ks.mass"] = 3
        bpy.ops.wm.save_mainfile()
        saved = (self.folder / "level.blend").read_bytes()
        self.publish()
        self.assertEqual((self.folder / "level.blend").read_bytes(), saved)
        self.assertEqual(bpy.data.filepath, str(self.folder / "level.blend"))
        self.assertEqual(list(bpy.data.objects["Crate"].keys()), ["ks.uid"])

        vars(numpy).setdefault("bool", bool)
        bpy.ops.export_scene.gltf(
            filepath=str(self.folder / "stock.gltf"), export_format="GLTF_SEPARATE", export_extras=True
        )
        stock = json.loads((self.folder / "stock.gltf").read_text())
        self.assertEqual(list(stock["nodes"][0]["extras"]), ["ks.uid"])
        self.assertNotIn("ks.", json.dumps(stock["scenes"]))

    def test_a_problem_leads_to_its_object(self):
        crate = cube("Cra/te", settings={"mass": "heavy"}, parent=empty("Props"))
        cube("Other", (3, 0, 0))
        with self.assertRaisesRegex(RuntimeError, "mass: expected a number"):
            bpy.ops.ksbuild.publish()
        bpy.ops.ksbuild.select_problem(index=0)
        self.assertEqual((bpy.context.object, bpy.context.selected_objects), (crate, [crate]))
        self.assertEqual(problems.object_at("Props/Part of an instance", bpy.data.objects).name, "Props")

    def test_what_cannot_be_published_is_a_warning(self):
        first, second = rigid(cube("A")), rigid(cube("B", (2, 0, 0)), collision_collections=[i == 1 for i in range(20)])
        constrain("Weld", "FIXED", first, second, use_breaking=True)
        self.publish()
        lost = [d["entity"] for d in publish.state.report.diagnostics if d["code"] == "not-expressible"]
        self.assertEqual(lost, ["Weld", "A"])

    def test_publish_on_save(self):
        preferences = bpy.context.preferences.addons["ksbuild_blender"].preferences
        self.addCleanup(setattr, preferences, "publish_on_save", False)
        preferences.publish_on_save = True
        cube("A")
        bpy.ops.wm.save_mainfile()
        self.assertFalse((self.folder / "level.glb").exists(), "a file that is no level was published")
        self.publish()
        cube("B", (2, 0, 0))
        bpy.ops.wm.save_mainfile()
        self.assertEqual(sorted(self.entities()), ["A", "B"])

    def test_an_unsaved_file_and_a_missing_program(self):
        preferences = bpy.context.preferences.addons["ksbuild_blender"].preferences
        self.addCleanup(setattr, preferences, "binary", "")
        preferences.binary = "//nowhere"
        with self.assertRaisesRegex(RuntimeError, "nowhere was not found"):
            bpy.ops.ksbuild.publish()
        bpy.ops.wm.read_homefile(use_empty=True)
        with self.assertRaisesRegex(RuntimeError, "Save the file first"):
            bpy.ops.ksbuild.publish()
