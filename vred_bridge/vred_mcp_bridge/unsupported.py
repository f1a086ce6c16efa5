"""Refuses the work that would go wrong on a VRED in which selftest has found certain quirks."""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from .errors import Refusal
from .saves import file_key
from .values import Json
from .vred import vrController

LASTING_EDITS = ("apply", "import", "optimize")
MEASURED_FIELDS = {"mesh", "extent", "own_extent"}
PROPERTIES_WITH_LENGTHS = ("transform", "camera", "clipping", "note_position")


class Request(NamedTuple):
    op: str
    args: Json

    def steps(self) -> list[Json]:
        return [self.args, *self.args.get("setup", [])]

    def edits(self) -> list[Json]:
        return [edit for step in self.steps() for edit in step.get("changes", [])]

    def values(self, *properties: str) -> list[Any]:
        return [
            edit["after"] for edit in self.edits() if edit.get("property") in properties and "after" in edit
        ]


def colors_in(value: Any) -> Any:
    if not isinstance(value, dict):
        return None
    found = {key: part if key.endswith("color") else colors_in(part) for key, part in value.items()}
    return {key: part for key, part in found.items() if part}


def sets_color(request: Request) -> bool:
    return any(
        colors_in(edit.get("spec"))
        if edit.get("creation") == "material"
        else edit.get("property") in ("look", "layers")
        and colors_in(edit["after"]) != colors_in(edit.get("before"))
        for edit in request.edits()
    )


def sets_focus(request: Request) -> bool:
    looks = [*request.values("camera_look"), request.args.get("view", {}).get("look")]
    return any(look and look["depth_of_field"] != "Off" for look in looks)


def has_lengths(request: Request) -> bool:
    if request.op not in ("read", "staged_read"):
        return request.op == "apply" and bool(request.values(*PROPERTIES_WITH_LENGTHS))
    queries = request.args if request.op == "read" else request.args["queries"]
    return any(MEASURED_FIELDS.intersection(query.get("fields", [])) for query in queries.values())


class Limit(NamedTuple):
    applies: Callable[[Request], Any]
    cause: str  # completes "This VRED ..."


LIMITS = {
    "ids-are-reused": Limit(
        lambda request: request.op in LASTING_EDITS,
        "gives new objects the ids of deleted ones, so an edit or its undo could reach the wrong part",
    ),
    "move-renews-id": Limit(
        lambda request: any(edit.get("op") == "move" for edit in request.edits()),
        "gives a moved node a new id, so a change of the hierarchy could not be undone",
    ),
    "angles-are-normalised": Limit(
        lambda request: any(
            abs(angle) > 180 for value in request.values("transform") for angle in value.get("rotation", [])
        ),
        "keeps angles between -180 and 180 degrees, so it cannot take a larger one",
    ),
    "pivots-compose-otherwise": Limit(
        lambda request: any(
            value.keys() - {"translation", "rotation", "scale", "order", "matrix"}
            for value in request.values("transform")
        ),
        "applies pivots in an unknown way, so a node that has one cannot be placed",
    ),
    "set-references-unlisted": Limit(
        lambda request: "executions" in request.args or any(step.get("execute") for step in request.steps()),
        "does not list the sets that a variant set refers to, so what a set changes could not be put back",
    ),
    "colors-are-srgb": Limit(sets_color, "takes material colours as sRGB, so a new colour would be too dark"),
    "environment-turns-in-radians": Limit(
        lambda request: request.values("environment_rotation"),
        "does not turn an environment in degrees, so it would end up at the wrong angle",
    ),
    "focus-distance-in-metres": Limit(
        sets_focus, "does not take a focus distance in millimetres, so the wrong part would be sharp"
    ),
}


class Unsupported:
    """One small file for each build of VRED, in the home folder."""

    def __init__(self, home: str) -> None:
        build = file_key(f"{vrController.getVredVersion()} {vrController.getVredBuildDate()}")
        self.file = Path(home, "quirks", f"{build}.json") if home else None
        self.quirks: set[str] = set()
        if self.file:
            with suppress(Exception):  # VRED's sandbox may raise anything
                self.quirks = LIMITS.keys() & json.loads(self.file.read_bytes())["quirks"]

    def learn(self, checks: Iterable[Json]) -> None:
        """A probe that gave no answer leaves what was known."""
        answers = {check["quirk"]: check["found"] for check in checks if "found" in check}
        known, self.quirks = self.quirks, {name for name in LIMITS if answers.get(name, name in self.quirks)}
        if self.file and self.quirks != known:
            self.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.file.write_text(json.dumps({"version": 1, "quirks": sorted(self.quirks)}), encoding="utf-8")

    def refuse(self, op: str, args: Json) -> None:
        request = Request(op, args)
        for name in sorted(self.quirks):
            if LIMITS[name].applies(request):
                message = (
                    f"This VRED {LIMITS[name].cause}. Nothing was changed. `vred-mcp selftest` found this."
                )
                raise Refusal("UNSUPPORTED_OPERATION", message, feature=name)
        if has_lengths(request) and (scale := vrController.getUnitScale()) != 1:
            message = (
                f"VRED's unit of length is {scale:g} mm, and vred-mcp measures and moves in millimetres. "
                "Nothing was changed. Choose millimetres in VRED's preferences, and repeat the call."
            )
            raise Refusal("UNSUPPORTED_OPERATION", message, feature="unit-is-not-millimetres")
