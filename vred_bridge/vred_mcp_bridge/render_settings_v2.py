"""The render settings that need vrRenderSettingsService, which VRED has from 2027."""

from collections.abc import Callable
from typing import Any

from .vred import vrRenderSettingsService

CURRENT_VIEW = "current"


def read_view() -> Any:
    """The node itself, since two views may share a name."""
    view = vrRenderSettingsService.getSettings().getView()
    return CURRENT_VIEW if view.isNull() else view


def write_view(view: Any) -> None:
    settings = vrRenderSettingsService.getSettings()
    if isinstance(view, str):
        settings.setUseCurrentView()
    else:
        settings.setView(view)


def file_switches() -> list[tuple[str, Callable[[], Any], Callable[[Any], Any]]]:
    """Those that rename, add or merge files, each with its getter and its setter."""
    settings = vrRenderSettingsService.getSettings()
    return [
        ("time stamp", settings.getUseTimeStamp, settings.setUseTimeStamp),
        ("undenoised copy", settings.getKeepUndenoisedImage, settings.setKeepUndenoisedImage),
        (
            "layered file",
            settings.getExportMultiLayerImageForRenderpasses,
            settings.setExportMultiLayerImageForRenderpasses,
        ),
    ]
