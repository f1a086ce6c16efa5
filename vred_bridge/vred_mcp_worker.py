"""Runs in a headless VRED that has loaded a job's scene: renders until nothing is left, and quits VRED."""

import builtins
import faulthandler
import os
import sys
from importlib import import_module
from pathlib import Path

PACKAGE = "vred_mcp_bridge"
QUIT_S = 30

round_folder, task = Path(os.environ["VRED_MCP_ROUND"]).absolute(), int(os.environ["VRED_MCP_TASK"])
ended = round_folder / f"{task}.ended"


def work() -> None:
    # The job's own copy of the bridge must win over an installed one, which may be of another version.
    if running := builtins.__dict__.pop("vred_mcp_running_bridge", None):
        running.stop()
    for name in [name for name in sys.modules if name.partition(".")[0] == PACKAGE]:
        del sys.modules[name]
    sys.path.insert(0, str(Path(__file__).parent))
    if import_module(f"{PACKAGE}.worker").Worker(round_folder, task).run():
        ended.touch()


try:
    work()
except Exception as error:
    ended.write_text(str(error) or repr(error), encoding="utf-8")
finally:
    # Whether VRED asks a question before it quits is not confirmed, and it must free its licence.
    faulthandler.dump_traceback_later(QUIT_S, exit=True, file=os.open(os.devnull, os.O_WRONLY))
    import_module("vrController").terminateVred()
