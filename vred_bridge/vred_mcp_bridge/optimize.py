"""Optimising, which has no inverse, behind a safety copy."""

import os
import shutil
from itertools import count

from .errors import Refusal, as_refusal
from .files import destination, source, write_copy
from .settings import Settings
from .targets import locate
from .vred import (
    kernel,
    vrFileIOService,
    vrGeometryService,
    vrMaterialService,
    vrNodePtr,
    vrNodeService,
    vrOptimize,
    vrScenegraphService,
)
from .wire import OptimizeArgs, OptimizeResult, SafetyCopy

STITCHING_MM = 0.1
MIN_FREE_BYTES = 2**24


def free_path(stem: str, settings: Settings) -> str:
    paths = (source(f"{stem}-{number}.vpb", "save", settings) for number in count(1))
    path = next(path for path in paths if not os.path.exists(path))
    return destination({"path": path, "overwrite": False}, "save", settings)


def save_safety_copy(stem: str, settings: Settings) -> SafetyCopy:
    own_file = vrFileIOService.getFileName()
    copy = write_copy(free_path(stem, settings))
    if vrFileIOService.getFileName() != own_file:
        # The artist's next save would now overwrite that file.
        copy["path"] = shutil.copyfile(copy["path"], free_path(stem, settings))
    check_stored(copy["path"])
    return copy


def check_stored(path: str) -> None:
    """VRED cannot read a file without loading it. What can cut one short is a full or a lost disk."""
    with open(path, "r+b") as file:
        os.fsync(file.fileno())
    if shutil.disk_usage(os.path.dirname(path)).free < MIN_FREE_BYTES:
        raise Refusal("VRED_ERROR", f"The disk is full, so {path} may be cut short. Nothing was changed.")


def tessellate(deviation: float, normal_tolerance: float, longest_chord: float) -> None:
    quality = kernel.vrdTessellationSettings()
    quality.setChordDeviation(float(deviation))
    quality.setNormalTolerance(float(normal_tolerance))
    quality.setMaxChordLength(float(longest_chord))
    quality.setUseStitching(True)
    quality.setStitchingTolerance(STITCHING_MM)
    vrGeometryService.applyTessellation([vrNodeService.getRootNode()], quality, True)


def optimize(args: OptimizeArgs, settings: Settings) -> OptimizeResult:
    groups = [locate(target) for target in args["empty_groups"]]
    listed = {group.getObjectId() for group in groups}
    for group in groups:
        if any(child.getObjectId() not in listed for child in group.getChildren()):
            raise Refusal("CONFLICT", f"{group.getName()} is no longer empty. Nothing was changed.")
    copy = save_safety_copy(args["stem"], settings)
    try:
        # VRED's own clean-up would also take a switch's empty choice, which variant sets may name.
        if tops := [group for group in groups if group.getParent().getObjectId() not in listed]:
            vrScenegraphService.deleteNodes(tops)
        if args["merge_materials"]:
            vrMaterialService.mergeDuplicateMaterials()
        if "tessellation" in args:
            tessellate(*args["tessellation"])
        if args["share_geometry"]:
            vrOptimize.shareGeometries(vrNodePtr.toNode(vrNodeService.getRootNode().getObjectId()))
    except Exception as error:
        cause = str(as_refusal(error)).rstrip(".")
        message = f"{cause}. The scene may be partly optimised. {copy['path']} holds it as it was."
        raise Refusal("VRED_ERROR", message, safety_copy=copy["path"], not_restored=["the scene"]) from error
    return {"safety_copy": copy}
