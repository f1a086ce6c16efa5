"""Probes of the points on which the bridge works either way. Each module here holds one topic's."""

import pkgutil
from collections.abc import Callable
from importlib import import_module
from typing import Any

_PROBES: list[Any] = []


def probe(quirk: str, question: str) -> Callable[[Any], Any]:
    """Registers a function of a Scratch, which returns True if VRED behaves as the simulator's quirk."""

    def register(check: Any) -> Any:
        check.title, check.quirk = question, quirk
        _PROBES.append(check)
        return check

    return register


def all_probes() -> list[Any]:
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    return _PROBES
