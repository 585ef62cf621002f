"""Edits through the very properties that the panels draw."""

import math

import bpy
import numpy
from ksbuild_blender import binary, controls, forms, layout, overlay, properties, publish
from level import LevelTest, collection, cube, empty, rigid


class Forms(LevelTest):
    project = """
materials: {ice: {}}
surfaces: [{match: "Ice*", material: ice}]
rules: [{match: "Crate*", set: {body: dynamic, collider: box, mass: 20}}]
enums:
  Kind: {values: [ICE_BLAST, FIRE]}
  Keys: {flags: true, values: [RED, BLUE]}
structs:
  Stop: {properties: {at: vec3, opens: entity}}
scripts:
  Lift:
    properties:
      speed: {type: float, default: 2, range: [0, 10], displayName: Top speed}
      kind: Kind
      needs: Keys
      stops: Stop[]
      seed: uint64
      aPropertyWhoseNameIsFarTooLongForOneOfBlendersCustomProperties: int
"""

    def show(self, *subjects):
        kinds = {bpy.types.Object: "objects", bpy.types.Collection: "collections", bpy.types.Material: "materials"}
        self.form, self.subjects = forms.by_kind[kinds[type(subjects[0])]], list(subjects)
        self.redraw()

    def redraw(self):
        forms.on_change()
        self.form.watch(self.subjects)
        layout.refresh(self.form, wait=True)
        self.assertEqual((self.form.error, self.form.answer["problems"]), ("", None))

    def part(self, key, *labels):
        part = controls.settings(self.form)[key]
        for label in labels:
            part = next(inner for inner in part.parts(self.subjects[0]) if inner.field["label"] == label)
        return part

    def get(self, *way):
        return getattr(self.subjects[0], self.part(*way).property_name())

    def put(self, value, *way):
        setattr(self.subjects[0], self.part(*way).property_name(), value)
        self.redraw()

    def add(self, key, name=""):
        bpy.ops.ksbuild.add(kind=self.form.kind, key=key, name=name)
        self.redraw()

    def reset(self, key):
        bpy.ops.ksbuild.reset(kind=self.form.kind, settings=f'["{key}"]')
        self.redraw()

    def source(self, key):
        return self.get(key), self.form.entries(key)[0]["source"]

    def test_inherited_values_and_their_sources(self):
        crate, barrel = cube("Crate"), rigid(cube("Barrel"), mass=7)
        self.show(barrel)
        self.assertEqual(self.source("mass"), (7, "rigid body"))
        self.show(crate)
        self.assertEqual(
            (self.form.answer["role"], self.source("mass")), ("Dynamic entity", (20, "rule, ksbuild.yaml:5"))
        )
        collection("Props", crate)["ks.mass"] = 30
        self.redraw()
        self.assertEqual(self.source("mass"), (30, "collection Props"))
        self.put(0.1, "mass")
        self.assertEqual(properties.read(crate), {"ks.mass": 0.1})

        self.write("level.ks.yaml", "entities: {Crate: {mass: 50}, Elsewhere: {mass: 1}}")
        self.redraw()
        self.assertEqual(self.source("mass"), (50, "sidecar, level.ks.yaml:1"))
        self.reset("mass")
        self.assertEqual(properties.read(crate), {})

    def test_an_edit_replaces_a_value_however_it_was_typed(self):
        for typed in (
            {"ks": {"body": {"type": "static"}}},
            {"KS.body.type": "static"},
            {"ks.body": '{"type": "static"}'},
        ):
            wall = cube("Wall")
            for name, value in typed.items():
                wall[name] = value
            self.show(wall)
            self.put("_kinematic", "body")
            self.assertEqual(self.source("body"), ("_kinematic", "extras"))

    def test_vectors_are_in_blenders_axes(self):
        crate = cube("Crate")
        self.show(crate)
        self.put((1, 2, 3), "collider.size")
        self.put((1, 2, 3), "collider.center")
        self.put((0, 0, math.pi / 2), "collider.rotation")
        self.put((False, False, True), "body.freezeRotation")
        self.assertEqual(self.get("collider.center")[:], (1, 2, 3))
        written = properties.read(crate)
        self.assertEqual([written["ks.collider.size"], written["ks.collider.center"]], [[1, 3, 2], [1, 3, -2]])
        self.assert_near(written["ks.collider.rotation"], [0, 0.5**0.5, 0, 0.5**0.5])
        self.assertEqual(self.publish()["Crate"]["body"]["freezeRotation"], [False, True, False])

        # The overlay shows it where the panel said it would be.
        (layer,) = overlay.read(binary.program(), str(publish.state.report.output)).layers
        self.assert_near([*numpy.min(layer.vertices, 0), *numpy.max(layer.vertices, 0)], [0, 1.5, 1.5, 2, 2.5, 4.5])
        self.assertEqual((layer.name, len(layer.edges), len(layer.triangles)), ("dynamic", 12, 12))

    def test_the_overlay_shows_navigation(self):
        self.write("ksbuild.yaml", "agents: {Player: {}, Giant: {radius: 3, height: 9}}")
        cube("Floor", (0, 0, -1)).scale = (4, 4, 1)
        empty("Start", settings={"marker": "spawn"})
        self.publish()
        read = lambda agent: overlay.read(binary.program(), str(publish.state.report.output), agent)  # noqa: E731
        layers = {layer.name: layer for layer in read("").layers}
        self.assertEqual((read("").agents, "problem" in layers), (["Player", "Giant"], True))
        floor, walkable = (numpy.max(layers[name].vertices, 0) for name in ("static", "walkable"))
        self.assert_near(walkable, [floor[0] - 0.4, floor[1] - 0.4, floor[2] + 0.16], within=0.05)
        giant = [numpy.max(layer.vertices) for layer in read("Giant").layers if layer.name == "walkable"]
        self.assertLess(max(giant, default=0), walkable[0] - 1)

    def test_a_script_with_every_kind_of_control(self):
        lift, gate = cube("Lift"), cube("Gate", (3, 0, 0))
        self.show(lift)
        self.add("scripts.Lift")
        about = lambda key: lift.bl_rna.properties[self.part(key).property_name()]  # noqa: E731
        speed = about("scripts.Lift.speed")
        self.assertEqual((speed.name, speed.hard_min, speed.hard_max), ("Top speed", 0, 10))
        self.assertEqual([item.name for item in about("scripts.Lift.kind").enum_items], ["Ice Blast", "Fire"])

        long_name = "aPropertyWhoseNameIsFarTooLongForOneOfBlendersCustomProperties"
        self.put("_FIRE", "scripts.Lift.kind")
        self.put(True, "scripts.Lift.needs", "Blue")
        self.put("18446744073709551615", "scripts.Lift.seed")
        self.put(5, f"scripts.Lift.{long_name}")
        for i in range(2):
            bpy.ops.ksbuild.change_part(kind="objects", change=f'["scripts.Lift.stops", [{i}], {{}}]')
            self.redraw()
        self.put((1, 2, 3), "scripts.Lift.stops", "2", "At")
        self.put("Gate", "scripts.Lift.stops", "2", "Opens")
        bpy.ops.ksbuild.change_part(kind="objects", change='["scripts.Lift.stops", [0], null]')
        gate.name = "Exit"

        entities = self.publish()
        stops = [{"at": [1, 3, -2], "opens": entities["Exit"]["id"]}]
        want = {"speed": 2, "kind": 1, "needs": 2, "stops": stops, "seed": "18446744073709551615", long_name: 5}
        self.assertEqual(entities["Lift"]["scripts"][0]["properties"], want)

    def test_every_addition_and_every_control_gives_a_value_that_is_accepted(self):
        self.show(cube("Crate"))
        for addition in self.form.answer["additions"]:
            self.add(addition["key"], "Extra")
        self.assertLessEqual({"joint", "gravity", "colliders.Extra"}, {s["key"] for s in self.form.answer["sections"]})
        for key, part in controls.settings(self.form).items():
            if part.property_name() and not part.field.get("readOnly"):
                setattr(self.subjects[0], part.property_name(), self.get(key))
        self.redraw()

    def test_many_objects(self):
        crates = [cube("Crate", (2 * x, 0, 0), {"mass": x}) for x in range(3)]
        wall = cube("Wall", (0, 4, 0))
        self.show(*crates, wall)
        self.put(5, "mass")
        self.put(77, "id")
        self.assertEqual(
            [properties.read(obj) for obj in (*crates, wall)], [{"ks.mass": 5, "ks.id": 77}, *[{"ks.mass": 5}] * 2, {}]
        )
        self.reset("mass")
        self.assertFalse(any("ks.mass" in crate for crate in crates))

    def test_collections_and_materials(self):
        self.show(collection("Walls", cube("Wall")))
        self.put("_sphere", "collider")
        material = bpy.data.materials.new("Ice sheet")
        self.show(material)
        self.assertEqual(self.source("material"), ("_ice", "project, ksbuild.yaml:4"))
        self.put(False, "collide")
        cube("Fern", (3, 0, 0)).data.materials.append(material)
        entities = self.publish()
        self.assertEqual(self.shape(entities["Wall"])["type"], "sphere")
        self.assertFalse(entities.get("Fern", {}).get("colliders"))

    def test_a_mistyped_key_is_shown(self):
        form = forms.by_kind["objects"]
        form.watch([cube("Wall", settings={"colider": "box"})])
        layout.refresh(form, wait=True)
        self.assertEqual(form.answer["problems"], ['unknown key "colider"; did you mean "collider"?'])
