"""Installs the add-on's zip in the Blender that runs this, and runs the tests beside it."""

import os
import sys
import unittest
from pathlib import Path

import bpy

folder = str(Path(__file__).parent)
sys.path.insert(0, folder)
bpy.ops.preferences.addon_install(filepath=sys.argv[-1])
bpy.ops.preferences.addon_enable(module="ksbuild_blender")

loader = unittest.TestLoader()
loader.testNamePatterns = [f"*{os.environ.get('KSBUILD_TEST_ONLY', '')}*"]
result = unittest.TextTestRunner().run(loader.discover(folder))
bpy.ops.preferences.addon_disable(module="ksbuild_blender")
assert result.wasSuccessful()
assert result.testsRun > 0
assert not [name for name in dir(bpy.types) if name.startswith("KSBUILD_")], "the add-on has left classes behind"
