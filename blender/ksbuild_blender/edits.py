"""The buttons of a form."""

import json
from typing import Any

import bpy

from . import forms

_OPTIONS = {"INTERNAL", "UNDO"}


class Reset(bpy.types.Operator):
    """Remove the own value, and use the inherited one"""

    bl_idname = "ksbuild.reset"
    bl_label = "Reset"
    bl_options = _OPTIONS

    kind: bpy.props.StringProperty()  # type: ignore[valid-type]
    settings: bpy.props.StringProperty(description="Their keys, as JSON")  # type: ignore[valid-type]

    def execute(self, _context: bpy.types.Context) -> set[str]:
        forms.by_kind[self.kind].reset(json.loads(self.settings))
        return {"FINISHED"}


class ChangePart(bpy.types.Operator):
    bl_idname = "ksbuild.change_part"
    bl_label = "Change Setting"
    bl_options = _OPTIONS

    kind: bpy.props.StringProperty()  # type: ignore[valid-type]
    change: bpy.props.StringProperty(description="The key, the steps and the value, as JSON")  # type: ignore[valid-type]
    tip: bpy.props.StringProperty()  # type: ignore[valid-type]

    @classmethod
    def description(cls, _context: bpy.types.Context, given: Any) -> str:
        return str(given.tip)

    def execute(self, _context: bpy.types.Context) -> set[str]:
        form = forms.by_kind[self.kind]
        key, steps, value = json.loads(self.change)
        for active in form.subjects()[:1]:
            form.change(active, key, tuple(steps), value)
        return {"FINISHED"}


def _addition(kind: str, key: str) -> dict[str, Any]:
    return next((a for a in forms.by_kind[kind].answer.get("additions") or () if a["key"] == key), {})


class Add(bpy.types.Operator):
    bl_idname = "ksbuild.add"
    bl_label = "Add"
    bl_options = _OPTIONS

    kind: bpy.props.StringProperty(options={"HIDDEN"})  # type: ignore[valid-type]
    key: bpy.props.StringProperty(options={"HIDDEN"})  # type: ignore[valid-type]
    name: bpy.props.StringProperty(name="Name", options={"SKIP_SAVE"})  # type: ignore[valid-type]

    @classmethod
    def description(cls, _context: bpy.types.Context, given: Any) -> str:
        return str(_addition(given.kind, given.key).get("help", "")).removesuffix(".")

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> Any:
        if _addition(self.kind, self.key).get("named"):
            return context.window_manager.invoke_props_dialog(self)
        return self.execute(context)

    def execute(self, _context: bpy.types.Context) -> set[str]:
        addition, name = _addition(self.kind, self.key), self.name.strip()
        if not addition or (addition.get("named") and (not name or "." in name)):
            self.report({"ERROR"}, "Give it a name, without a dot")
            return {"CANCELLED"}
        key = f"{self.key}.{name}" if addition.get("named") else self.key
        forms.by_kind[self.kind].add(key, addition["value"])
        return {"FINISHED"}


class AddMenu(bpy.types.Menu):
    bl_idname = "KSBUILD_MT_add"
    bl_label = "Add"

    def draw(self, context: bpy.types.Context) -> None:
        kind = "collections" if isinstance(context.ksbuild_subject, bpy.types.Collection) else "objects"
        self.layout.operator_context = "INVOKE_DEFAULT"
        for addition in forms.by_kind[kind].answer.get("additions") or ():
            button = self.layout.operator(Add.bl_idname, text=addition["label"], translate=False)
            button.kind, button.key = kind, addition["key"]
