"""Calls to the simulator's TypeScript half, in the process that started this one: a line of JSON each way."""

import base64
import json
import os
from array import array
from collections.abc import Iterable
from functools import cache
from itertools import chain
from typing import Any, BinaryIO

_DESCRIPTOR = 3


@cache
def _replies() -> BinaryIO:
    return os.fdopen(_DESCRIPTOR, "rb", closefd=False)


def call(operation: str, arguments: object) -> Any:
    """Raises OSError with the cause of a failure."""
    with os.fdopen(_DESCRIPTOR, "wb", closefd=False) as requests:
        requests.write(json.dumps([operation, arguments]).encode() + b"\n")
    reply = json.loads(_replies().readline() or '{"error": "vred-mcp has ended"}')
    if "error" in reply:
        raise OSError(reply["error"])
    return reply.get("result")


def pack(type_code: str, rows: Iterable[Iterable[float]]) -> str:
    return base64.b64encode(array(type_code, chain.from_iterable(rows))).decode()
