"""A level in two .blend files."""

import bpy
from ksbuild_blender import publish
from level import LevelTest, cube


class Parts(LevelTest):
    def setUp(self):
        super().setUp()
        self.write("level.ks.yaml", "include: [east.blend]")

    def make(self, **settings):
        """Each file has a Cube, and the part is left open."""
        cube("Cube", settings=settings)
        bpy.ops.wm.save_mainfile()
        self.new_file("east.blend")
        cube("Cube", at=(5, 0, 0), settings=settings)

    def test_the_button_in_a_part_publishes_its_level(self):
        self.make()
        ids = self.ids()
        self.assertEqual(sorted(ids), ["Cube", "east/Cube"])
        self.assertEqual(sorted(lock.name for lock in self.folder.glob("*.lock")), ["east.ks.lock", "level.ks.lock"])

        bpy.ops.wm.save_mainfile()
        self.reopen()
        self.assertEqual(self.ids(), ids)

    def test_a_problem_selects_only_an_object_of_the_open_file(self):
        def selectable():
            with self.assertRaises(RuntimeError):
                bpy.ops.ksbuild.publish()
            problems = {d["entity"]: i for i, d in enumerate(publish.state.report.diagnostics) if "entity" in d}
            return {path: bpy.ops.ksbuild.select_problem(index=i) == {"FINISHED"} for path, i in problems.items()}

        self.make(body="bouncy")
        self.assertEqual(selectable(), {"Cube": False, "east/Cube": True})
        bpy.ops.wm.save_mainfile()
        self.reopen()
        self.assertEqual(selectable(), {"Cube": True, "east/Cube": False})
