"""The small interface that both of VRED's variant APIs are put behind."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

# Names in vrVariantStates.
RELATIVE = ("Next", "NextLoop", "Previous", "PreviousLoop", "Toggle", "ToggleIsolate")
ISOLATING = ("Isolate", "Integrate", "ToggleIsolate")


class State(NamedTuple):
    type: str  # a vrVariantTypes.TargetType name
    target: str
    value: str | None  # the v1 API cannot tell
    items: list[Any]
    valid: bool = True
    relative: bool = False
    isolates: bool = False  # It turns isolation on or off.
    is_pinned: bool = False


class VariantSet(Protocol):
    can_skip_scripts: bool

    def getObjectId(self) -> int: ...
    def getName(self) -> str: ...
    def setName(self, name: str) -> None: ...
    def group(self) -> str | None: ...
    def index(self) -> int: ...
    def move(self, group: str | None, index: int, kept_groups: list[str] | None) -> None:
        """Given `kept_groups`, it deletes the other groups that it leaves empty."""
        ...

    def has_script(self) -> bool: ...
    def states(self) -> list[State]: ...
    def references(self) -> Sequence["VariantSet"]: ...
    def execute(self, scripts: bool, defaults: bool = False) -> None: ...
    def delete(self, empty_groups: int) -> None:
        """Up to that many of the groups around it go too, if it leaves them empty."""
        ...

    def unlisted_hazards(self) -> tuple[list[str], list[str]]:
        """What it may run through references that the API does not show: on request, and in any case."""
        ...

    def unlisted_states(self) -> list[State]:
        """What the set may reach through references that the API does not show."""
        ...
