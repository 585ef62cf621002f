"""Times the stock glTF export and the add-on's button in turn, on the open file.

usage: blender --background LEVEL.blend --python blender_button.py -- ADDON.zip KSBUILD OBJECT
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

import bpy
import numpy

ROUNDS = 6

vars(numpy).setdefault("bool", bool)  # for the exporter of Blender 3.4
add_on, ksbuild, moved = sys.argv[-3:]
bpy.ops.preferences.addon_install(filepath=add_on)
bpy.ops.preferences.addon_enable(module="ksbuild_blender")
bpy.context.preferences.addons["ksbuild_blender"].preferences.binary = ksbuild


def stock() -> None:
    path = str(Path(bpy.data.filepath).with_name("stock.glb"))
    bpy.ops.export_scene.gltf(filepath=path, export_extras=True, export_apply=True, use_mesh_edges=True)


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


seconds: dict[str, list[float]] = {"stock": [], "button": []}
for _ in range(ROUNDS):
    bpy.data.objects[moved].location.x += 0.1  # so that no publish is skipped
    seconds["stock"].append(timed(stock))
    seconds["button"].append(timed(bpy.ops.ksbuild.publish))
print("\nseconds", json.dumps(seconds), flush=True)
