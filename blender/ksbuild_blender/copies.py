"""Makes the references inside a duplicated group point into the copy.

Blender's Duplicate does that for pointers. This is for references that were typed, and for groups that a script copied.
"""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

import bpy

from . import binary, properties, question

Originals = dict[bpy.types.Object, bpy.types.Object]  # by copy


def point_into_copies(originals: Originals) -> None:
    groups: dict[bpy.types.Object, list[bpy.types.Object]] = {}
    for copy in originals:
        root = copy
        while root.parent in originals:
            root = root.parent
        groups.setdefault(root, []).append(copy)
    for group in groups.values():
        by_name = {originals[copy].name: copy for copy in group}
        by_path = {properties.node_path(originals[copy]): copy for copy in group}
        for copy in group if len(group) > 1 else ():
            _redirect(copy, by_name | by_path)


def _redirect(obj: bpy.types.Object, copies: dict[str, bpy.types.Object]) -> None:
    settings = properties.read(obj)
    mentions_one = any(text in copies for text in _texts(settings))
    typed = _typed_references(obj) if mentions_one else {}
    for name, value in settings.items():

        def to_copy(part: Any, name: str = name) -> Any:
            if properties.is_pointer(part):
                return properties.pointer(copies.get(part["name"])) or part
            is_reference = isinstance(part, str) and part in typed.get(name, ())
            return properties.pointer(copies[part]) if is_reference and part in copies else part

        if (changed := _mapped(value, to_copy)) != value:
            properties.store(obj, name, changed)


def _typed_references(obj: bpy.types.Object) -> dict[str, list[str]]:
    """Returns the texts that name nodes, by custom property. Only ksbuild knows which those are."""
    found: dict[str, list[str]] = {}
    with contextlib.suppress(binary.KsbuildError):  # the panel tells of that
        answer = binary.program().ask("blender", "form", given=question.about([obj]))
        for values in answer["values"] or ():
            for value in values.values():
                if "written" in value:
                    found.setdefault(value["written"][0], []).extend(value.get("references", ()))
    return found


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list) and not properties.is_pointer(value):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _texts(part)


def _mapped(value: Any, change: Callable[[Any], Any]) -> Any:
    if isinstance(value, list):
        return [_mapped(item, change) for item in value]
    if isinstance(value, dict) and not properties.is_pointer(value):
        return {name: _mapped(member, change) for name, member in value.items()}
    return change(value)
