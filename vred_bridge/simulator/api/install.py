"""Put VRED's names where VRED puts them."""

import builtins
import sys
from types import ModuleType
from typing import Any

from ..session import session
from ..window import window
from . import (
    animation,
    annotations,
    cameras,
    enums,
    files,
    geometry,
    input_events,
    lights,
    material_service,
    materials,
    metadata,
    node_services,
    nodes,
    object_service,
    objects,
    optimize,
    paint_layers,
    poses,
    render_settings,
    sceneplates,
    undo,
    v1,
    v1_rendering,
    v1_variants,
    variant_service,
    widgets,
)
from .qt import QImage, QMatrix4x4, QVector3D
from .releases import as_released, is_at_least
from .timer import QTimer, vrTimer


def _module(name: str, members: dict[str, Any]) -> ModuleType:
    module = sys.modules[name] = ModuleType(name)
    vars(module).update(members)
    return module


def _classes(*modules: ModuleType) -> dict[str, Any]:
    return {
        name: value
        for module in modules
        for name, value in vars(module).items()
        if name.startswith("vr") and value.__module__ == module.__name__
    }


def install(version: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """Returns the names that a plug-in's entry file starts with, and those of the Terminal."""
    session.version = version
    kernel = _classes(objects, object_service, nodes, node_services, poses, geometry, cameras, lights)
    kernel |= _classes(materials, material_service, paint_layers, sceneplates, render_settings)
    kernel |= _classes(annotations, metadata, undo, files) | {each.__name__: each for each in enums.HOLDERS}
    if is_at_least(2027.2):
        kernel |= _classes(variant_service) | {each.__name__: each for each in enums.VARIANT_HOLDERS}
        kernel["vrVariantStates"] = type("vrVariantStates", (), enums.variant_states())
    kernel = as_released(kernel)
    # The module holds a service's class, on which calls fail; the working instance is a built-in.
    _module("vrKernelServices", kernel)
    services = {name: cls() for name, cls in kernel.items() if name.endswith("Service")}
    for name, service in services.items():
        setattr(builtins, name, service)
    preloaded = {name: value for name, value in kernel.items() if name not in services}

    qt = {"QVector3D": QVector3D, "QMatrix4x4": QMatrix4x4}
    if window.is_real:
        # The simulator's API speaks in its own vectors.
        vars(sys.modules["PySide6.QtGui"]).update(qt)
    else:
        gui = qt | {"QImage": QImage, "QGuiApplication": input_events.QGuiApplication}
        core = {
            "QTimer": QTimer,
            "Qt": widgets.Qt,
            "QObject": input_events.QObject,
            "QEvent": input_events.QEvent,
        }
        parts = {"QtGui": gui, "QtCore": core, "QtWidgets": vars(widgets)}
        _module(
            "PySide6", {"__path__": []} | {name: _module(f"PySide6.{name}", parts[name]) for name in parts}
        )
    modules: dict[str, dict[str, Any]] = {}
    for name, cls in as_released(_classes(animation, optimize, v1, v1_rendering, v1_variants)).items():
        instance = cls()
        modules[name] = {key: getattr(instance, key) for key in vars(cls) if not key.startswith("_")}
    modules["vrTimer"] = {"vrTimer": vrTimer}
    # source: EduardtAlbergII/vred-python-typings vrVariantSetPtr.pyi
    modules["vrVariantSetPtr"] = {"vrVariantSet": v1_variants.VariantSet}
    terminal = preloaded | qt
    for name, members in modules.items():
        terminal |= {name: _module(name, members)} | members
    return preloaded, terminal
