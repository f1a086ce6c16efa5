"""Makes a load or a picture take as long as a test or a demonstration wants."""

import ctypes
import os
import time

from .quirks import Quirk
from .session import session

LONG_CALLS_STOP_THREADS = Quirk("long-calls-stop-threads")

_SAMPLE_SECONDS = 0.000_02


def take_time(seconds: float) -> None:
    if not LONG_CALLS_STOP_THREADS:
        time.sleep(seconds)
        return
    # A call through PyDLL keeps Python's lock, as VRED's native code may.
    milliseconds = round(seconds * 1000)
    if os.name == "nt":
        ctypes.PyDLL("kernel32").Sleep(milliseconds)  # source: Windows API, synchapi.h
    else:
        ctypes.PyDLL(None).poll(None, 0, milliseconds)


def take_render_time(samples: int = 0, limit: float | None = None) -> None:
    seconds = max(session.render_seconds, samples * _SAMPLE_SECONDS)
    take_time(min(seconds, limit or seconds))
