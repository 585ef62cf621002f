"""Leads from a problem to its object."""

import re
from pathlib import Path
from typing import Any

import bpy

from . import publish


def object_at(path: str, objects: Any) -> bpy.types.Object | None:
    """Returns the last of a node's path that is among some objects. For a part of an instance, that is the instance."""
    found = None
    for name in _names_in_this_file(path):
        obj = objects.get(name)
        if obj is not None and obj.parent == found:
            found = obj
        elif found is None:
            return None  # it is in a file that this one includes
    return found


def _names_in_this_file(path: str) -> list[str]:
    """In a level's report, the paths of an included file start with that file's name."""
    names = [re.sub(r"\\(.)", r"\1", name) for name in re.findall(r"(?:\\.|[^\\/])+", path)]
    if not any(problem["code"] == "part-of-level" for problem in _problems()):
        return names
    return names[1:] if names[:1] == [Path(bpy.data.filepath).stem] else []


class Select(bpy.types.Operator):
    bl_idname = "ksbuild.select_problem"
    bl_label = "Select"
    bl_options = {"INTERNAL", "UNDO"}

    index: bpy.props.IntProperty()  # type: ignore[valid-type]

    @classmethod
    def description(cls, _context: bpy.types.Context, given: Any) -> str:
        problem = _problem(given.index)
        return f"{publish.describe(problem)}\n\nFix: {problem.get('hint', '')} [{problem['code']}]" if problem else ""

    def execute(self, context: bpy.types.Context) -> set[str]:
        obj = object_at(_problem(self.index).get("entity", ""), context.view_layer.objects)
        if obj is None:
            self.report({"INFO"}, "That is about no object of this view layer")
            return {"CANCELLED"}
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        for other in context.selected_objects:
            other.select_set(False)
        obj.hide_set(False)
        obj.select_set(True)
        context.view_layer.objects.active = obj
        if context.area is not None and context.area.type == "VIEW_3D":
            view = next(region for region in context.area.regions if region.type == "WINDOW")
            with context.temp_override(region=view):
                bpy.ops.view3d.view_selected()
        return {"FINISHED"}


def _problems() -> list[dict[str, Any]]:
    return publish.state.report.diagnostics if publish.state.report else []


def _problem(index: int) -> dict[str, Any]:
    problems = _problems()
    return problems[index] if index < len(problems) else {}
