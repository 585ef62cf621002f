"""Reads and writes settings, which are the custom properties that start with "ks."."""

import contextlib
import json
from typing import Any

import bpy

Settings = dict[str, Any]

LONGEST_NAME = 63  # bytes, of a custom property


def is_ours(name: str) -> bool:
    return name.partition(".")[0].strip().lower() == "ks"


def names(owner: bpy.types.ID) -> list[str]:
    return list(filter(is_ours, owner.keys()))


def read(owner: bpy.types.ID) -> Settings:
    """Returns the settings of an object, a collection or a material as JSON values."""
    return {name: _as_json(owner[name]) for name in names(owner)}


def pointer(target: bpy.types.ID | None) -> dict[str, str] | None:
    """Returns a reference as the glTF exporter writes one."""
    return None if target is None else {"name": target.name, "type": type(target).__name__}


def is_pointer(value: Any) -> bool:
    return isinstance(value, dict) and value.keys() == {"name", "type"} and value["type"] == "Object"


def _as_json(value: Any) -> Any:
    if isinstance(value, bpy.types.ID):
        return pointer(value)
    if hasattr(value, "to_list"):
        return value.to_list()
    if hasattr(value, "items"):
        return {name: _as_json(member) for name, member in value.items()}
    if isinstance(value, list):
        return [_as_json(item) for item in value]
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        with contextlib.suppress(ValueError):  # ksbuild says what is wrong with it
            return json.loads(value)
    return value


def _as_property(value: Any) -> Any:
    """Turns references into pointers, which follow a rename, and point into a copy of their group."""
    if is_pointer(value):
        return bpy.data.objects.get(value["name"], value)
    if isinstance(value, dict):
        return {name: _as_property(member) for name, member in value.items()}
    if isinstance(value, list):
        return [_as_property(item) for item in value]
    return value


def store(owner: bpy.types.ID, name: str, value: Any) -> None:
    """Replaces one custom property."""
    owner.pop(name, None)  # or it would keep the limits and the type of the old one
    try:
        owner[name] = _as_property(value)
    except (TypeError, OverflowError, KeyError):  # a mixed list, a large number or a long name inside it
        owner[name] = json.dumps(value)


def write(owner: bpy.types.ID, key: str, value: Any, short: str = "") -> list[str]:
    """Sets a key, and returns the steps to it. short is what it leaves out of its full path, as "body" does "type"."""
    name = "ks." + key
    if short and isinstance(_as_json(owner.get(name)), dict):
        name += "." + short
    if len(name.encode()) <= LONGEST_NAME:
        store(owner, name, value)
        return [name]
    inner = name.removeprefix("ks.")
    store(owner, "ks", {**read(owner).get("ks", {}), inner: value})
    return ["ks", inner]


def remove(owner: bpy.types.ID, steps: list[str]) -> None:
    """Removes the value that some steps lead to from the custom properties, if it is still there."""
    name, *inner = steps
    if name not in owner:
        return
    if not inner:
        del owner[name]
        return
    whole = part = _as_json(owner[name])
    with contextlib.suppress(LookupError, TypeError):
        for step in inner[:-1]:
            part = part[_index(part, step)]
        del part[_index(part, inner[-1])]
        store(owner, name, whole)


def _index(container: Any, step: str) -> Any:
    return int(step) if isinstance(container, list) else step


def node_path(obj: bpy.types.Object) -> str:
    """Returns what ksbuild calls an object that is in no instance."""
    name: str = obj.name.replace("\\", "\\\\").replace("/", "\\/")
    return name if obj.parent is None else f"{node_path(obj.parent)}/{name}"
