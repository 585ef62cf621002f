"""Finds and runs the ksbuild program."""

import json
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import bpy

# Programs run on these threads, so that the window stays alive. Nothing on them may touch bpy.
threads = ThreadPoolExecutor(max_workers=4)

NO_CONSOLE: int = getattr(subprocess, "CREATE_NO_WINDOW", 0)
# ksbuild exports the level's other .blend files with this Blender, unless the user has chosen one.
ENVIRONMENT: dict[str, str] = os.environ | {"KSBUILD_BLENDER": os.environ.get("KSBUILD_BLENDER") or bpy.app.binary_path}


class KsbuildError(Exception):
    """Something that the user is to be told."""


class Preferences(bpy.types.AddonPreferences):
    bl_idname = __package__

    binary: bpy.props.StringProperty(  # type: ignore[valid-type]
        name="ksbuild Program",
        description="Without it, the one on the PATH",
        subtype="FILE_PATH",
    )
    publish_on_save: bpy.props.BoolProperty(  # type: ignore[valid-type]
        name="Publish on Save",
        description="Publish a file whenever it is saved, once it has been published",
    )

    def draw(self, _context: bpy.types.Context) -> None:
        self.layout.prop(self, "binary")
        self.layout.prop(self, "publish_on_save")


def preferences() -> Any:
    return bpy.context.preferences.addons[__package__].preferences


@dataclass(frozen=True)
class Program:
    """ksbuild, as it is run for one file."""

    path: str
    scene: Path  # the export, which need not exist

    def run(self, *arguments: str, given: bytes = b"") -> bytes:
        """Returns the output. A run that fails may have some, such as a report."""
        try:
            done = subprocess.run(
                [self.path, *arguments],
                cwd=self.scene.parent,
                env=ENVIRONMENT,
                input=given,
                capture_output=True,
                check=False,
                creationflags=NO_CONSOLE,
            )
        except OSError as error:
            raise KsbuildError(f"Cannot run {self.path}: {error.strerror}") from error
        if not done.stdout:
            raise KsbuildError(done.stderr.decode(errors="replace").strip() or f"{self.path} gave no answer")
        return done.stdout

    def ask(self, *arguments: str, given: bytes = b"") -> Any:
        """Runs a command on the scene, and returns its JSON."""
        output = self.run(*arguments, "--", self.scene.name, given=given)
        try:
            return json.loads(output)
        except ValueError as error:
            raise KsbuildError(f"{self.path} is not ksbuild, or is older than this add-on") from error


def export_path() -> Path:
    return Path(bpy.data.filepath or Path(bpy.app.tempdir, "untitled.blend")).with_suffix(".glb")


def program() -> Program:
    chosen = preferences().binary
    path = shutil.which(bpy.path.abspath(chosen) if chosen else "ksbuild")
    if path is None:
        raise KsbuildError(f"{chosen or 'ksbuild'} was not found. Choose the program in the add-on's preferences")
    return Program(str(Path(path).absolute()), export_path())
