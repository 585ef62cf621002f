"""Keeps ksbuild's answers about what the panels show, and makes edits in step with them.

The keys of an answer are those of the Go package internal/tool/form.
"""

import copy
import os
from concurrent.futures import Future
from pathlib import Path
from typing import Any

import bpy

from . import binary, properties, question

# Undo frees Blender's data, so it is remembered by its name and its library.
Name = tuple[str, str | None]

# A way into a value, through the names of members and the indexes of items.
Steps = tuple[str | int, ...]


def _name(data: bpy.types.ID) -> Name:
    return data.name, data.library.filepath if data.library else None


def is_editable(data: bpy.types.ID) -> bool:
    """Blender would not keep a new custom property on linked data, or on an override of it."""
    return data.library is None and data.override_library is None


class Form:
    """The settings of the selected objects, of the active collection or of the active material."""

    def __init__(self, kind: str) -> None:
        self.kind = kind  # the member of bpy.data
        self.clear()

    def clear(self) -> None:
        self.answer: dict[str, Any] = {}
        self.error = ""
        self.is_outdated = True
        self._values: dict[Name, dict[str, Any]] = {}
        self._wanted: list[Name] = []
        self._is_watched = False
        self._asked: Any = None
        self._running: tuple[list[Name], Future[Any]] | None = None

    def watch(self, subjects: list[bpy.types.ID]) -> bool:
        """Notes what a panel is to show, the active one first. Reports whether the answer is about that one."""
        names = [_name(subject) for subject in subjects]
        self.is_outdated = self.is_outdated or names != self._wanted
        self._wanted, self._is_watched = names, True
        return list(self._values)[:1] == names[:1]

    def refresh(self, wait: bool = False) -> bool:
        """Asks again if a panel needs that. Reports whether an answer has come."""
        if self._running is None and self._is_watched:
            self._is_watched = False
            try:
                self._ask()
            except binary.KsbuildError as error:
                is_news, self.error = self.error != str(error), str(error)
                return is_news
        if self._running is None or not (wait or self._running[1].done()):
            return False
        (names, running), self._running = self._running, None
        try:
            answer, self.error = running.result(), ""
        except binary.KsbuildError as error:
            self.error = str(error)
            return True
        if self._asked is not None:  # else there has been an edit since, which the answer would undo on the screen
            self.answer, self._values = answer, dict(zip(names, answer["values"] or (), strict=False))
        return True

    def _ask(self) -> None:
        program = binary.program()
        files = [_modified(program.scene.parent / name) for name in self.answer.get("inputs", ())]
        if not self.is_outdated and self._asked and self._asked[1:] == (program, files):
            return
        subjects = [getattr(bpy.data, self.kind).get(name) for name in self._wanted]
        if None in subjects:
            return
        asked, self.is_outdated = (question.about(subjects), program, files), False
        if asked != self._asked:
            self._asked = asked
            self._running = self._wanted, binary.threads.submit(program.ask, "blender", "form", given=asked[0])

    def subjects(self) -> list[bpy.types.ID]:
        """Returns what the answer is about."""
        return list(filter(None, map(getattr(bpy.data, self.kind).get, self._values)))

    def fields(self) -> list[dict[str, Any]]:
        return [field for section in self.answer.get("sections") or () for field in section["fields"]]

    def entries(self, key: str) -> list[dict[str, Any]]:
        """Returns a key's value and source for each subject that it applies to."""
        return [values[key] for values in self._values.values() if key in values]

    def value(self, subject: bpy.types.ID, key: str, steps: Steps = ()) -> Any:
        value = self._values.get(_name(subject), {}).get(key, {}).get("value")
        try:
            for step in steps:
                value = value[step]
        except (LookupError, TypeError):
            return None
        return value

    def change(self, active: bpy.types.ID, key: str, steps: Steps, new: Any) -> None:
        """Sets a part of a value, or removes it for None. Each subject that has the key gets all of the value."""
        field = next((field for field in self.fields() if field["key"] == key), None)
        if field is None or _name(active) not in self._values:
            return
        whole = _with_part(self.value(active, key), steps, new)
        subjects = self.subjects()
        for subject in subjects if active == subjects[0] and not field.get("unique") else [active]:
            entry = self._values[_name(subject)].get(key)
            if entry is not None and is_editable(subject):
                if "written" in entry:
                    properties.remove(subject, entry["written"])
                entry["written"] = properties.write(subject, key, whole, field.get("short", ""))
                entry["value"] = whole
                self._touch(subject)

    def add(self, key: str, value: Any) -> None:
        for subject in filter(is_editable, self.subjects()):
            if key not in self._values[_name(subject)]:
                properties.write(subject, key, value)
                self._touch(subject)

    def reset(self, keys: list[str]) -> None:
        for subject in filter(is_editable, self.subjects()):
            values = self._values[_name(subject)]
            for key in keys:
                if "written" in values.get(key, {}):
                    properties.remove(subject, values[key].pop("written"))
                    self._touch(subject)

    def _touch(self, subject: bpy.types.ID) -> None:
        subject.update_tag()
        self._asked, self._is_watched = None, True
        on_change()


def _with_part(whole: Any, steps: Steps, new: Any) -> Any:
    if not steps:
        return new
    whole = container = copy.deepcopy(whole)
    for step in steps[:-1]:
        container = container[step]
    if new is None:
        del container[steps[-1]]
    elif isinstance(container, list) and steps[-1] == len(container):
        container.append(new)
    else:
        container[steps[-1]] = new
    return whole


def _modified(path: Path) -> float | None:
    try:
        return os.path.getmtime(path)
    except OSError:
        return None


by_kind = {kind: Form(kind) for kind in ("objects", "collections", "materials")}


def on_change(*_event: Any) -> None:
    for form in by_kind.values():
        form.is_outdated = True


def on_load(*_event: Any) -> None:
    for form in by_kind.values():
        form.clear()
