"""`ksbuild publish level.blend`, with the Blender that runs these tests."""

import os

import bpy
from level import LevelTest, collection, cube, empty, rigid


class Command(LevelTest):
    def codes(self, *arguments, blender=bpy.app.binary_path):
        report = self.ksbuild(*arguments, env={**os.environ, "KSBUILD_BLENDER": blender})
        return [d["code"] for d in report["diagnostics"] if d["severity"] != "note"]

    def test_it_gives_what_the_button_does_and_runs_no_script(self):
        rigid(cube("Crate"), mass=12)
        script = bpy.data.texts.new("start.py")
        script.use_module = True
        script.write(f"open({str(self.folder / 'ran')!r}, 'w')")
        self.publish()
        by_button = (self.folder / "build/level.scene.json").read_bytes()
        bpy.ops.wm.save_mainfile(compress=True)
        saved = (self.folder / "level.blend").read_bytes()

        self.assertEqual(self.codes("publish", "level.blend", "--locked"), [])
        self.assertEqual((self.folder / "build/level.scene.json").read_bytes(), by_button)
        self.assertEqual((self.folder / "level.blend").read_bytes(), saved)
        self.assertFalse((self.folder / "ran").exists())

    def test_the_cache_follows_a_library(self):
        self.new_file("kit.blend")
        collection("Kit", cube("Wall"))
        bpy.ops.wm.save_mainfile()
        self.reopen()
        with bpy.data.libraries.load(str(self.folder / "kit.blend"), link=True, relative=True) as (_, linked):
            linked.collections = ["Kit"]
        instance = empty("North")
        instance.instance_type, instance.instance_collection = "COLLECTION", linked.collections[0]
        bpy.ops.wm.save_mainfile()
        self.assertEqual(self.codes("publish", "level.blend"), [])
        for command in "publish", "validate":
            self.assertEqual(self.codes(command, "level.blend", blender="missing"), [])

        self.reopen("kit.blend")
        bpy.data.objects["Wall"].location.z = 3
        bpy.ops.wm.save_mainfile()
        self.assertEqual(self.codes("publish", "level.blend", blender="missing"), ["no-blender"])
        self.assertEqual(self.codes("publish", "level.blend"), [])
        self.assertEqual(self.entities()["North/Wall"]["position"], [0, 3, 0])

        (self.folder / "kit.blend").unlink()
        self.assertEqual(self.codes("publish", "level.blend"), ["bad-blend"])

    def test_a_newer_file_and_a_damaged_one(self):
        bpy.ops.wm.save_mainfile(compress=False)
        file = self.folder / "level.blend"
        saved = file.read_bytes()
        file.write_bytes(saved[:9] + b"999" + saved[12:])
        self.assertEqual(self.codes("validate", "level.blend"), ["newer-blend"])
        file.write_bytes(saved[:2000])
        self.assertEqual(self.codes("validate", "level.blend"), ["bad-blend"])
