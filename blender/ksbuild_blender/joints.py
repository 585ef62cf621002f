"""Translates Blender's rigid body constraints into joints."""

from typing import Any

import bpy

from .bodies import tidy
from .properties import Settings, pointer

# Each of Blender's axes is an axis of glTF, perhaps reversed.
_AXES = {"x": (0, 1), "y": (2, -1), "z": (1, 1)}

_EVERY_AXIS = {(kind, axis) for kind in ("lin", "ang") for axis in _AXES}

# What each type of constraint lets move, unless its limits say otherwise.
_FREE: dict[str, set[tuple[str, str]]] = {
    "FIXED": set(),
    "HINGE": {("ang", "z")},
    "SLIDER": {("lin", "x")},
    "PISTON": {("lin", "x"), ("ang", "x")},
    "GENERIC": _EVERY_AXIS,
    "GENERIC_SPRING": _EVERY_AXIS,
}

_TYPES = {"FIXED": "fixed", "POINT": "ball", "HINGE": "hinge", "SLIDER": "slider"}

_KINDS = {"lin": "linear", "ang": "angular"}

# Per second. It brings a motor to its speed within a step, if its force allows.
_MOTOR_GAIN = 1000


def constraint(obj: bpy.types.Object) -> Settings:
    joint = obj.rigid_body_constraint
    if joint is None or not joint.enabled or joint.object1 is None or joint.object2 is None:
        return {}  # nor does Blender use it
    settings = {
        "ks.joint": _TYPES.get(joint.type),
        "ks.joint.from": pointer(joint.object1),
        "ks.joint.to": pointer(joint.object2),
        "ks.joint.collide": not joint.disable_collisions,
        "ks.joint.limits": _limits(joint) or None,
        "ks.joint.drives": _springs(joint) + _motors(joint) or None,
    }
    return {key: value for key, value in settings.items() if value is not None}


def _limits(joint: Any) -> list[Settings]:
    limits: list[Settings] = []
    if joint.type == "PISTON":
        limits += [{"linearAxes": [1, 2], "max": 0}, {"angularAxes": [1, 2], "max": 0}]
    for kind, axis in sorted(_FREE.get(joint.type, ())):
        name = f"limit_{kind}_{axis}"
        lower, upper = getattr(joint, f"{name}_lower"), getattr(joint, f"{name}_upper")
        if getattr(joint, f"use_{name}") and lower <= upper:  # reversed limits leave an axis free
            index, sign = _AXES[axis]
            if kind == "ang":  # Blender measures the first body's angle from the second
                sign = -sign
            low, high = sorted(tidy(sign * end) + 0 for end in (lower, upper))
            limits.append({f"{_KINDS[kind]}Axes": [index], "min": low, "max": high})
    return limits


def _springs(joint: Any) -> list[Settings]:
    drives = []
    for kind, axis in sorted(_EVERY_AXIS) if joint.type == "GENERIC_SPRING" else ():
        name = axis if kind == "lin" else f"ang_{axis}"
        if getattr(joint, f"use_spring_{name}"):
            stiffness, damping = getattr(joint, f"spring_stiffness_{name}"), getattr(joint, f"spring_damping_{name}")
            drive = {"type": _KINDS[kind], "axis": _AXES[axis][0], "positionTarget": 0}
            drives.append(drive | {"stiffness": tidy(stiffness), "damping": tidy(damping)})
    return drives


def _motors(joint: Any) -> list[Settings]:
    drives = []
    for kind in _KINDS if joint.type == "MOTOR" else ():
        if getattr(joint, f"use_motor_{kind}"):
            speed, force = getattr(joint, f"motor_{kind}_target_velocity"), getattr(joint, f"motor_{kind}_max_impulse")
            drive = {"type": _KINDS[kind], "axis": 0, "mode": "acceleration", "damping": _MOTOR_GAIN}
            # The speed is that of the first body, seen from the second.
            drives.append(drive | {"velocityTarget": tidy(-speed), "maxForce": tidy(force)})
    return drives
