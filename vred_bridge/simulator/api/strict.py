"""What makes a call as unforgiving as in VRED: its thread, its argument types, and stale handles."""

import inspect
import time
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from functools import cache, wraps
from threading import get_ident, main_thread
from types import FunctionType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

_MAIN_THREAD = main_thread().ident


@dataclass
class Fault:
    raises: bool
    after: int
    times: float
    stall_s: float = 0


class Activity:
    calls = 0


activity = Activity()
faults: dict[str, Fault] = {}
call_names: set[str] = set()


def require_main_thread(name: str) -> None:
    if get_ident() != _MAIN_THREAD:
        raise RuntimeError(f"{name}() was called off VRED's main thread")


def _is_ignored(name: str) -> bool:
    fault = faults.get(name)
    if not fault or fault.times <= 0:
        return False
    if fault.after > 0:
        fault.after -= 1
        return False
    fault.times -= 1
    if fault.stall_s:
        time.sleep(fault.stall_s)
        return False
    if fault.raises:
        raise RuntimeError(f"simulated failure of {name}()")
    return True


def _test_for(hint: Any) -> Callable[[Any], bool]:
    if hint is Any:
        return lambda _: True
    if isinstance(hint, UnionType) or type(None) in get_args(hint):
        tests = [_test_for(option) for option in get_args(hint)]
        return lambda value: any(test(value) for test in tests)
    if get_origin(hint) is list:
        test = _test_for(get_args(hint)[0])
        return lambda value: isinstance(value, list) and all(map(test, value))
    classes = {float: (float, int), bool: int}.get(hint) or get_origin(hint) or hint
    return lambda value: isinstance(value, classes)


def _checked(function: Callable[..., Any], v2: bool, on_handle: bool) -> Callable[..., Any]:
    name = function.__name__
    call_names.add(name)
    parameters = inspect.signature(function).parameters
    hints = cache(lambda: get_type_hints(function))
    tests = cache(lambda: {key: _test_for(hints().get(key, Any)) for key in parameters})

    def nothing() -> Any:
        hint = hints()["return"]
        return next(iter(hint)) if isinstance(hint, type(Enum)) else None if hint is Any else hint()

    def call_without_arguments(self: Any) -> Any:
        if get_ident() != _MAIN_THREAD:
            require_main_thread(name)
        activity.calls += 1
        if (faults and _is_ignored(name)) or (on_handle and not (self._item.alive or self._item.is_valid)):
            return nothing()
        return function(self)

    def call(*args: Any, **kwargs: Any) -> Any:
        require_main_thread(name)
        activity.calls += 1
        accepted = tests()
        for key in kwargs:
            if key not in parameters or (v2 and parameters[key].default is inspect.Parameter.empty):
                raise TypeError(f"{name}() does not take '{key}' as a keyword")
        for key, value in (*zip(accepted, args, strict=False), *kwargs.items()):
            if not accepted[key](value):
                raise TypeError(f"{name}() was called with {type(value).__name__} for '{key}'")
        if (faults and _is_ignored(name)) or (on_handle and not args[0]._item.is_valid):
            return nothing()
        return function(*args, **kwargs)

    return wraps(function)(call_without_arguments if list(parameters) == ["self"] else call)


def check_methods(cls: type, v2: bool = True, on_handle: bool = False) -> None:
    for name, member in list(vars(cls).items()):
        if isinstance(member, FunctionType) and not name.startswith("_"):
            answers_when_stale = name in ("isNull", "isType", "getObjectId")
            setattr(cls, name, _checked(member, v2, on_handle and not answers_when_stale))


class Service:
    """A v2 service, whose required arguments are positional."""

    def __init_subclass__(cls) -> None:
        check_methods(cls)


class Module:
    """A v1 module or class, which accepts keywords."""

    def __init_subclass__(cls) -> None:
        check_methods(cls, v2=False)
