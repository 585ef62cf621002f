"""Draws a form."""

import json
import textwrap
from typing import Any

import bpy

from . import controls, edits
from .controls import Part
from .forms import Form, is_editable

_SEARCHES = {"object": "objects", "clip": "actions"}

# Sections without a value of their own start folded, but for these.
_OPEN_AT_FIRST = ("", "body")

_is_open: dict[str, bool] = {}  # by section, once the user has chosen


class Fold(bpy.types.Operator):
    """Show or hide these settings"""

    bl_idname = "ksbuild.fold"
    bl_label = "Fold"
    bl_options = {"INTERNAL"}

    section: bpy.props.StringProperty()  # type: ignore[valid-type]
    opens: bpy.props.BoolProperty()  # type: ignore[valid-type]

    def execute(self, _context: bpy.types.Context) -> set[str]:
        _is_open[self.section] = self.opens
        return {"FINISHED"}


def paragraph(layout: bpy.types.UILayout, text: str, icon: str = "NONE") -> None:
    """Blender's labels have one line."""
    pixels_per_letter = 7 * bpy.context.preferences.system.ui_scale
    width = max(20, int(bpy.context.region.width / pixels_per_letter) - 12)
    column = layout.column(align=True)
    column.scale_y = 0.8
    for i, line in enumerate(textwrap.wrap(text, width, max_lines=6)):
        column.label(text=line, icon=icon if i == 0 or icon == "NONE" else "BLANK1", translate=False)


def draw_form(layout: bpy.types.UILayout, form: Form, subjects: list[bpy.types.ID]) -> None:
    is_ready = form.watch(subjects)
    if form.error:
        paragraph(layout, form.error, "ERROR")
        return
    for problem in (form.answer.get("problems") or ())[:5]:
        paragraph(layout, problem, "ERROR")
    if not is_ready:
        layout.label(text="...")
        return

    active = subjects[0]
    if form.kind == "objects":
        others = f"; editing {len(subjects)} objects" if len(subjects) > 1 else ""
        layout.label(text=form.answer["role"] + others, translate=False)
    if not is_editable(active):
        layout.label(text="It is linked. Edit it in its own file", icon="LINKED")
    for section in form.answer["sections"] or ():
        _section(layout.box(), form, active, section)
    if form.answer["additions"] and is_editable(active):
        layout.context_pointer_set("ksbuild_subject", active)
        layout.menu(edits.AddMenu.bl_idname, icon="ADD")


def _section(box: bpy.types.UILayout, form: Form, active: bpy.types.ID, section: dict[str, Any]) -> None:
    fields = [field for field in section["fields"] if form.kind == "objects" or not field.get("unique")]
    keys = [field["key"] for field in fields if not field.get("readOnly")]
    is_set = any(entry["source"] != "default" for key in keys for entry in form.entries(key)[:1])
    is_open = _is_open.get(section["key"], is_set or section["key"] in _OPEN_AT_FIRST)

    header = box.row(align=True)
    title = header.row()
    title.alignment = "LEFT"
    arrow = "DOWNARROW_HLT" if is_open else "RIGHTARROW"
    fold = title.operator(Fold.bl_idname, text=section["label"], icon=arrow, emboss=False, translate=False)
    fold.section, fold.opens = section["key"], not is_open
    header.label()
    _reset_button(header, form, keys, "X")
    if is_open:
        column = box.column()
        column.enabled = is_editable(active)
        for field in fields:
            _setting(column, active, Part(form, field["key"], (), field))


def _reset_button(row: bpy.types.UILayout, form: Form, keys: list[str], icon: str) -> None:
    if any("written" in entry for key in keys for entry in form.entries(key)):
        button = row.operator(edits.Reset.bl_idname, text="", icon=icon, emboss=False)
        button.kind, button.settings = form.kind, json.dumps(keys)
    else:
        row.label(icon="BLANK1")


