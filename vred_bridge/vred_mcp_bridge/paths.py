"""Judges file paths on VRED's machine."""

import os
import re
from typing import Any

from .errors import Refusal

PROJECTS = {"vpb", "vpe", "vpf", "osb"}
EXCHANGE = {"fbx", "obj", "stl", "jt", "wrl", "usd", "usda", "usdc", "usdz"}
CAD = {"wire", "step", "stp", "iges", "igs", "catpart", "catproduct", "cgr", "3dxml", "3dm", "3ds", "3mf"}
CAD |= {"dwg", "dxf", "ipt", "iam", "prt", "asm", "sldprt", "sldasm", "par", "sat", "plmxml", "ply", "ifc"}
# The simulator reads these. Whether a VRED does is asked before each import.
GLTF = {"gltf", "glb"}
# Listed, not excluded: VRED imports a .py file by running it.
EXTENSIONS = {
    "save": PROJECTS,
    "load": PROJECTS,
    "import": PROJECTS | EXCHANGE | CAD | GLTF,
    "show": {"png", "jpg", "jpeg", "tif", "tiff", "exr", "hdr", "bmp"},
    # A project may carry a script, so it needs the permission for file operations.
    "import without file operations": EXCHANGE | CAD | GLTF,
    "export": EXCHANGE | {"osb"} | GLTF,
}

DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\..*)?", re.I)
# Wildcards, which VRED expands; data streams; and what Windows strips or forbids.
FORBIDDEN = re.compile(r'[*?<>|":\\\x00-\x1f]|[. ]$')


def parts_below(folder: str, path: str, system: Any) -> list[str] | None:
    inside = system.normcase(system.join(folder, ""))
    if not system.normcase(path).startswith(inside):
        return None
    return path.split(system.sep)[inside.count(system.sep) :]


def allowed_path(path: str, action: str, folder: str, system: Any = os.path) -> str:
    """The real path, if it is a file of a listed type inside the folder. `system` is os.path or ntpath."""

    def refuse(reason: str) -> Refusal:
        return Refusal("PATH_NOT_ALLOWED", f"'{path}' {reason}.", allowed_folder=folder)

    real_folder = system.realpath(folder)
    wanted = system.normpath(system.join(folder, path))
    # Judged as text first: resolving a foreign UNC path would already contact its server.
    parts = parts_below(system.normpath(folder), wanted, system) or parts_below(real_folder, wanted, system)
    if not parts:
        raise refuse(f"is outside the allowed folder {folder}")
    if any(FORBIDDEN.search(part) or DEVICE.fullmatch(part) for part in parts):
        raise refuse("holds a wildcard, a device name or a character that file names cannot have")
    real = system.realpath(wanted)
    if not parts_below(real_folder, real, system):
        raise refuse(f"leads outside the allowed folder {folder}")
    extensions = EXTENSIONS[action]
    if any(system.splitext(each)[1][1:].lower() not in extensions for each in (wanted, real)):
        raise refuse(f"is not of a type to {action}: use {', '.join(sorted(extensions))}")
    return real
