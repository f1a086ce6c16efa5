"""Script plug-ins, loaded as VRED loads them."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from .quirks import Quirk
from .session import run_guarded, session

_BRIDGE = Path(__file__).resolve().parent.parent / "vred_mcp_plugin.py"

PLUGINS_LOAD_FIRST = Quirk("plugins-load-before-scene")


@contextmanager
def _without_scene() -> Iterator[None]:
    scene = vars(session).pop("scene")
    try:
        yield
    finally:
        session.scene = scene


class Plugins:
    def __init__(self, folder: Path | None, preloaded: dict[str, Any]) -> None:
        self._folder, self._preloaded = folder, preloaded
        self._loaded: list[dict[str, Any]] = []

    def load(self) -> None:
        for file in sorted(self._folder.rglob("*.py")) if self._folder else [_BRIDGE]:
            names = self._preloaded | {"__name__": file.stem}
            if not self._folder:  # Whether VRED sets it is not confirmed, so an installed plug-in gets none.
                names["__file__"] = str(file)
            with _without_scene() if PLUGINS_LOAD_FIRST else nullcontext():
                exec(compile(file.read_text(encoding="utf-8-sig"), str(file), "exec"), names)
            self._loaded.append(names)

    def unload(self, destroy: bool = True) -> None:
        loaded, self._loaded = self._loaded, []
        for names in loaded:
            if destroy and (hook := names.get("onDestroyVREDScriptPlugin")):
                run_guarded(hook)