def _setting(column: bpy.types.UILayout, active: bpy.types.ID, part: Part) -> None:
    entry, *others = part.form.entries(part.key)
    label, value, end = _row(column)
    label.active = "written" in entry
    label.label(text=part.field["label"], translate=False)
    value.enabled = not entry.get("overridden") and not part.field.get("readOnly")
    _value(value, active, part)
    _reset_button(end, part.form, [] if part.field.get("readOnly") else [part.key], "LOOP_BACK")

    notes = []
    if entry.get("overridden") or ("written" not in entry and entry["source"] != "default"):
        notes.append(f"from {entry['source']}")
    if not part.field.get("unique") and any(other["value"] != entry["value"] for other in others):
        notes.append("others differ")
    if notes:
        note = value.row()
        note.active, note.scale_y = False, 0.7
        note.label(text="; ".join(notes), translate=False)
    if part.control["kind"] == "list":
        items = column.column()
        items.enabled = value.enabled
        _items(items, active, part)


def _row(column: bpy.types.UILayout) -> tuple[Any, Any, Any]:
    """Returns the places for a label, a value and a small button."""
    split = column.split(factor=0.38)
    label = split.row()
    label.alignment = "RIGHT"
    rest = split.row(align=True)
    return label, rest.column(align=True), rest.row(align=True)


def _value(layout: bpy.types.UILayout, active: bpy.types.ID, part: Part) -> None:
    """Draws the control of a value. That of a list only adds an item."""
    kind, value, name = part.control["kind"], part.value(active), part.property_name()
    if kind == "list":
        steps, blank = (*part.steps, len(value or ())), part.control["item"]["blank"]
        change = (part.steps, [blank]) if value is None else (steps, blank)
        _change_button(layout, part, change, part.field["help"], text="Add Item", icon="ADD")
    elif kind == "flags":
        for flag in part.parts(active):
            if flag_name := flag.property_name():
                layout.prop(active, flag_name, text=flag.field["label"], translate=False)
    elif value is None and kind not in ("text", "json", *_SEARCHES):
        _change_button(layout, part, (part.steps, part.control["blank"]), part.field["help"], text="Not set")
    elif name is None:
        layout.label()
    elif kind in _SEARCHES:
        layout.prop_search(active, name, bpy.data, _SEARCHES[kind], text="", results_are_suggestions=True)
    elif kind == "bools":
        row = layout.row(align=True)
        for i in range(len(value)):
            row.prop(active, name, index=i, text="XYZW"[i], toggle=True)
    else:
        layout.prop(active, name, text="", translate=False)


def _items(column: bpy.types.UILayout, active: bpy.types.ID, whole: Part) -> None:
    """Draws the items of a list, or the members of a struct."""
    for part in whole.parts(active):
        kind = part.control["kind"]
        target = column.box().column() if kind == "struct" else column
        label, value, end = _row(target)
        label.label(text=part.field["label"], translate=False)
        value.enabled = not part.field.get("readOnly")
        if kind != "struct" or part.value(active) is None:
            _value(value, active, part)
        else:
            value.label()
        if part.value(active) is not None:
            icon = "X" if whole.control["kind"] == "list" else "LOOP_BACK"
            _change_button(end, part, (part.steps, None), "Remove this", text="", icon=icon, emboss=False)
        else:
            end.label(icon="BLANK1")
        if kind in ("list", "struct"):
            _items(target, active, part)


def _change_button(layout: bpy.types.UILayout, part: Part, change: tuple[Any, Any], tip: str, **look: Any) -> None:
    button = layout.operator(edits.ChangePart.bl_idname, **look)
    button.kind, button.tip = part.form.kind, tip.removesuffix(".")
    button.change = json.dumps([part.key, *change])


def refresh(form: Form, wait: bool = False) -> bool:
    """Brings a form and its properties up to date, and reports whether it must be drawn again."""
    has_changed = form.refresh(wait)
    if has_changed:
        controls.prepare(form)
    return has_changed
