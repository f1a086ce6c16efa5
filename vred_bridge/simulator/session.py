"""The running application: the open scene, and what outlives it."""

import gc
import os
import traceback
from collections.abc import Callable
from typing import Any

from .model import Node
from .quirks import Quirk
from .scene import Edit, Scene

WINDOW = (1280, 720)
_TRANSITION_FRAMES = 20

MINIMISED_STOPS_TIMERS = Quirk("minimised-stops-timers", is_refused=True)


def run_guarded(callback: Callable[..., object], *args: Any) -> None:
    """An error in a script only reaches the Terminal."""
    try:
        callback(*args)
    except (Exception, SystemExit):
        print(traceback.format_exc(), end="", flush=True)


class Signal:
    def __init__(self) -> None:
        self._slots: list[Callable[..., object]] = []

    def connect(self, slot: Callable[..., object]) -> None:
        self._slots.append(slot)

    def disconnect(self, slot: Callable[..., object]) -> None:
        if slot not in self._slots:
            raise RuntimeError("Failed to disconnect signal")
        self._slots.remove(slot)

    def is_connected(self) -> bool:
        return bool(self._slots)

    def emit(self, *args: Any) -> None:
        for slot in list(self._slots):
            # Like Qt, drop the arguments that a slot does not take.
            code = getattr(slot, "__code__", None)
            takes_all = code is None or code.co_flags & 0x04
            count = len(args) if code is None or takes_all else code.co_argcount - hasattr(slot, "__self__")
            run_guarded(slot, *args[:count])


class Session:
    def __init__(self) -> None:
        self.version = "2027.2"
        self.scene = Scene()
        self.file_name = ""
        self.names: dict[str, Any] = {}
        self.terminal: dict[str, Any] = {}
        self.timers: dict[object, Callable[[], None]] = {}
        self.qt_timers: dict[object, Callable[[], None]] = {}
        self.is_minimised = self.is_in_terminal = False
        self.undo_stack: list[tuple[str, list[Edit]]] = []
        self.sync_show_hide = False
        self.blank = False
        self.render_seconds = float(os.environ.get("VRED_SIM_RENDER_SECONDS") or 0)
        self.gpu_raytracing = True
        self.stereo = False
        self.import_state = "kSucceeded"
        self.frame = 0
        self.new_scene = Signal()
        self.project_loaded = Signal()
        self._later: list[tuple[int, Callable[[], None]]] = []
        self._flight: Node | None = None

    def replace_scene(self, scene: Scene, file_name: str = "") -> None:
        for item in self.scene.items.values():
            item.alive = False
        self.scene, self.file_name = scene, file_name
        self.terminal = dict(self.names)
        self.timers.clear()
        self.undo_stack.clear()
        self._flight = None
        scene.open()
        # A collection over a large scene would stall a frame, which VRED's native objects never do.
        gc.unfreeze()
        gc.collect()
        gc.freeze()
        self.new_scene.emit()
        if file_name:
            self.project_loaded.emit(file_name, True)

    def later(self, frames: int, action: Callable[[], None]) -> None:
        self._later.append((self.frame + frames, action))

    def go_to(self, viewpoint: Node, at_once: bool) -> None:
        def arrive() -> None:
            if self._flight is viewpoint:
                self._flight = None
                self.scene.set_view(viewpoint.props.lens)
                self.scene.copy_look(viewpoint, self.scene.camera)

        self._flight = viewpoint
        if at_once:
            arrive()
        else:
            self.later(_TRANSITION_FRAMES, arrive)

    def run_script(self, script: str) -> None:
        run_guarded(exec, script, self.terminal)

    def run_frame(self) -> None:
        self.frame += 1
        if self._later:
            due = [action for frame, action in self._later if frame <= self.frame]
            self._later = [entry for entry in self._later if entry[0] > self.frame]
            for action in due:
                run_guarded(action)
        self.scene.undrawn.clear()
        self.run_timers()
        self.scene.undrawn.clear()

    def run_timers(self) -> None:
        if self.is_minimised and MINIMISED_STOPS_TIMERS:
            return
        for timers in (self.qt_timers, {} if self.is_minimised else self.timers):
            for timer, tick in list(timers.items()):
                if timer in timers:
                    tick()


session = Session()
