"""Has a second Blender do the export. The window then stays alive, and the open file stays as it is."""

import contextlib
import json
import os
import subprocess
from pathlib import Path
from typing import Any

import bpy

from . import worker
from .binary import NO_CONSOLE, KsbuildError


class Exporter:
    """The second Blender. It is kept between exports, since it takes a while to start, and it ends with this one."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._version = list(bpy.app.version[:2])

    def start(self) -> None:
        if self._process is not None and self._process.poll() is None:
            return
        program = bpy.app.binary_path
        # A Linux distribution's Blender takes the first Python on the PATH, and needs the one beside it.
        path = os.pathsep.join([os.path.dirname(program), os.environ.get("PATH", "")])
        options = ["--background", "--factory-startup", "--disable-autoexec", "-noaudio"]
        try:
            self._process = subprocess.Popen(
                [program, *options, "--python", worker.__file__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env={**os.environ, "PATH": path},
                creationflags=NO_CONSOLE,
            )
        except OSError as error:
            raise KsbuildError(f"Cannot start {program} to export: {error.strerror}") from error

    def export(self, blend: Path, glb: Path) -> Any:
        """Returns the reply of worker.py. Call start first; this part may be run on a thread."""
        process, last = self._process, ""
        if process and process.stdin and process.stdout:
            request = {"blend": str(blend), "glb": str(glb), "savedBy": self._version, "images": True}
            with contextlib.suppress(OSError):  # it has stopped, and its output may say why
                process.stdin.write(json.dumps(request).encode() + b"\n")
                process.stdin.flush()
            for raw in process.stdout:
                line = raw.decode(errors="replace").strip()
                if line.startswith(worker.REPLY_MARK):
                    return json.loads(line.removeprefix(worker.REPLY_MARK))
                last = line or last
        raise KsbuildError(f"Blender stopped before it had exported the file. {last}")

    def stop(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._process.wait()
            self._process = None


shared = Exporter()
