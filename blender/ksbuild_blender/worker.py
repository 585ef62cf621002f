"""The script of a Blender that exports files for the add-on, or for the ksbuild command.

It answers each line of JSON on its standard input with one that starts with REPLY_MARK, and saves nothing.
"""

import importlib
import json
import sys
import traceback
from pathlib import Path
from typing import Any

import bpy

REPLY_MARK = "ksbuild reply "

OLDEST_BLENDER = (3, 4)


def _refusal(code: str, message: str) -> dict[str, Any]:
    return {"diagnostics": [{"code": code, "message": message}]}


def _answer(export: Any, request: dict[str, Any]) -> dict[str, Any]:
    major, minor = request["savedBy"]
    this = f"{bpy.app.binary_path} is Blender {bpy.app.version_string}"
    if bpy.app.version < OLDEST_BLENDER:
        return _refusal("no-blender", f"{this}, which is too old")
    if (major, minor) > bpy.app.version[:2]:
        return _refusal("newer-blend", f"it was saved by Blender {major}.{minor}, and {this}")

    bpy.ops.wm.open_mainfile(filepath=request["blend"], load_ui=False, use_scripts=False)
    diagnostics = list(export().missing_links())
    if not diagnostics:
        export().export(request["glb"], request["images"])
        diagnostics = list(export().losses())
    return {"diagnostics": diagnostics, "links": export().links()}


def _serve() -> None:
    package = Path(__file__).parent
    sys.path.insert(0, str(package.parent))
    for line in sys.stdin.buffer:
        try:
            # An old Blender cannot even import the rest.
            reply = _answer(lambda: importlib.import_module(f"{package.name}.export"), json.loads(line))
        except Exception as error:
            traceback.print_exc()
            cause = (str(error).strip().splitlines() or [repr(error)])[-1]
            reply = _refusal("bad-blend", f"Blender could not export it: {cause}")
        sys.stdout.write(f"\n{REPLY_MARK}{json.dumps(reply)}\n")
        sys.stdout.flush()
        bpy.ops.wm.read_homefile(use_empty=True)  # to wait without the level in memory


if __name__ == "__main__":
    _serve()
