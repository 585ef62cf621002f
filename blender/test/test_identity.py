import bpy
from level import LevelTest, collection, cube, empty, select


class Identity(LevelTest):
    project = "scripts: {Lever: {properties: {opens: entity, also: 'entity[]', label: string}}}\n"

    def test_rename_move_and_remodel_at_once(self):
        crate = cube("Crate")
        before = self.ids()
        crate.name, crate.location.x, crate.data.vertices[0].co.z = "Loot", 7, -3
        cube("Crate")
        after = self.ids()
        self.assertEqual(after["Loot"], before["Crate"])
        self.assertNotEqual(after["Crate"], before["Crate"])

    def test_a_duplicate_that_takes_the_name_and_the_place(self):
        def by_hand(_original):
            bpy.ops.object.duplicate()
            return bpy.context.object

        def by_script(original):
            copy = original.copy()
            bpy.context.collection.objects.link(copy)
            return copy

        for y, duplicate in enumerate([by_hand, by_script]):
            original = cube(f"M{y}", (0, 2 * y, 0))
            before = self.ids()
            copy = duplicate(original)
            original.name, original.location.x, copy.name = f"Z{y}", 5, f"M{y}"
            after = self.ids()
            self.assertEqual(after[f"Z{y}"], before[f"M{y}"])
            self.assertNotIn(after[f"M{y}"], before.values())

    def test_a_duplicate_that_was_made_without_the_add_on(self):
        original = cube("Crate")
        before = self.ids()
        bpy.ops.preferences.addon_disable(module="ksbuild_blender")
        bpy.ops.object.duplicate()
        original.name, bpy.context.object.name, bpy.context.object.location.x = "Old", "Crate", 4
        bpy.ops.wm.save_mainfile()
        bpy.ops.preferences.addon_enable(module="ksbuild_blender")
        self.reopen()
        self.assertEqual(self.ids()["Old"], before["Crate"])

    def test_stamps_that_were_never_saved_come_back(self):
        cube("Crate")
        bpy.ops.wm.save_mainfile()
        before = self.ids()
        self.reopen()
        self.assertNotIn("ks.uid", bpy.data.objects["Crate"])
        self.assertEqual(self.ids(), before)

    def test_references_in_a_duplicated_group_point_into_the_copy(self):
        group, gate = empty("Room"), cube("Gate", (0, 9, 0))
        door = cube("Door", (2, 0, 0), {"body": "static"}, group)
        lever = cube("Lever", settings={"scripts.Lever.opens": door}, parent=group)
        lever["ks.scripts.Lever"] = {"also": ["Room/Door", "Gate"], "label": "Door"}
        self.publish()
        select(group, door, lever)
        bpy.ops.object.duplicate()
        bpy.data.objects["Room.001"].location.z = 5
        entities = self.publish()
        for room, own in ("Room", ""), ("Room.001", ".001"):
            door_id = entities[f"{room}/Door{own}"]["id"]
            want = {"opens": door_id, "also": [door_id, entities[gate.name]["id"]], "label": "Door"}
            self.assertEqual(entities[f"{room}/Lever{own}"]["scripts"][0]["properties"], want)

    def link_a_kit(self):
        self.new_file("kit.blend")
        door = cube("Door", settings={"body": "static"})
        collection("Kit", door, cube("Lever", (2, 0, 0), {"scripts.Lever.opens": door}))["ks.collider"] = "box"
        bpy.ops.ksbuild.stamp()
        bpy.ops.wm.save_mainfile()
        self.reopen()
        with bpy.data.libraries.load(str(self.folder / "kit.blend"), link=True, relative=True) as (_, linked):
            linked.collections = ["Kit"]
        return linked.collections[0]

    def test_instances_of_a_linked_collection(self):
        kit = self.link_a_kit()
        for y, name in enumerate("AB"):
            instance = empty(name, (0, 5 * y, 0))
            instance.instance_type, instance.instance_collection = "COLLECTION", kit
        before = self.ids()
        bpy.ops.wm.save_mainfile()

        self.reopen("kit.blend")
        door = bpy.data.objects["Door"]
        door.name, door.location.z = "Hatch", 3
        bpy.ops.wm.save_mainfile()
        self.reopen()
        first, second = bpy.data.objects["A"], bpy.data.objects["B"]
        first.name, first.location.x, second.name = "C", 20, "A"
        entities = self.publish()
        self.assertEqual([entities[f"{name}/Hatch"]["id"] for name in "CA"], [before["A/Door"], before["B/Door"]])
        self.assertEqual(entities["C/Lever"]["scripts"][0]["properties"]["opens"], before["A/Door"])
        self.assertEqual(self.shape(entities["A/Lever"])["type"], "box")

    def test_two_overrides_of_a_linked_collection(self):
        kit, view = self.link_a_kit(), bpy.context.view_layer
        for y in range(2):
            made = kit.override_hierarchy_create(bpy.context.scene, view, do_fully_editable=True)
            for obj in made.objects:
                obj.location.y = 5 * y
        before = self.ids()
        self.assertEqual(len(set(before.values())), 4)
        bpy.ops.wm.save_mainfile()
        (self.folder / "level.glb").unlink()
        self.reopen()
        self.assertEqual(self.ids(), before)
