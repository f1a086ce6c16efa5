"""Makes a picture take as long as a test or a demonstration wants."""

import ctypes
import os
import time

from .quirks import Quirk
from .session import session

RENDER_STOPS_THREADS = Quirk("render-stops-threads", no_probe="only a long render would show it")


def take_render_time(limit: float | None = None) -> None:
    seconds = min(session.render_seconds, limit or session.render_seconds)
    if not RENDER_STOPS_THREADS:
        time.sleep(seconds)
        return
    # A call through PyDLL keeps Python's lock, as a native renderer may.
    milliseconds = round(seconds * 1000)
    if os.name == "nt":
        ctypes.PyDLL("kernel32").Sleep(milliseconds)  # source: Windows API, synchapi.h
    else:
        ctypes.PyDLL(None).poll(None, 0, milliseconds)
