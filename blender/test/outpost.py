"""Authors the outpost in a real window, as a designer would, and takes the pictures for the manual.

usage: blender outpost.blend --enable-event-simulate --python outpost.py -- ADDON.zip
"""

import json
import os
import shutil
import sys
import time
import traceback
from pathlib import Path

import bpy
from mathutils import Euler

bpy.ops.preferences.addon_install(filepath=sys.argv[-1])
bpy.ops.preferences.addon_enable(module="ksbuild_blender")
from ksbuild_blender import controls, forms, overlay, publish  # noqa: E402

FOLDER = Path(bpy.data.filepath).parent
form = forms.by_kind["objects"]

PROJECT = """
cook: true
materials: {mud: {dynamicFriction: 0.9}}
surfaces: [{match: Leaves, collide: false}, {match: Mud, material: mud}]
rules: [{match: "{Door,Lift}", set: {body: kinematic, collider: box}}]
enums:
  Keys: {flags: true, values: [RED_KEY, BLUE_KEY]}
  Team: {values: [NEUTRAL, RED_TEAM, BLUE_TEAM]}
structs:
  Stop: {properties: {wait: float, opens: entity}}
scripts:
  Elevator:
    properties:
      speed: {type: float, default: 1, range: [0, 10]}
      ride: clip
      team: Team
      needs: Keys
      stops: Stop[]
"""


def window():
    return bpy.context.window_manager.windows[0]


def view():
    return next(area for area in window().screen.areas if area.type == "VIEW_3D")


def sidebar():
    return next(region for region in view().regions if region.type == "UI")


def wait(until=lambda: True):
    yield from range(3)
    deadline = time.monotonic() + 240  # so that a hang says where it is
    while not until():
        assert time.monotonic() < deadline, "it has waited in vain"
        yield
    yield from range(3)


def press(key, at, **modifiers):
    for event, value in [("MOUSEMOVE", "NOTHING")] * 2 + [(key, "PRESS"), (key, "RELEASE")]:
        window().event_simulate(event, value, x=at[0], y=at[1], **modifiers)
        yield


def select(name):
    for obj in window().view_layer.objects:
        obj.select_set(obj.name == name)
    window().view_layer.objects.active = bpy.data.objects[name]
    view().tag_redraw()
    yield from wait(lambda: [obj.name for obj in form.subjects()] == [name])


def published():
    yield from wait(lambda: publish.state.running is None)
    assert publish.state.report.output, publish.state.report
    scene = json.loads(publish.state.report.output.read_text())
    return {entity["path"]: entity for entity in scene["entities"]}


def publish_now():
    bpy.ops.ksbuild.publish()
    assert publish.state.running is not None, "the button has kept the window waiting"
    return (yield from published())


def draw_everything(is_on):
    """Without a graphics card, a frame of the whole level takes a second."""
    bpy.context.window_manager.ksbuild_overlay = is_on
    view().spaces[0].show_object_viewport_mesh = is_on


def picture(name):
    draw_everything(True)
    yield from wait(lambda: overlay.state.report is publish.state.report and not overlay.state.reading)
    # Blender 4's own screenshots are black without a graphics card, so this is the X server's.
    shutil.copy(FOLDER / "Xvfb_screen0", FOLDER / f"{name}.xwd")
    draw_everything(False)


def look_at(target, distance, turn):
    camera = view().spaces[0].region_3d
    camera.view_location, camera.view_distance = target, distance
    camera.view_rotation = Euler((1.05, 0, turn)).to_quaternion()


def open_sidebar():
    bpy.context.preferences.view.smooth_view = 0
    view().spaces[0].show_region_ui = True
    view().spaces[0].show_region_toolbar = False
    yield from wait(lambda: sidebar().width > 1)
    # Ours is the last tab. Then the sidebar is dragged wider.
    bar = sidebar()
    yield from press("LEFTMOUSE", (bar.x + bar.width - 10, bar.y + bar.height - 165))
    edge, middle = bar.x + 7, bar.y + bar.height - 60
    for event, value, x in (
        ("MOUSEMOVE", "NOTHING", edge - 1),
        ("MOUSEMOVE", "NOTHING", edge),
        ("LEFTMOUSE", "PRESS", edge),
        ("MOUSEMOVE", "NOTHING", edge - 170),
        ("LEFTMOUSE", "RELEASE", edge - 170),
    ):
        window().event_simulate(event, value, x=x, y=middle)
        yield


