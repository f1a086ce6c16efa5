"""The script plug-in that VRED runs: it starts the vred-mcp bridge, replacing any running one."""

import builtins
import importlib
import os
import sys
from contextlib import suppress
from pathlib import Path

# `vred-mcp install` fills these in, since VRED may run this file without `__file__`.
PACKAGE_PATH = ""
HOME = ""

PACKAGE = "vred_mcp_bridge"


def stop_vred_mcp_bridge() -> None:
    if running := builtins.__dict__.pop("vred_mcp_running_bridge", None):
        running.stop()
    if panel := builtins.__dict__.pop("vred_mcp_panel", None):
        # VRED may have destroyed the plug-in's widget first.
        with suppress(RuntimeError):
            panel.close()


def show_panel(bridge: object, failure: str = "") -> None:
    """The bridge works without the panel, so a fault here is only printed."""
    # Only an installed plug-in is given the widget. A launched bridge that replaces it uses the same one.
    if given := globals().get("VREDPluginWidget"):
        builtins.__dict__["vred_mcp_plugin_widget"] = given
    host = builtins.__dict__.get("vred_mcp_plugin_widget")
    try:
        module = importlib.import_module(f"{PACKAGE}.ui.panel")
        builtins.__dict__["vred_mcp_panel"] = module.open_panel(host, bridge, failure)
    except Exception as error:
        print(f"vred-mcp has no panel: {error}")


def start_vred_mcp_bridge() -> None:
    stop_vred_mcp_bridge()
    path = PACKAGE_PATH or os.path.dirname(os.path.abspath(__file__))
    # First, so that no copy loaded earlier from another place wins.
    sys.path[:] = [path, *(other for other in sys.path if other != path)]
    # Forget the old modules, so that an upgrade runs without restarting VRED.
    for name in [name for name in sys.modules if name.partition(".")[0] == PACKAGE]:
        del sys.modules[name]
    importlib.invalidate_caches()
    try:
        bridge = importlib.import_module(f"{PACKAGE}.bridge").Bridge(os.environ.get("VRED_MCP_HOME") or HOME)
    except Exception as error:
        show_panel(None, str(error))
        raise
    # This file's globals die with a reload or a new scene; builtins do not.
    builtins.__dict__["vred_mcp_running_bridge"] = bridge
    show_panel(bridge)


def onDestroyVREDScriptPlugin() -> None:
    stop_vred_mcp_bridge()


def start_and_record_failure() -> None:
    """A plug-in can fail unseen, so the reason is kept for `vred-mcp doctor`."""
    note = Path(HOME, "plugin-error.txt")
    try:
        start_vred_mcp_bridge()
    except Exception as error:
        with suppress(Exception):
            note.write_text(f"{type(error).__name__}: {error}", encoding="utf-8")
        raise
    with suppress(Exception):
        note.unlink(missing_ok=True)


if "VRED_MCP_ROUND" in os.environ:
    print("vred-mcp: this VRED is a render worker, so the bridge does not listen.")
elif HOME:
    start_and_record_failure()
else:
    start_vred_mcp_bridge()
