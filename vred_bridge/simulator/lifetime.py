"""How long the application takes to open a scene, and how it ends."""

import os
from typing import NoReturn

_CRASH_CODE = 139


class Lifetime:
    load_seconds = float(os.environ.get("VRED_SIM_LOAD_SECONDS") or 0)
    is_terminated = False


lifetime = Lifetime()


def crash() -> NoReturn:
    os._exit(_CRASH_CODE)
