"""Translates Blender's rigid bodies, empties and curves into settings."""

import math
from typing import Any

import bpy

from .properties import Settings

_SHAPES = {
    "BOX": "box",
    "SPHERE": "sphere",
    "CAPSULE": "capsule",
    "CYLINDER": "cylinder",
    "CONE": "cone",
    "CONVEX_HULL": "convex",
    "MESH": "mesh",
}


def tidy(number: float) -> float:
    """Returns one of Blender's 32-bit numbers as it was typed."""
    return float(f"{number:.7g}")


def rigid_body(obj: bpy.types.Object) -> Settings:
    body = obj.rigid_body
    if body is None:
        return {}
    kind = _body_type(body)
    settings: Settings = {}
    if body.collision_shape in _SHAPES:  # a compound has those of its children
        settings["ks.collider"] = _SHAPES[body.collision_shape]
    whole = _compound_above(obj)
    if body.collision_shape == "MESH" and _body_type(whole or body) == "dynamic":
        settings["ks.collider"] = "decompose"  # engines move no triangle meshes
    if whole is not None:
        return settings

    settings |= {"ks.body": kind, "ks.material": material_name(body)}
    if kind == "dynamic":
        settings["ks.mass"] = tidy(body.mass)
        if body.collision_shape == "CYLINDER":  # some engines use a hull, and a wheel of few sides soon stops
            settings["ks.collider.sides"] = 64
        settings["ks.body.linearDamping"] = _damping_rate(body.linear_damping)
        settings["ks.body.angularDamping"] = _damping_rate(body.angular_damping)
    return settings


def _body_type(body: Any) -> str:
    if body.kinematic:
        return "kinematic"
    return "dynamic" if body.type == "ACTIVE" and body.enabled else "static"


def _compound_above(obj: bpy.types.Object) -> Any:
    above = obj.parent.rigid_body if obj.parent else None
    return above if above and above.collision_shape == "COMPOUND" else None


def _damping_rate(share: float) -> float:
    """Blender has the share of its speed that a body loses in a second."""
    return tidy(abs(math.log(max(1 - share, 1e-6))))


def material_name(body: Any) -> str:
    return f"friction {body.friction:.4g}, bounce {body.restitution:.4g}"


def material(body: Any) -> Settings:
    """Returns a rigid body's physics material. Blender multiplies those of two that touch."""
    friction = float(f"{body.friction:.4g}")
    return {
        "staticFriction": friction,
        "dynamicFriction": friction,
        "restitution": min(float(f"{body.restitution:.4g}"), 1),
        "frictionCombine": "multiply",
        "restitutionCombine": "multiply",
    }


def empty(obj: bpy.types.Object, has_children: bool) -> Settings:
    """Returns how an empty is drawn. A group's collider is fitted to the meshes in it instead."""
    shape = {"CUBE": "box", "SPHERE": "sphere"}.get(obj.empty_display_type)
    if obj.type != "EMPTY" or shape is None or has_children or obj.instance_type != "NONE":
        return {}
    return {"ks.empty": shape, "ks.empty.radius": tidy(obj.empty_display_size)}


def is_line(obj: bpy.types.Object) -> bool:
    """Reports whether an object is a curve without a surface."""
    if obj.type != "CURVE" or obj.modifiers:
        return False
    shape = obj.data
    is_thick = shape.extrude > 0 or (shape.bevel_object if shape.bevel_mode == "OBJECT" else shape.bevel_depth > 0)
    is_filled = shape.dimensions == "2D" and shape.fill_mode != "NONE" and any(s.use_cyclic_u for s in shape.splines)
    return not is_thick and not is_filled


def curve(obj: bpy.types.Object) -> Settings:
    if not is_line(obj) or len(obj.data.splines) != 1:
        return {}
    spline = obj.data.splines[0]
    return {"ks.curve": True} if len(spline.points) + len(spline.bezier_points) > 1 else {}
