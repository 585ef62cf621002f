"""Saves LEVEL.glb as LEVEL.blend.

usage: blender --background --python blender_import.py -- LEVEL.glb
"""

import sys
from pathlib import Path

import bpy
import numpy

vars(numpy).setdefault("bool", bool)  # for the importer of Blender 3.4
level = Path(sys.argv[-1])
bpy.ops.wm.read_homefile(use_empty=True)
bpy.ops.import_scene.gltf(filepath=str(level))
bpy.ops.wm.save_as_mainfile(filepath=str(level.with_suffix(".blend")))