def edit_and_undo():
    """Clicks down the column of values until one changes a setting, and takes that back."""
    bpy.ops.ed.undo_push()
    bar, settings = sidebar(), lambda: sorted(bpy.data.objects["Cart"].keys())
    before = settings()
    for down in range(330, 600, 16):
        yield from press("LEFTMOUSE", (bar.x + int(0.4 * bar.width), bar.y + bar.height - down))
        if settings() != before:
            break
        yield from press("ESC", (bar.x, bar.y))
    assert settings() != before, "no click has changed a setting"
    print("The click has set", set(settings()) - set(before), flush=True)
    yield from press("Z", (view().x + 200, view().y + 200), ctrl=True)
    yield from wait()
    assert settings() == before, "the edit was not undone"


def author_the_lift():
    yield from select("Lift")
    bpy.ops.ksbuild.add(kind="objects", key="scripts.Elevator")
    yield from wait(lambda: "scripts.Elevator.ride" in controls.settings(form))
    stops = [{"wait": 2, "opens": {"name": "Door", "type": "Object"}}]
    for key, value in {"ride": "LiftRide", "team": "RED_TEAM", "needs": ["BLUE_KEY"], "stops": stops}.items():
        form.change(bpy.data.objects["Lift"], f"scripts.Elevator.{key}", (), value)


def story():
    (FOLDER / "ksbuild.yaml").write_text(PROJECT)
    window().view_layer.objects.active = bpy.data.objects["Cart"]
    draw_everything(False)
    yield from open_sidebar()
    yield from select("Cart")
    yield from edit_and_undo()

    objects = bpy.data.objects
    objects["Guard"]["ks.hitboxes"] = True
    objects["DoorTrigger"]["ks.collider.trigger"] = True
    for spawn in (obj for obj in objects if obj.name.startswith("Spawn")):
        spawn["ks.marker"] = "spawn"
    yield from author_the_lift()
    before = yield from publish_now()
    look_at((4.5, -7, 0.5), 15, 0.3)
    yield from picture("blender-panel")
    drawn = {layer.name for layer in overlay.state.drawing.layers}
    assert drawn >= {"static", "kinematic", "dynamic", "trigger", "hitbox", "cooked", "curve"}, drawn

    crate = objects["Crate"]
    copy = crate.copy()
    crate.users_collection[0].objects.link(copy)
    crate.name, crate.location.y, crate.data = "Loot", -6, crate.data.copy()
    crate.data.vertices[1].co.z += 0.3
    copy.name = "Crate"
    objects["Crate.001"].location.x -= 1.2  # into the next one
    after = yield from publish_now()
    assert after["Loot"]["id"] == before["Crate"]["id"], "the crate has lost its ID"
    assert after["Crate"]["id"] not in {entity["id"] for entity in before.values()}, "the copy has an old ID"

    yield from select("Cart")
    look_at((5, -9, 0), 32, -0.35)
    yield from picture("blender-overlay")

    # The other panels must draw without an error too.
    view().spaces[0].show_region_ui = False
    window().view_layer.active_layer_collection = window().view_layer.layer_collection.children["Physics"]
    window().view_layer.objects.active = objects["Terrain"]
    area = view()
    area.type = "PROPERTIES"
    for tab in "OBJECT", "COLLECTION", "MATERIAL":
        yield from wait()
        area.spaces[0].context = tab
    yield from wait(lambda: all(other.answer for other in forms.by_kind.values()))


def advance(steps=story()):  # noqa: B008 - the timer goes on with the one story
    try:
        next(steps)
    except StopIteration:
        print("The outpost is published", flush=True)
        os._exit(0)
    except Exception:
        traceback.print_exc()
        os._exit(1)
    return 0.05


bpy.context.preferences.view.show_splash = False
bpy.app.timers.register(advance, first_interval=0.5, persistent=True)
