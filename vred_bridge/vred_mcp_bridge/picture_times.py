"""How long pictures of the open scene have taken, to tell how long the next will."""

import json
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from .vred import vrNodeService

KINDS_KEPT = 100

# By the kind of picture: the pixels and the seconds of the last one.
_times: dict[str, tuple[int, float]] = {}
_under_way: list[tuple[float, float | None]] = []


def kind_of(args: Mapping[str, Any]) -> str:
    order = {key: value for key, value in args.get("render", {}).items() if key not in ("alpha", "exr")}
    return json.dumps([vrNodeService.getRootNode().getObjectId(), "render" in args, order], sort_keys=True)


def expected_seconds(args: Mapping[str, Any]) -> float | None:
    if known := _times.get(kind_of(args)):
        pixels, seconds = known
        is_limited = "time_limit_s" in args.get("render", {})
        return seconds if is_limited else seconds * args["width"] * args["height"] / pixels
    return args.get("render", {}).get("time_limit_s")


@contextmanager
def timed(args: Mapping[str, Any]) -> Iterator[None]:
    started = time.monotonic()
    _under_way.append((started, expected_seconds(args)))
    try:
        yield
    finally:
        _under_way.clear()
    if len(_times) >= KINDS_KEPT:
        _times.clear()
    _times[kind_of(args)] = args["width"] * args["height"], time.monotonic() - started


def under_way() -> dict[str, float | None] | None:
    """The picture that holds the main thread. Any thread may ask."""
    for started, expected in _under_way[:]:
        return {"seconds": time.monotonic() - started, "expected_seconds": expected}
    return None
