"""Describes some objects, a collection or a material, for `ksbuild blender form`."""

import json
from typing import Any

import bpy

from . import bodies, extras, properties

_SURFACES = ("MESH", "CURVE", "SURFACE", "FONT", "META")


def about(subjects: list[bpy.types.ID]) -> bytes:
    first, survey = subjects[0], extras.Survey()
    question: dict[str, Any] = {"sceneExtras": extras.of_scene()}
    if isinstance(first, bpy.types.Material):
        question["material"] = {"name": first.name, "extras": properties.read(first)}
    elif isinstance(first, bpy.types.Collection):
        member = {"name": " ", "hasMesh": True, "extras": survey.of_collection(first)}
        question |= {"objects": [member], "subjects": [0]}
    else:
        question |= _objects(subjects, survey)
    return json.dumps(question).encode()


def _objects(subjects: list[bpy.types.Object], survey: extras.Survey) -> dict[str, Any]:
    skinned, prefab_parts = set(), []
    for obj in bpy.data.objects:
        if any(modifier.type == "ARMATURE" for modifier in obj.modifiers):
            skinned.update(_lineage(obj))
        if any("defineprefab" in name.lower() for name in properties.names(obj)):  # an instance inherits from these
            prefab_parts += [obj, *obj.children_recursive]

    indexes: dict[bpy.types.Object, int] = {}
    for obj in subjects + prefab_parts:
        for member in reversed(_lineage(obj)):
            indexes.setdefault(member, len(indexes))
    objects = [
        {
            "name": obj.name,
            "parent": indexes.get(obj.parent),
            "extras": survey.of_object(obj),
            "hasMesh": obj.type in _SURFACES and not bodies.is_line(obj),
            "hasSkin": obj in skinned,
        }
        for obj in indexes
    ]
    return {"objects": objects, "subjects": [indexes[obj] for obj in subjects]}


def _lineage(obj: bpy.types.Object | None) -> list[bpy.types.Object]:
    lineage = []
    while obj is not None:
        lineage.append(obj)
        obj = obj.parent
    return lineage
