"""Probes of the points on which the bridge works either way. Each module here holds one topic's."""

import pkgutil
from collections.abc import Callable
from importlib import import_module
from typing import Any

from ...observations import observed
from ..outcome import NotRun

_PROBES: list[Any] = []


def probe(quirk: str, question: str) -> Callable[[Any], Any]:
    """Registers a function of a Scratch, which returns True if VRED behaves as the simulator's quirk."""

    def register(check: Any) -> Any:
        check.title, check.quirk = question, quirk
        _PROBES.append(check)
        return check

    return register


def unprovoked(quirk: str, question: str, reason: str, shown_by: str = "") -> None:
    """For what selftest must not try. It reports what the bridge has seen meanwhile, or else the reason."""

    @probe(quirk, question)
    def check(_: Any) -> bool:
        if quirk not in observed:
            raise NotRun(
                reason + (f"; for an answer, {shown_by}, then run selftest again" if shown_by else "")
            )
        return observed[quirk]


def all_probes() -> list[Any]:
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    return _PROBES
