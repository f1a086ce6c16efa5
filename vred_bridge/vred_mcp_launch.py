"""Runs in a VRED that vred-mcp has started: starts the bridge, and reports where it listens."""

import builtins
import json
import os
import runpy
from pathlib import Path
from typing import Any

vred: Any = builtins


def start_bridge(port: str) -> Any:
    """It replaces an installed plug-in's bridge, which may be of another version."""
    os.environ["VRED_PORT"] = port
    runpy.run_path(str(Path(__file__).with_name("vred_mcp_plugin.py")))
    return vred.vred_mcp_running_bridge


def start() -> dict[str, Any]:
    scene, opened = os.environ.get("VRED_MCP_LAUNCH_SCENE"), vred.vrFileIOService.getFileName()
    if scene and not (os.path.isfile(opened) and os.path.samefile(scene, opened)):
        return {"reason": "load", "message": f"VRED could not open {scene}."}
    bridge = start_bridge(os.environ["VRED_MCP_LAUNCH_PORT"])
    # A reload of the plug-in keeps the address.
    os.environ["VRED_PORT"] = str(bridge.port)
    return {"port": bridge.port, "instance": bridge.identity["instance"], "file": opened}


def report() -> None:
    try:
        outcome = start()
    except Exception as error:
        outcome = {"reason": "bridge", "message": f"The bridge did not start ({error})."}
    draft = Path(os.environ["VRED_MCP_LAUNCH_DIR"], "report.tmp")
    draft.write_text(json.dumps(outcome), encoding="ascii")
    draft.replace(draft.with_suffix(".json"))


report()
