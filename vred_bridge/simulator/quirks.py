"""Behaviours that Autodesk's reference leaves open. The simulator can go either way on each."""

QUIRKS: "dict[str, Quirk]" = {}


class Quirk:
    """True while it is on. Declare it beside the API that it changes, and test it inside calls.

    `selftest` has a probe of the same name. With one that `is_refused`, the product refuses some work.
    """

    def __init__(self, name: str, is_refused: bool = False) -> None:
        if name in QUIRKS:
            raise ValueError(f"The quirk {name} is declared twice.")
        self.is_refused = is_refused
        self.is_on = False
        QUIRKS[name] = self

    def __bool__(self) -> bool:
        return self.is_on


def named_quirks(names: str) -> list[Quirk]:
    """The quirks in a list with commas. "all" means all that are not refused, and "-NAME" leaves one out."""
    wanted = {name.strip().lower().replace("_", "-") for name in names.split(",")} - {""}
    if unknown := sorted({name.removeprefix("-") for name in wanted} - QUIRKS.keys() - {"all"}):
        raise ValueError(f"Unknown quirk: {', '.join(unknown)}. Use all, or: {', '.join(sorted(QUIRKS))}.")
    if "all" in wanted:
        wanted |= {name for name, quirk in QUIRKS.items() if not quirk.is_refused}
    return [quirk for name, quirk in QUIRKS.items() if name in wanted and f"-{name}" not in wanted]
