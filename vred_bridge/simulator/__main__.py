"""Start the simulator: open a scene, load the plug-ins, and run the frame loop."""

import argparse
import gc
import io
import os
import signal
import sys
import time
import traceback
from collections import deque
from collections.abc import Callable
from pathlib import Path

from .api.install import install
from .api.objects import wrap_all
from .api.releases import RELEASES
from .api.strict import activity
from .command_line import parse_command_line, start_as_vred
from .controls import Controls, open_scene
from .lifetime import lifetime
from .plugins import Plugins
from .quirks import named_quirks
from .session import session
from .terminal import Terminal
from .window import window

_BUSY_PAUSE = 0.0001
_IDLE_PAUSE = 0.001
_QUIET_SECONDS = 0.02


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="simulator", description="A stand-in for VRED's Python API.")
    parser.add_argument("scene", nargs="?", help="a .gltf or .glb file (default: the built-in car)")
    parser.add_argument("--port", type=int, help="the bridge's port; 0 picks a free one")
    parser.add_argument("--fps", type=float, default=60, help="frames a second; 0 is uncapped")
    parser.add_argument("--vred", choices=RELEASES, default="2027.2")
    parser.add_argument("--quirks", default="", help="all, or names with commas between them")
    parser.add_argument("--plugins", type=Path, help="load every .py below this folder, not the bridge")
    parser.add_argument("--window", action="store_true", help="be a VRED with a user interface")
    parser.add_argument("--qt", action="store_true", help="as --window, but drawn by PySide6")
    parser.add_argument("--command-line", type=parse_command_line, help="VRED's own options, as a JSON list")
    parser.add_argument("--exit-with-stdin", action="store_true", help="stop when standard input ends")
    parser.add_argument("--exit-with-parent", action="store_true", help="stop when the parent is killed")
    return parser.parse_args()


def _run_frames(fps: float, terminal: Terminal, times: deque[float], stopped: Callable[[], bool]) -> None:
    start = last_activity = time.perf_counter()
    calls = 0
    while not stopped():
        terminal.run_pending()
        session.run_frame()
        now = time.perf_counter()
        if activity.calls != calls:
            calls, last_activity = activity.calls, now
        if fps > 0:
            time.sleep(max(start + 1 / fps - now, _BUSY_PAUSE))
        else:
            time.sleep(_BUSY_PAUSE if now - last_activity < _QUIET_SECONDS else _IDLE_PAUSE)
        previous, start = start, time.perf_counter()
        times.append(start - previous)


def main() -> int:
    arguments = _parse_arguments()
    parent = os.getppid()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    if arguments.port is not None:
        os.environ["VRED_PORT"] = str(arguments.port)
    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _: signals.append(received))

    try:
        for quirk in named_quirks(arguments.quirks):
            quirk.is_on = True
        if arguments.qt:
            window.use_real_qt()
    except (ValueError, ImportError) as error:
        print(error, file=sys.stderr)
        return 1
    preloaded, names = install(arguments.vred)
    if arguments.window or arguments.qt:
        window.open()
        preloaded |= {"VREDPluginWidget": window.plugin_widget}
    plugins = Plugins(arguments.plugins, preloaded)
    times: deque[float] = deque(maxlen=100_000)
    session.names = names | {"sim": Controls(plugins, times)}
    gc.disable()  # Collecting while a large scene is built doubles the time it takes.
    try:
        open_scene(None if arguments.command_line else arguments.scene)
    except (OSError, ValueError) as error:
        print(f"Cannot load {arguments.scene}: {error}", file=sys.stderr)
        return 1
    wrap_all(session.scene.nodes())
    gc.freeze()
    gc.enable()

    try:
        if arguments.command_line:
            start_as_vred(arguments.command_line, arguments.scene, plugins)
        else:
            plugins.load()
    except (Exception, SystemExit) as error:
        expected = isinstance(error, SystemExit) or type(error).__name__ in ("SettingsError", "StartError")
        print(error if expected else traceback.format_exc().rstrip(), file=sys.stderr)
        plugins.unload()
        return 1
    terminal = Terminal()

    def stopped() -> bool:
        orphaned = arguments.exit_with_parent and os.getppid() != parent
        is_over = lifetime.is_terminated or (arguments.exit_with_stdin and terminal.ended())
        return bool(signals) or orphaned or is_over

    try:
        _run_frames(arguments.fps, terminal, times, stopped)
    finally:
        plugins.unload()
    return 0


if __name__ == "__main__":
    sys.exit(main())
