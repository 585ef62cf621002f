"""A level to test on, made as a designer would make one."""

import json
import subprocess
import tempfile
import unittest
from pathlib import Path

import bpy


class LevelTest(unittest.TestCase):
    project = ""

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="a level's ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.write("ksbuild.yaml", "cook: false\n" + self.project)
        self.new_file("level.blend")

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def new_file(self, name):
        bpy.ops.wm.read_homefile(use_empty=True)
        bpy.ops.wm.save_as_mainfile(filepath=str(self.folder / name))

    def reopen(self, name="level.blend"):
        bpy.ops.wm.open_mainfile(filepath=str(self.folder / name))

    def publish(self):
        """Presses the button, and returns the entities by path."""
        self.assertEqual(bpy.ops.ksbuild.publish(), {"FINISHED"})
        return self.entities()

    def entities(self):
        self.scene = json.loads((self.folder / "build/level.scene.json").read_text())
        return {entity["path"]: entity for entity in self.scene["entities"]}

    def ids(self):
        return {path: entity["id"] for path, entity in self.publish().items()}

    def shape(self, entity):
        return self.scene["shapes"][entity["colliders"][0]["shape"]]

    def ksbuild(self, *arguments, env=None):
        """Returns the report of the command."""
        command = ["ksbuild", *arguments, "--format", "json"]
        return json.loads(subprocess.run(command, cwd=self.folder, capture_output=True, check=False, env=env).stdout)

    def assert_near(self, got, want, within=1e-4):
        self.assertEqual(len(got), len(want))
        self.assertTrue(all(abs(a - b) <= within for a, b in zip(got, want, strict=True)), f"{list(got)} is not {want}")


def _named(name, settings, parent):
    made = bpy.context.object
    made.name, made.parent = name, parent
    for key, value in (settings or {}).items():
        made["ks." + key] = value
    return made


def cube(name, at=(0, 0, 0), settings=None, parent=None):
    bpy.ops.mesh.primitive_cube_add(size=1, location=at)
    return _named(name, settings, parent)


def empty(name, at=(0, 0, 0), settings=None, parent=None, **look):
    bpy.ops.object.empty_add(location=at, **look)
    return _named(name, settings, parent)


def select(*objects):
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj in objects)
    bpy.context.view_layer.objects.active = objects[0]


def collection(name, *objects, parent=None):
    made = bpy.data.collections.new(name)
    (parent or bpy.context.scene.collection).children.link(made)
    for obj in objects:
        obj.users_collection[0].objects.unlink(obj)
        made.objects.link(obj)
    return made


def rigid(obj, **values):
    select(obj)
    bpy.ops.rigidbody.object_add()
    for name, value in values.items():
        setattr(obj.rigid_body, name, value)
    return obj


def constrain(name, kind, first, second, at=(0, 0, 0), **values):
    made = empty(name, at)
    bpy.ops.rigidbody.constraint_add(type=kind)
    for key, value in {"object1": first, "object2": second, **values}.items():
        setattr(made.rigid_body_constraint, key, value)
    return made
