"""What older releases lack. Nothing is published of 2025 and 2026, so both get what the 2024.2 stubs show."""

import inspect
import sys
from collections.abc import Callable
from enum import Enum, EnumType
from functools import wraps
from typing import Any, TypeVar

from ..session import session

RELEASES = ["2025", "2026", "2027.0", "2027.2"]

Marked = TypeVar("Marked")


def is_at_least(release: float) -> bool:
    return float(session.version) >= release


def since(release: float, *arguments: str) -> Callable[[Marked], Marked]:
    """Marks a class or a method as missing before a release, or only the last arguments of a method."""

    def mark(target: Any) -> Any:
        target._since = (release, arguments)
        return target

    return mark


def _without(method: Callable[..., Any], arguments: tuple[str, ...]) -> Callable[..., Any]:
    most = len(inspect.signature(method).parameters) - len(arguments)

    @wraps(method)
    def call(*args: Any, **kwargs: Any) -> Any:
        if len(args) > most or kwargs.keys() & arguments:
            raise TypeError(f"{method.__name__}() was called with too many arguments")
        return method(*args, **kwargs)

    return call


def _is_outside_call() -> bool:
    """The simulator itself goes on using its enums as Python's."""
    return sys._getframe(2).f_globals.get("__name__", "").partition(".")[0] not in ("simulator", "enum")


class _OldEnumType(EnumType):
    def __getitem__(cls, name: str) -> Any:
        if _is_outside_call():
            raise TypeError("'Shiboken.EnumType' object is not subscriptable")
        return super().__getitem__(name)


def _old_name(member: Enum) -> str | bytes:
    return member._name_.encode() if _is_outside_call() else member._name_


def _make_old_style(enum: Any) -> None:
    """Before PySide 6.4 an enum cannot be indexed, and a member's name is bytes."""
    enum.__class__ = _OldEnumType
    enum.name = property(_old_name)


def as_released(classes: dict[str, Any]) -> dict[str, Any]:
    """The classes that the simulated release has, cut down to the members that it has."""
    for cls in classes.values():
        for name, member in list(vars(cls).items()):
            release, arguments = getattr(member, "_since", (0, ()))
            if isinstance(member, EnumType) and not is_at_least(2027):
                _make_old_style(member)
            elif arguments and not is_at_least(release):
                setattr(cls, name, _without(member, arguments))
            elif not is_at_least(release):
                delattr(cls, name)
    return {name: cls for name, cls in classes.items() if is_at_least(getattr(cls, "_since", (0,))[0])}
