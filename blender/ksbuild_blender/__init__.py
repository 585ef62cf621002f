"""Authors, shows and publishes ksbuild levels. Keys, checks and geometry all come from the ksbuild program."""

import bpy

from . import binary, controls, edits, exporter, forms, identity, overlay, panels, problems, publish

bl_info = {
    "name": "ksbuild",
    "description": "Physics, scripts and IDs for a game server",
    "version": (1, 0, 0),
    "blender": (3, 4, 0),
    "location": "3D View > Sidebar > ksbuild, and the Object, Collection and Material properties",
    "category": "Import-Export",
}

_CLASSES = (
    binary.Preferences,
    edits.Add,
    edits.AddMenu,
    edits.Reset,
    edits.ChangePart,
    identity.Stamp,
    publish.Publish,
    problems.Select,
    *panels.CLASSES,
)

_HANDLERS = (
    ("load_post", identity.on_load),
    ("load_post", forms.on_load),
    ("load_post", publish.on_load),
    ("depsgraph_update_post", identity.on_update),
    ("depsgraph_update_post", forms.on_change),
    ("undo_post", forms.on_change),
    ("redo_post", forms.on_change),
    ("save_pre", identity.on_save),
    ("save_post", publish.on_save),
)


def register() -> None:
    for cls in _CLASSES:
        bpy.utils.register_class(cls)
    for event, handler in _HANDLERS:
        getattr(bpy.app.handlers, event).append(bpy.app.handlers.persistent(handler))
    overlay.register()
    bpy.app.timers.register(panels.follow, persistent=True)


def unregister() -> None:
    if bpy.app.timers.is_registered(panels.follow):
        bpy.app.timers.unregister(panels.follow)
    overlay.unregister()
    controls.unregister()
    exporter.shared.stop()
    for event, handler in _HANDLERS:
        getattr(bpy.app.handlers, event).remove(handler)
    for cls in reversed(_CLASSES):
        bpy.utils.unregister_class(cls)
