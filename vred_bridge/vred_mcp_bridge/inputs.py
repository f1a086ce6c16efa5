"""Files of the server's input folder, read where they are or else sent over in pieces."""

import base64
import os
import re
import shutil
import time
from contextlib import suppress
from pathlib import Path

from .errors import Refusal
from .paths import allowed_path
from .settings import Settings
from .wire import FindInputArgs, UploadArgs, Written

MAX_UPLOAD_BYTES = 2 * 2**30
UPLOAD_LIFE_S = 7 * 24 * 3600


def uploads_folder(settings: Settings) -> str:
    return settings.home and os.path.join(settings.home, "uploads")


def judged(path: str, folder: str, settings: Settings, action: str) -> str:
    is_limited = action != "show" and not settings.allow_save
    return allowed_path(path, "import without file operations" if is_limited else action, folder)


def readable_input(path: str, settings: Settings, action: str = "import") -> str | None:
    for folder in (settings.input_dir, uploads_folder(settings)):
        with suppress(Refusal):
            if (
                folder
                and os.path.isabs(path)
                and os.path.isfile(real := judged(path, folder, settings, action))
            ):
                return real
    return None


def action_of(args: FindInputArgs) -> str:
    return "show" if args.get("action") == "show" else "import"


def upload_of(args: FindInputArgs, settings: Settings) -> Written:
    if not (settings.home and re.fullmatch(r"[\w-]{8,64}", args["key"], re.ASCII)):
        raise Refusal("PATH_NOT_ALLOWED", f"The bridge has no place to keep a copy of {args['name']}.")
    folder = os.path.join(uploads_folder(settings), args["key"])
    path = judged(os.path.basename(args["name"]), folder, settings, action_of(args))
    return {"path": path, "bytes": os.path.getsize(path) if os.path.isfile(path) else 0}


def find_input(args: FindInputArgs, settings: Settings) -> Written:
    real = readable_input(args["path"], settings, action_of(args))
    return {"path": real, "bytes": os.path.getsize(real)} if real else upload_of(args, settings)


def upload(args: UploadArgs, settings: Settings) -> Written:
    present, data = upload_of(args, settings), base64.b64decode(args["data"])
    if present["bytes"] != args["offset"]:
        raise Refusal("CONFLICT", f"Another call is sending {args['name']} too. Try again.")
    if args["offset"] + len(data) > MAX_UPLOAD_BYTES:
        raise Refusal("LIMIT_EXCEEDED", f"{args['name']} is too large to send. Put it in the save folder.")
    if args["offset"] == 0:
        for old in Path(uploads_folder(settings)).glob("*"):
            if time.time() - old.stat().st_mtime > UPLOAD_LIFE_S:
                shutil.rmtree(old, ignore_errors=True)
        os.makedirs(os.path.dirname(present["path"]), exist_ok=True)
    with open(present["path"], "ab") as file:
        file.write(data)
    return upload_of(args, settings)
