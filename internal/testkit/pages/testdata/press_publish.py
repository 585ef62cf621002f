"""Installs the add-on, presses its button and saves.

usage: blender --background LEVEL.blend --python press_publish.py -- ADDON.zip
"""

import sys

import bpy

bpy.ops.preferences.addon_install(filepath=sys.argv[-1])
bpy.ops.preferences.addon_enable(module="ksbuild_blender")
bpy.ops.ksbuild.publish()
bpy.ops.wm.save_mainfile()
