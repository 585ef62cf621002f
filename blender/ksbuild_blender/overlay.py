"""Draws the colliders of the last publish in the 3D view, with an agent's navigation mesh and its problems."""

import json
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

import bpy
import gpu
import numpy

from . import binary, publish


@dataclass
class Layer:
    """All that has one colour."""

    name: str
    colour: tuple[float, ...]
    vertices: Any
    triangles: Any
    edges: Any
    batches: dict[str, Any] = field(default_factory=dict)  # made when there is a window to draw in

    def batch(self, kind: str) -> Any:
        if not self.batches:
            layout = gpu.types.GPUVertFormat()
            layout.attr_add(id="pos", comp_type="F32", len=3, fetch_mode="FLOAT")
            points = gpu.types.GPUVertBuf(layout, len(self.vertices))
            points.attr_fill("pos", self.vertices)
            for name, indexes in ("TRIS", self.triangles), ("LINES", self.edges):
                if len(indexes) > 0:
                    elements = gpu.types.GPUIndexBuf(type=name, seq=indexes)
                    self.batches[name] = gpu.types.GPUBatch(type=name, buf=points, elem=elements)
        return self.batches.get(kind)


@dataclass
class Drawing:
    """What there is to draw of a published scene."""

    layers: list[Layer] = field(default_factory=list)
    agents: list[str] = field(default_factory=list)
    note: str = ""  # for the user


@dataclass
class State:
    report: publish.Report | None = None  # what the layers are of, or are being read for
    agent: str = ""  # likewise
    reading: Future[Drawing] | None = None
    drawing: Drawing = field(default_factory=Drawing)
    handler: Any = None


state = State()


def read(program: binary.Program, scene: str, agent: str = "") -> Drawing:
    """Returns the drawing of a published scene, with the navigation mesh of an agent, or else of the first."""
    choice = [f"--agent={agent}"] if agent else []
    head, _, data = program.run("blender", "overlay", *choice, "--", scene).partition(b"\n")
    index, offset = json.loads(head), 0

    def take(count: int, width: int, kind: str) -> Any:
        nonlocal offset
        numbers = numpy.frombuffer(data, kind, count * width, offset)
        offset += numbers.nbytes
        return numbers.reshape(count, width)

    layers = []
    for entry in index["layers"]:
        arrays = take(entry["vertices"], 3, "f4"), take(entry["triangles"], 3, "i4"), take(entry["edges"], 2, "i4")
        layers.append(Layer(entry["name"], tuple(channel / 255 for channel in entry["colour"]), *arrays))
    note = f"{index['leftOut']} colliders are too many to draw" if index["leftOut"] else ""
    return Drawing(layers, index.get("agents", []), note)


def follow() -> bool:
    """Reads the last publish if the overlay is on, and reports whether there is something new to draw."""
    report = publish.state.report
    if report is None and state.report is not None:  # another file has been opened
        state.report, state.reading, state.drawing = None, None, Drawing()
        return True
    choices = bpy.context.window_manager
    is_outdated = report is not state.report or choices.ksbuild_agent != state.agent
    try:
        if report and report.output and is_outdated and choices.ksbuild_overlay:
            state.report, state.agent = report, choices.ksbuild_agent
            state.reading = binary.threads.submit(read, binary.program(), str(report.output), state.agent)
        if state.reading is None or not state.reading.done():
            return False
        state.drawing = state.reading.result()
    except binary.KsbuildError as error:
        state.drawing = Drawing(note=str(error))
    state.reading = None
    return True


def _draw() -> None:
    if not bpy.context.window_manager.ksbuild_overlay or not bpy.context.space_data.overlay.show_overlays:
        return
    shader = gpu.shader.from_builtin("UNIFORM_COLOR")
    shader.bind()

    def paint(layers: list[Layer], kind: str, opacity: float) -> None:
        for layer in layers:
            if (batch := layer.batch(kind)) is not None:
                shader.uniform_float("color", (*layer.colour, opacity))
                batch.draw(shader)

    gpu.state.blend_set("ALPHA")
    with gpu.matrix.push_pop_projection():
        # Many colliders lie exactly on their meshes, so all are drawn a little nearer.
        projection = gpu.matrix.get_projection_matrix()
        if bpy.context.region_data.is_perspective:
            projection[2][3] *= 1.003
        else:
            projection[2][3] -= 2e-5
        gpu.matrix.load_projection_matrix(projection)

        scenery = [layer for layer in state.drawing.layers if layer.name in ("static", "cooked")]
        rest = [layer for layer in state.drawing.layers if layer.name not in ("static", "cooked")]
        gpu.state.depth_test_set("LESS_EQUAL")
        paint(scenery, "TRIS", 0.1)
        paint(scenery, "LINES", 0.4)
        paint(rest, "TRIS", 0.35)
        paint(rest, "LINES", 0.9)
        gpu.state.depth_test_set("NONE")  # they show faintly through walls, and through a skin
        paint(rest, "LINES", 0.25)
    gpu.state.blend_set("NONE")


def register() -> None:
    bpy.types.WindowManager.ksbuild_overlay = bpy.props.BoolProperty(
        name="Show Colliders",
        description="Draw the colliders, hitboxes and curves of the last publish",
        default=True,
    )
    bpy.types.WindowManager.ksbuild_agent = bpy.props.StringProperty(
        name="Agent",
        description="Whose navigation mesh is drawn. Without a name, the first agent's",
        search=lambda _owner, _context, _typed: state.drawing.agents,
    )
    state.handler = bpy.types.SpaceView3D.draw_handler_add(_draw, (), "WINDOW", "POST_VIEW")


def unregister() -> None:
    bpy.types.SpaceView3D.draw_handler_remove(state.handler, "WINDOW")
    del bpy.types.WindowManager.ksbuild_overlay
    del bpy.types.WindowManager.ksbuild_agent
    state.report, state.reading, state.drawing = None, None, Drawing()
