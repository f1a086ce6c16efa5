"""VRED's own command line, and the ways in which its start can fail."""

import argparse
import base64
import json
import os
import time
from contextlib import suppress

from .api.files import open_file
from .lifetime import crash, lifetime
from .plugins import Plugins
from .quirks import Quirk
from .session import session

FAILED_LOAD_SKIPS_POSTPYTHON = Quirk("failed-load-skips-postpython")
HIDDEN_VRED_SKIPS_PLUGINS = Quirk("hidden-vred-skips-plugins")


def parse_command_line(as_json: str) -> argparse.Namespace:
    # source: Vperezmunoz/Vred, the reference's CommandLineParameters
    parser = argparse.ArgumentParser(prog="VRED", allow_abbrev=False, add_help=False)
    parser.add_argument("-insecure_python", action="store_true")
    parser.add_argument("-hide_gui", action="store_true")
    parser.add_argument("-prepython", default="")
    parser.add_argument("-postpython", default="")
    return parser.parse_args(json.loads(as_json))


def _run(code: str) -> None:
    """Statements, or a script in base64."""
    with suppress(ValueError):
        code = base64.b64decode(code, validate=True).decode()
    session.run_script(code)


def start_as_vred(options: argparse.Namespace, scene: str | None, plugins: Plugins) -> None:
    failure = os.environ.get("VRED_SIM_FAIL")
    if failure == "licence":
        # VRED may stay up after this line, so the caller must end it.
        print("No valid license found", flush=True)
        return
    # As was seen on 2027.1, the sandbox stops everything without a word.
    is_allowed = options.insecure_python and "VRED_SECURE_PYTHON" not in os.environ
    if is_allowed:
        if not (options.hide_gui and HIDDEN_VRED_SKIPS_PLUGINS):
            plugins.load()
        _run(options.prepython)
    if failure == "crash":
        time.sleep(lifetime.load_seconds)
        crash()
    is_loaded = scene is None or open_file(scene)
    if is_allowed and (is_loaded or not FAILED_LOAD_SKIPS_POSTPYTHON):
        _run(options.postpython)
