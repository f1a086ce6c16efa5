"""What the bridge has seen of quirks that it must not provoke, while doing the work that was asked for."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from .ui import shows_dialog
from .vred import qt_core

# By the quirk's name, since the bridge started.
observed: dict[str, bool] = {}


@contextmanager
def on_each_tick(callback: Callable[[], object]) -> Iterator[None]:
    """It is called only if VRED runs Qt's timers from within the calls of the body."""
    timer = qt_core.QTimer()
    timer.timeout.connect(callback)
    timer.start(0)
    try:
        yield
    finally:
        timer.stop()


@contextmanager
def observing_dialogs(quirk: str) -> Iterator[None]:
    observed.setdefault(quirk, False)
    with on_each_tick(lambda: shows_dialog() and observed.update({quirk: True})):
        yield
