"""Exports the open file for ksbuild. It is only ever run in a Blender of its own; see worker.py."""

import json
import os
from collections.abc import Iterator
from typing import Any

import bpy
import numpy

from . import extras, properties

Diagnostic = dict[str, str]

_OPTIONS = {"export_format": "GLB", "export_extras": True, "export_apply": True, "use_mesh_edges": True}


class glTF2ExportUserExtension:  # noqa: N801 - the exporter looks for this name
    """Gives each node the settings that the exporter would drop or spoil."""

    settings: dict[bpy.types.Object, properties.Settings] = {}  # the exporter makes the instance

    def gather_node_hook(self, node: Any, source: Any, _options: Any) -> None:
        # The exporter only logs an exception in a hook, so all that can fail is done beforehand.
        if settings := self.settings.get(source):
            node.extras = (node.extras or {}) | settings


def export(path: str, with_images: bool) -> None:
    survey = extras.Survey()
    glTF2ExportUserExtension.settings = {obj: survey.of_object(obj) for obj in bpy.data.objects}
    for key, value in extras.of_scene().items():
        for scene in bpy.data.scenes:
            scene[key] = json.dumps(value)

    addons = bpy.context.preferences.addons
    if __name__ not in addons:  # that is where the exporter looks for hooks
        addons.new().module = __name__
    if "bool" not in vars(numpy):
        vars(numpy)["bool"] = bool  # the exporter of Blender 3.4 is older than some systems' numpy
    images = "AUTO" if with_images else "NONE"
    if bpy.ops.export_scene.gltf(filepath=path, export_image_format=images, **_OPTIONS) != {"FINISHED"}:
        raise RuntimeError("the glTF exporter gave up")


def links() -> list[str]:
    """Returns the other files that the geometry comes from."""
    sources = [*bpy.data.libraries, *bpy.data.cache_files, *bpy.data.fonts]
    unpacked = [s for s in sources if not getattr(s, "packed_file", None) and s.filepath != "<builtin>"]
    return sorted({os.path.normpath(bpy.path.abspath(s.filepath, library=s.library)) for s in unpacked})


def missing_links() -> Iterator[Diagnostic]:
    """Blender opens a file without what it cannot find, which would publish as a hole in the level."""
    for path in links():
        if not os.path.exists(path):
            yield {
                "code": "bad-blend",
                "message": f"it links {path}, which is missing",
                "hint": "restore that file, or use File > External Data > Find Missing Files",
            }
            return
    for data in (*bpy.data.collections, *bpy.data.objects, *bpy.data.meshes, *bpy.data.curves):
        if data.library and getattr(data, "is_missing", False):
            yield {
                "code": "bad-blend",
                "message": f'it links "{data.name}", which {data.library.filepath} does not have',
                "hint": "link it again, or delete what uses it",
            }


def losses() -> Iterator[Diagnostic]:
    """Yields a warning for each thing that works in Blender and is not published."""

    def lost(obj: bpy.types.Object, message: str, hint: str) -> Diagnostic:
        return {"code": "not-expressible", "entity": properties.node_path(obj), "message": message, "hint": hint}

    first_in: dict[frozenset[int], bpy.types.Object] = {}  # by the collision collections of rigid bodies
    for obj in bpy.data.objects:
        if obj.rigid_body_constraint and obj.rigid_body_constraint.use_breaking:
            yield lost(obj, "the constraint is breakable, and a joint is not", "break it in the server's code")
        if obj.rigid_body:
            first_in.setdefault(frozenset(i for i, on in enumerate(obj.rigid_body.collision_collections) if on), obj)
    apart = [(a, b) for x, a in first_in.items() for y, b in first_in.items() if a != b and x.isdisjoint(y)]
    for obj, other in apart[:1]:
        message = f'in Blender it shares no collision collection with "{other.name}", and on the server they collide'
        yield lost(obj, message, "give the two filters that do not collide, and the same collision collections")

    if bpy.app.autoexec_fail and bpy.app.autoexec_fail_message.startswith("Driver"):
        yield {
            "code": "not-expressible",
            "message": f"a driver needs Python, and a file's own scripts are not run: {bpy.app.autoexec_fail_message}",
            "hint": "bake its animation, or keep to Blender's simple expressions",
        }
