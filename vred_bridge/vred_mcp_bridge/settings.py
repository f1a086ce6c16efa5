"""The bridge's share of the settings file, which the environment overrides."""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .errors import StartError

SETTINGS_VERSION = 1
FLAGS = dict.fromkeys(["true", "1", "yes", "y", "on", "enabled"], True)
FLAGS |= dict.fromkeys(["false", "0", "no", "n", "off", "disabled"], False)
TOKEN = re.compile(r"[!-~]{16,}")
PLACEHOLDER = re.compile(r"change.?(me|this)|replace|your.?(token|secret)|placeholder|[<>]|^(.)\3*$", re.I)


@dataclass(frozen=True)
class Settings:
    home: str
    port: int
    token: str
    allow_mutations: bool
    allow_save: bool
    save_dir: str
    input_dir: str
    max_request_bytes: int

    @property
    def allows_files(self) -> bool:
        return self.allow_save and bool(self.save_dir)


def whole_if_possible(text: str) -> float:
    """The server cannot tell 8765.0 from 8765."""
    return int(number) if (number := float(text)).is_integer() else number


def read_file(path: Path) -> dict[str, Any]:
    try:
        stored = json.loads(path.read_text(encoding="utf-8-sig"), parse_float=whole_if_possible)
        return {name.upper(): value for name, value in stored.items()}
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, AttributeError) as error:
        raise StartError(f"{path} cannot be read as a JSON object in UTF-8: {error}") from None


def load_settings(home: str) -> Settings:
    stored = read_file(Path(home, "settings.json")) if home else {}
    if str(stored.get("VERSION", SETTINGS_VERSION)) != str(SETTINGS_VERSION):
        raise StartError(f"settings.json in {home} is from a newer vred-mcp")

    def text(name: str, default: str = "") -> str:
        value = os.environ.get(name, "").strip() or stored.get(name)
        return ("" if value is None else str(value).strip()) or default

    def flag(name: str) -> bool:
        value = text(name, "false")
        if value.lower() not in FLAGS:
            raise StartError(f"{name} must be true or false, not {value!r}")
        return FLAGS[value.lower()]

    def number(name: str, default: int, most: int) -> int:
        value = text(name, str(default))
        if not value.isdecimal() or int(value) > most:
            raise StartError(f"{name} must be a whole number up to {most}, not {value!r}")
        return int(value)

    token = text("VRED_BRIDGE_TOKEN")
    if not TOKEN.fullmatch(token) or PLACEHOLDER.search(token):
        raise StartError(
            "VRED_BRIDGE_TOKEN must be a secret of 16 or more ASCII characters; `vred-mcp install` makes one"
        )
    save_dir = text("VRED_ALLOWED_SAVE_DIR")
    return Settings(
        home=home,
        port=number("VRED_PORT", 8765, 65535),
        token=token,
        allow_mutations=flag("VRED_ALLOW_MUTATIONS"),
        allow_save=flag("VRED_ALLOW_SAVE"),
        # Like the other folders, not relative to wherever VRED was started.
        save_dir=save_dir and os.path.join(home, save_dir),
        input_dir=home and os.path.join(home, text("VRED_ALLOWED_INPUT_DIR", "input")),
        max_request_bytes=number("VRED_MAX_REQUEST_BYTES", 16 * 2**20, 2**30),
    )
