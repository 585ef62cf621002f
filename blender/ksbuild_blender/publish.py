"""The button: stamps, exports and publishes."""

import os
import shutil
import tempfile
from concurrent.futures import Future
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import bpy

from . import binary, exporter, identity
from .binary import KsbuildError, Program


@dataclass
class Report:
    """How a publish went. Diagnostics have the keys of ksbuild's JSON report."""

    summary: str
    diagnostics: list[dict[str, Any]] = field(default_factory=list)
    output: Path | None = None  # the published scene, unless it failed


@dataclass
class State:
    running: Future[Report] | None = None
    is_wanted_again: bool = False
    is_saving_copy: bool = False
    report: Report | None = None


state = State()


class Publish(bpy.types.Operator):
    """Export NAME.glb beside this file, and publish it"""

    bl_idname = "ksbuild.publish"
    bl_label = "Publish"

    def execute(self, _context: bpy.types.Context) -> set[str]:
        start()
        if state.running is not None:
            return {"FINISHED"}
        report = state.report
        assert report is not None
        if report.output is None:
            errors = [describe(d) for d in report.diagnostics if d["severity"] == "error"]
            self.report({"ERROR"}, "\n".join([report.summary, *errors]))
            return {"CANCELLED"}
        for diagnostic in report.diagnostics:
            self.report({"WARNING" if diagnostic["severity"] == "warning" else "INFO"}, describe(diagnostic))
        self.report({"INFO"}, report.summary)
        return {"FINISHED"}


def describe(diagnostic: dict[str, Any]) -> str:
    place = diagnostic.get("entity", "")
    if not place and "line" in diagnostic:
        place = f"{Path(diagnostic['file']).name}:{diagnostic['line']}"
    return ": ".join(filter(None, [place, diagnostic["message"]]))


def start() -> None:
    """Publishes the file as it is now. Without a window it has finished when it returns."""
    if state.running is not None:
        state.is_wanted_again = True
        return
    try:
        if not bpy.data.filepath:
            raise KsbuildError("Save the file first. It is published under its name, from its folder")
        program = binary.program()
        exporter.shared.start()
        identity.stamp()
        folder = tempfile.TemporaryDirectory(prefix="ksbuild-")
        _save_copy(Path(folder.name, "copy.blend"))
    except KsbuildError as error:
        state.report = Report(str(error))
        return
    state.running = binary.threads.submit(_run, program, folder)
    if bpy.app.background:
        _finish(state.running)


def _save_copy(path: Path) -> None:
    state.is_saving_copy = True
    try:
        bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True, compress=False)
    except RuntimeError as error:
        raise KsbuildError(f"Cannot save a copy to export: {error}") from error
    finally:
        state.is_saving_copy = False


def _run(program: Program, folder: tempfile.TemporaryDirectory[str]) -> Report:
    with folder:
        exported = Path(folder.name, "export.glb")
        problems = exporter.shared.export(Path(folder.name, "copy.blend"), exported)["diagnostics"]
        if not exported.exists() or any(d["code"] == "bad-blend" for d in problems):
            return Report("The export failed", [d | {"severity": "error"} for d in problems])
        _replace(program.scene, exported)

    result = program.ask("publish", "--format", "json")
    diagnostics = [d | {"severity": "warning"} for d in problems] + result["diagnostics"]
    diagnostics.sort(key=lambda d: ["error", "warning", "note"].index(d["severity"]))
    if not result["ok"]:
        return Report("Nothing was published", diagnostics)
    scene = result["scenes"][0]
    summary = f"Published {scene['entities']} entities and {scene['colliders']} colliders"
    return Report(summary, diagnostics, program.scene.parent / scene["output"])


def _replace(path: Path, new: Path) -> None:
    """A reader sees all of the old file or all of the new."""
    beside = path.with_name(f".{path.name}.tmp")
    try:
        shutil.move(new, beside)
        os.replace(beside, path)
    except OSError as error:
        beside.unlink(missing_ok=True)
        raise KsbuildError(f"Cannot write {path}: {error.strerror}") from error


def _finish(running: Future[Report]) -> None:
    try:
        state.report = running.result()
    except KsbuildError as error:
        state.report = Report(str(error))
    finally:
        state.running = None


def follow() -> bool:
    """Takes the result of a publish that has ended, and reports whether there was one."""
    if state.running is None or not state.running.done():
        return False
    _finish(state.running)
    if state.is_wanted_again:
        state.is_wanted_again = False
        start()
    return True


def on_save(*_event: Any) -> None:
    if binary.preferences().publish_on_save and not state.is_saving_copy and binary.export_path().exists():
        start()


def on_load(*_event: Any) -> None:
    state.is_wanted_again = False
    if state.running is not None:  # it is of the file that was open, and has the second Blender
        _finish(state.running)
    state.report = None
