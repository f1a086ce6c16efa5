"""The Terminal's `sim` object, with which tests read the truth and make VRED misbehave."""

import json
from collections import deque
from pathlib import Path
from typing import Any

from . import storage
from .api.nodes import OTHER_PATH_FORMAT
from .api.objects import wrap
from .api.strict import Fault, activity, call_names, faults
from .car import build_car
from .census import census
from .described import build_studio
from .lifetime import lifetime
from .long_calls import take_time
from .plugins import Plugins
from .quirks import QUIRKS, named_quirks
from .session import session
from .state import state_of
from .variants import RENAME_UPDATES_STATES
from .window import WindowControls, window


def open_scene(path: str | None) -> None:
    if path is None:
        session.replace_scene(build_car())
    elif path == "studio":
        session.replace_scene(build_studio())
    else:
        file = Path(path).absolute()
        session.replace_scene(storage.load(file), str(file))


def _inject(name: str, fault: Fault) -> None:
    if name not in call_names:
        raise ValueError(f"the simulator has no call named {name}")
    faults[name] = fault


class Controls(WindowControls):
    def __init__(self, plugins: Plugins, frame_times: deque[float]) -> None:
        self._plugins, self._frame_times = plugins, frame_times
        self._calls_told = 0

    @property
    def load_seconds(self) -> float:
        """How long VRED takes to load a scene file."""
        return lifetime.load_seconds

    @load_seconds.setter
    def load_seconds(self, value: float) -> None:
        lifetime.load_seconds = value

    @property
    def blank(self) -> bool:
        """While true, every picture is one colour."""
        return session.blank

    @blank.setter
    def blank(self, value: bool) -> None:
        session.blank = value

    @property
    def render_seconds(self) -> float:
        """How long each picture blocks the main thread."""
        return session.render_seconds

    @render_seconds.setter
    def render_seconds(self, seconds: float) -> None:
        session.render_seconds = seconds

    def set_gpu_raytracing(self, is_supported: bool) -> None:
        session.gpu_raytracing = is_supported

    def set_stereo(self, is_on: bool) -> None:
        """A stereo window renders each image twice, and no render setting turns that off."""
        session.stereo = is_on

    def end_imports_as(self, state: str) -> None:
        """The JobState with which an import ends after adding its nodes, such as kIncomplete."""
        session.import_state = state

    def set_quirks(self, names: str, is_on: bool = True) -> None:
        for quirk in named_quirks(names):
            quirk.is_on = bool(is_on)

    def quirks(self) -> dict[str, bool]:
        """Whether each quirk is on."""
        return {name: quirk.is_on for name, quirk in QUIRKS.items()}

    def answer_dialogs(self, is_yes: bool) -> None:
        """How the artist answers VRED's own dialogs."""
        window.dialog_answer = is_yes

    def state(self) -> str:
        """Everything that an artist could lose, as JSON without object ids."""
        return json.dumps(state_of(session.scene))

    def objects(self, path: str | None = None) -> str:
        """The objects of the open scene, or of a saved one, as JSON by marks that outlast a reload."""
        objects = census(storage.load(Path(path)) if path else session.scene)
        objects["scene"]["has_other_paths"] = bool(OTHER_PATH_FORMAT)
        objects["scene"]["renames_states"] = bool(RENAME_UPDATES_STATES)
        objects["scene"]["file"] = path or session.file_name
        return json.dumps(objects)

    def undo_steps(self) -> list[str]:
        return [name for name, _ in session.undo_stack]

    def frame_times(self) -> list[float]:
        """Milliseconds from the start of each frame to the next, since the last call."""
        times = [round(seconds * 1000, 3) for seconds in self._frame_times]
        self._frame_times.clear()
        return times

    def api_calls(self) -> int:
        """Calls to VRED's API since this was last asked. Those on vectors and boxes do not count."""
        earlier, self._calls_told = self._calls_told, activity.calls
        return activity.calls - earlier

    def fail(self, name: str, after: int = 0, times: float = 1) -> None:
        """Make the API call of that name raise, once `after` calls have passed."""
        _inject(name, Fault(True, after, times))

    def ignore(self, name: str, after: int = 0, times: float = 1) -> None:
        """Make the API call of that name silently do nothing."""
        _inject(name, Fault(False, after, times))

    def stall(self, name: str, seconds: float) -> None:
        """Make the next API call of that name block the main thread first."""
        _inject(name, Fault(False, 0, 1, seconds))

    def faults_left(self) -> float:
        return sum(fault.times for fault in faults.values())

    def heal(self) -> None:
        faults.clear()
        session.blank = False

    def reload_plugins(self, destroy: bool = True) -> None:
        self._plugins.unload(destroy)
        self._plugins.load()

    def minimise(self, is_minimised: bool = True) -> None:
        """No frame is drawn then, so no vrTimer fires."""
        session.is_minimised = is_minimised

    def timer_count(self) -> int:
        return len(session.timers) + len(session.qt_timers)

    def find(self, mark: str) -> Any:
        """The handle of the object that has this mark in `objects`."""
        return wrap(next(item for item in session.scene.items.values() if vars(item).get("mark") == mark))

    def open(self, path: str | None = None) -> None:
        """The artist opens a file, or the built-in car anew."""
        take_time(lifetime.load_seconds)
        open_scene(path)
