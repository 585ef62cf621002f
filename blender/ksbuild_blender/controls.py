"""Makes a Blender property for each control of a form.

They store nothing: they read from the form, and write custom properties. They are members of the data itself, and
not of the window, since only then does Blender record an undo step for an edit.
"""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import bpy
from mathutils import Euler, Quaternion

from .bodies import tidy
from .forms import Form, Steps

_OWNERS = {"objects": "Object", "collections": "Collection", "materials": "Material"}

_LARGEST_INT = 2**31 - 1

# Properties stay until the add-on is disabled, since a button on the screen may still point at one.
_names: dict[tuple[str, str], str] = {}  # by the kind of form, and all that decides the property


@dataclass
class Part:
    """A value of a form, or a part of one."""

    form: Form
    key: str
    steps: Steps
    field: dict[str, Any]  # of the setting, or of the member of a struct

    @property
    def control(self) -> dict[str, Any]:
        control: dict[str, Any] = self.field["control"]
        return control

    def value(self, subject: bpy.types.ID) -> Any:
        return self.form.value(subject, self.key, self.steps)

    def parts(self, subject: bpy.types.ID) -> Iterator["Part"]:
        """Yields the members of a struct, the items of a list, or the checkboxes of flags."""
        control, value = self.control, self.value(subject)
        if control["kind"] == "struct" and value is not None:
            for member in control.get("fields", ()):
                yield Part(self.form, self.key, (*self.steps, member["key"]), member)
        elif control["kind"] == "list":
            for i in range(len(value or ())):
                item = {"label": str(i + 1), "help": self.field["help"], "control": control["item"]}
                yield Part(self.form, self.key, (*self.steps, i), item)
        elif control["kind"] == "flags":
            for choice in control.get("choices", ()):
                flag = {"kind": "flag", "name": choice["value"], "blank": []}
                yield Part(self.form, self.key, self.steps, self.field | {"label": choice["label"], "control": flag})

    def _identity(self) -> tuple[str, str]:
        return self.form.kind, json.dumps([self.key, self.steps, self.field])

    def property_name(self) -> str | None:
        """Returns None until prepare has made the property."""
        return _names.get(self._identity())

    def prepare(self, subject: bpy.types.ID) -> None:
        """Makes the properties for this and its parts. Blender forbids that while it draws."""
        for part in self.parts(subject):
            part.prepare(subject)
        if self.control["kind"] in _MAKERS and self.property_name() is None:
            name = _names[self._identity()] = f"ksbuild_{len(_names)}"
            setattr(getattr(bpy.types, _OWNERS[self.form.kind]), name, _MAKERS[self.control["kind"]](self))

    def accessors(self, show: Callable[[Any], Any], take: Callable[[Any, Any], Any]) -> dict[str, Any]:
        """Returns what every property is made with. take gets the new value as it is shown, and the old one."""

        def current(subject: bpy.types.ID) -> Any:
            value = self.value(subject)
            return self.control["blank"] if value is None else value

        def put(subject: bpy.types.ID, shown: Any) -> None:
            self.form.change(subject, self.key, self.steps, take(shown, current(subject)))

        unit = self.control.get("unit")
        return {
            "name": self.field["label"],
            "description": self.field["help"].removesuffix(".") + (f" ({unit})" if unit else ""),
            "options": {"SKIP_SAVE"},
            "get": lambda subject: show(current(subject)),
            "set": put,
        }

    def limits(self) -> dict[str, Any]:
        return {end: self.control[end] for end in ("min", "max") if end in self.control}

    def in_blender_axes(self, value: list[Any]) -> list[Any]:
        return [value[axis] * sign + 0 for axis, sign in zip(self.control["axes"], self.control["signs"], strict=True)]

    def in_gltf_axes(self, shown: Any) -> list[float]:
        value = [0.0] * len(shown)
        for component, axis, sign in zip(shown, self.control["axes"], self.control["signs"], strict=True):
            value[axis] = tidy(component * sign) + 0
        return value


