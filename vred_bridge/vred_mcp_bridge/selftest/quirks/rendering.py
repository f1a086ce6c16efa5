"""What VRED does while it renders, and what it writes."""

import shutil
import threading
import time
from itertools import pairwise
from pathlib import Path

from ...capture import STEM
from ...observations import observed, observing_dialogs, on_each_tick
from ...render_settings import applied, read_renderer, service_view
from ...thumbnails import SIZE
from ...values import Json
from ...vred import (
    vrCameraService,
    vrController,
    vrNodeService,
    vrRenderSettings,
    vrRenderSettingsService,
    vrScenegraphService,
)
from ..outcome import NotRun
from ..scratch import Scratch
from . import probe

# Samples enough for a tiny picture to take longer than a thread would wait for its turn.
SLOW_RENDER = {"samples": 8192, "time_limit_s": 1}
SILENCE_S = 0.15
# Up to here, switching to ray tracing takes a moment. On a whole car it can take minutes.
FEW_TRIANGLES = 200_000


def render(scratch: Scratch, order: Json) -> dict[str, Path]:
    result = scratch.run("picture", {"width": SIZE[0], "height": SIZE[1], "render": order})
    shutil.rmtree(result["folder"], ignore_errors=True)
    return {file["name"]: Path(file["path"]) for file in result["files"]}


@probe("redraw-skips-timers", "Does a forced redraw leave Qt's timers waiting?")
def redraw_skips_timers(_: Scratch) -> bool:
    ticks: list[None] = []
    with on_each_tick(lambda: ticks.append(None)):
        vrController.updateRender(True)
    return not ticks


@probe("render-shows-dialog", "Does rendering to a file open a modal dialog?")
def render_shows_dialog(scratch: Scratch) -> bool:
    with observing_dialogs("render-shows-dialog"):
        render(scratch, {"samples": 1})
    return observed.pop("render-shows-dialog")


def render_silences_thread(scratch: Scratch) -> bool:
    beats, is_done = [time.monotonic()], threading.Event()

    def beat() -> None:
        while not is_done.wait(0.01):
            beats.append(time.monotonic())

    threading.Thread(target=beat, daemon=True).start()
    try:
        render(scratch, SLOW_RENDER)
    finally:
        is_done.set()
    times = [*beats, time.monotonic()]
    if times[-1] - times[0] < SILENCE_S:
        raise NotRun("the render ended too soon to tell")
    return any(later - earlier > SILENCE_S for earlier, later in pairwise(times))


@probe("long-calls-stop-threads", "Does a long call keep Python's lock, so that no other thread runs?")
def long_calls_stop_threads(scratch: Scratch) -> bool:
    # A busy machine can keep a thread waiting too, but hardly every time.
    return all(render_silences_thread(scratch) for _ in range(3))


@probe("passes-beside-plain-image", "With render passes, does the image itself keep its plain name?")
def passes_beside_plain_image(scratch: Scratch) -> bool:
    triangles = vrScenegraphService.getNodeInfo([vrNodeService.getRootNode()]).getTriangles()
    if triangles > FEW_TRIANGLES and not read_renderer()["is_raytracing"]:
        raise NotRun("switching so large a scene to ray tracing can take minutes; run this in a new scene")
    return (
        render(scratch, {"renderer": "raytracing", "samples": 1, "passes": ["depth"]})["beauty"].stem == STEM
    )


@probe("render-views-are-separate", "Do the two render APIs each keep a view of their own?")
def render_views_are_separate(scratch: Scratch) -> bool:
    if not vrRenderSettingsService:
        raise NotRun("this VRED has no vrRenderSettingsService")
    camera = scratch.camera()
    with applied([view._replace(wanted=vrCameraService.getActiveCamera(True)) for view in service_view()]):
        return vrRenderSettings.getRenderView() != camera.getName()
