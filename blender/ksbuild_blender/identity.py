"""Stamps each object with a uid, which keeps its ID through any edit, and gives a duplicate a new one."""

import json
import math
import secrets
import struct
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import bpy

from . import binary, copies
from .extras import UID


@dataclass
class Memory:
    # Blender's Duplicate copies custom properties, and may give the copy any name. Only an address stays.
    addresses: dict[str, int] = field(default_factory=dict)  # by uid
    objects: int = -1  # how many there were


memory = Memory()


class Stamp(bpy.types.Operator):
    """Give each object a uid. Publishing does this too; use it in a file that is only linked into levels"""

    bl_idname = "ksbuild.stamp"
    bl_label = "Stamp Objects"
    bl_options = {"UNDO"}

    def execute(self, _context: bpy.types.Context) -> set[str]:
        stamp()
        return {"FINISHED"}


def _place_of_uid(obj: bpy.types.Object) -> tuple[Any, str]:
    nested = obj.get("ks")
    return (nested, "uid") if hasattr(nested, "keys") and "uid" in nested else (obj, UID)


def uid_of(obj: bpy.types.Object) -> str:
    holder, name = _place_of_uid(obj)
    return str(holder.get(name, ""))


def _set_uid(obj: bpy.types.Object, uid: str) -> None:
    holder, name = _place_of_uid(obj)
    holder[name] = uid
    if name == UID and obj.override_library is None:
        obj.property_overridable_library_set(f'["{UID}"]', True)  # so that two overrides of it can differ
    memory.addresses[uid] = obj.as_pointer()


def _can_keep_a_stamp(obj: bpy.types.Object) -> bool:
    """A linked object has the uid that its own file gave it."""
    if obj.override_library is not None:
        return obj.library is None and UID in obj and obj.is_property_overridable_library(f'["{UID}"]')
    return obj.library is None


def stamp() -> None:
    holders: dict[str, list[bpy.types.Object]] = {}
    for obj in filter(_can_keep_a_stamp, bpy.data.objects):
        holders.setdefault(uid_of(obj), []).append(obj)
    unstamped = holders.pop("", [])
    exported = cache(_last_export)

    originals: copies.Originals = {}
    for uid, objects in holders.items():
        original = objects[0] if len(objects) == 1 else _original(uid, objects, exported)
        memory.addresses[uid] = original.as_pointer()
        originals |= {obj: original for obj in objects if obj != original}
    for obj in originals:
        _set_uid(obj, secrets.token_hex(8))
    copies.point_into_copies(originals)

    # A file that was published and then closed unsaved has lost its stamps, and the ID lock has not.
    lost = {node["name"]: uid for uid, node in exported().items() if uid not in memory.addresses} if unstamped else {}
    for obj in unstamped:
        _set_uid(obj, lost.get(obj.name) or secrets.token_hex(8))
    memory.objects = len(bpy.data.objects)


def _original(uid: str, objects: list[bpy.types.Object], exported: Any) -> bpy.types.Object:
    for obj in objects:
        if obj.as_pointer() == memory.addresses.get(uid):
            return obj

    # They were copied without the add-on. As in ksbuild, the same place outweighs the same name.
    node = exported().get(uid, {})
    x, y, z = node.get("translation", (0, 0, 0))

    def unlikeness(obj: bpy.types.Object) -> tuple[bool, bool, str]:
        # Just after a file is opened, the other matrices have not been worked out.
        local = obj.matrix_parent_inverse @ obj.matrix_basis if obj.parent else obj.matrix_basis
        has_moved = not node or math.dist(local.translation, (x, -z, y)) > 1e-3
        return has_moved, obj.name != node.get("name"), obj.name

    return min(objects, key=unlikeness)


def _last_export() -> dict[str, Any]:
    """Returns the nodes of NAME.glb by their uids, but for those that came from other files."""
    try:
        with binary.export_path().open("rb") as file:
            (length,) = struct.unpack("<12xI4x", file.read(20))
            nodes = json.loads(file.read(length))["nodes"]
        by_uid = {str(node["extras"][UID]): node for node in nodes if UID in node.get("extras", {}) and "name" in node}
    except (OSError, ValueError, LookupError, TypeError, struct.error):
        return {}
    for obj in bpy.data.objects:
        if obj.library is not None:
            by_uid.pop(uid_of(obj), None)
    return by_uid


def is_stamped() -> bool:
    return bool(memory.addresses)


def on_save(*_event: Any) -> None:
    """Keeps a file stamped once it is, and leaves other files alone."""
    if is_stamped() or any(uid_of(obj) for obj in bpy.data.objects if obj.library is None):
        stamp()
    memory.objects = len(bpy.data.objects)


def on_update(*_event: Any) -> None:
    if len(bpy.data.objects) != memory.objects:
        on_save()


def on_load(*_event: Any) -> None:
    memory.addresses.clear()
    on_save()
