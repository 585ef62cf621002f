"""Builds the level of docs/tutorial.md, and saves it as yard.blend in the working folder.

usage: blender --background --python yard.py
"""

import math
import sys
from pathlib import Path

import bpy

Vector = tuple[float, float, float]


def cube(name: str, location: Vector, scale: Vector, degrees_about_y: float = 0) -> None:
    bpy.ops.mesh.primitive_cube_add(location=location, rotation=(0, math.radians(degrees_about_y), 0))
    bpy.context.object.name = name
    bpy.context.object.scale = scale


def empty(name: str, location: Vector) -> None:
    bpy.ops.object.empty_add(location=location)
    bpy.context.object.name = name


path = Path("yard.blend").absolute()
if path.exists():
    sys.exit(f"{path} exists already; remove it to start again")

bpy.ops.wm.read_homefile(use_empty=True)
cube("Floor", (0, 0, -0.1), (6, 4, 0.1))
cube("Ledge", (4, 0, 0.5), (2, 2, 0.5))
cube("Ramp", (0.1, 0, 0.38), (2, 1, 0.1), -15)
cube("Crate", (-2, 2.5, 0.5), (0.5, 0.5, 0.5))
cube("Crate.001", (-2, 2.5, 3), (0.5, 0.5, 0.5))
cube("Coin", (4, 0, 1.5), (0.2, 0.2, 0.2))
cube("Player", (-4, -2.5, 0.9), (0.3, 0.3, 0.9))
empty("Spawn", (-4, 0, 1))
empty("Pit", (0, 0, -3))
bpy.ops.wm.save_as_mainfile(filepath=str(path))