def _bool(part: Part) -> Any:
    return bpy.props.BoolProperty(**part.accessors(bool, lambda shown, _: shown))


def _flag(part: Part) -> Any:
    name = part.control["name"]

    def take(is_on: bool, names: list[str]) -> list[str]:
        return [other for other in names if other != name] + [name] * is_on

    return bpy.props.BoolProperty(**part.accessors(lambda names: name in names, take))


def _int(part: Part) -> Any:
    def fit(number: Any) -> int:
        return int(max(-_LARGEST_INT - 1, min(float(number), _LARGEST_INT)))

    limits = {end: fit(number) for end, number in part.limits().items()}
    return bpy.props.IntProperty(**limits, **part.accessors(fit, lambda shown, _: shown))


def _float(part: Part) -> Any:
    return bpy.props.FloatProperty(precision=3, **part.limits(), **part.accessors(float, lambda shown, _: tidy(shown)))


def _text(part: Part) -> Any:
    return bpy.props.StringProperty(**part.accessors(str, lambda shown, _: shown))


def _json(part: Part) -> Any:
    def take(shown: str, _: Any) -> Any:
        try:
            return json.loads(shown)
        except ValueError:
            return shown

    return bpy.props.StringProperty(**part.accessors(lambda value: "" if value is None else json.dumps(value), take))


def _object(part: Part) -> Any:
    def show(reference: Any) -> str:
        return str(reference["name"] if isinstance(reference, dict) else reference)

    def take(name: str, _: Any) -> Any:
        return {"name": name, "type": "Object"} if name in bpy.data.objects else name

    return bpy.props.StringProperty(**part.accessors(show, take))


def _choice(part: Part) -> Any:
    values = [choice["value"] for choice in part.control["choices"]]
    items = [(f"_{choice['value']}", choice["label"], "", i) for i, choice in enumerate(part.control["choices"])]
    accessors = part.accessors(lambda value: values.index(value) if value in values else 0, lambda i, _: values[i])
    return bpy.props.EnumProperty(items=items, **accessors)


def _vector(part: Part) -> Any:
    accessors = part.accessors(part.in_blender_axes, lambda shown, _: part.in_gltf_axes(shown))
    return bpy.props.FloatVectorProperty(size=len(part.control["axes"]), subtype="XYZ", **part.limits(), **accessors)


def _color(part: Part) -> Any:
    accessors = part.accessors(part.in_blender_axes, lambda shown, _: part.in_gltf_axes(shown))
    return bpy.props.FloatVectorProperty(size=4, subtype="COLOR_GAMMA", min=0, soft_max=1, **accessors)


def _bools(part: Part) -> Any:
    accessors = part.accessors(
        lambda value: list(map(bool, part.in_blender_axes(value))),
        lambda shown, _: list(map(bool, part.in_gltf_axes(shown))),
    )
    return bpy.props.BoolVectorProperty(size=len(part.control["axes"]), subtype="XYZ", **accessors)


def _rotation(part: Part) -> Any:
    accessors = part.accessors(
        lambda value: Quaternion(part.in_blender_axes(value)).to_euler()[:],
        lambda angles, _: part.in_gltf_axes(Euler(angles).to_quaternion()),
    )
    return bpy.props.FloatVectorProperty(size=3, subtype="EULER", **accessors)


_MAKERS: dict[str, Callable[[Part], Any]] = {
    "bool": _bool,
    "flag": _flag,
    "int": _int,
    "float": _float,
    "text": _text,
    "clip": _text,
    "json": _json,
    "object": _object,
    "choice": _choice,
    "vector": _vector,
    "color": _color,
    "bools": _bools,
    "rotation": _rotation,
}


def settings(form: Form) -> dict[str, Part]:
    return {field["key"]: Part(form, field["key"], (), field) for field in form.fields()}


def prepare(form: Form) -> None:
    for subject in form.subjects()[:1]:
        for part in settings(form).values():
            part.prepare(subject)


def unregister() -> None:
    for (kind, _), name in _names.items():
        delattr(getattr(bpy.types, _OWNERS[kind]), name)
    _names.clear()
