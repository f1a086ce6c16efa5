"""Spoils a rendered picture on request: VRED_SIM_FAIL=black@2 the second of this process, black@all each."""

import itertools
import os
import time

from .lifetime import crash

_numbers = itertools.count(1)


def next_fault() -> str | None:
    """A crash or a hang happens here. `black` and `truncated` are left to the renderer."""
    fault, _, when = os.environ.get("VRED_SIM_FAIL", "").partition("@")
    if when not in (str(next(_numbers)), "all"):
        return None
    if fault == "crash":
        crash()
    while fault == "hang":
        time.sleep(1)
    return fault
