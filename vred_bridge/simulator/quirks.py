"""Behaviours that Autodesk's reference leaves open. The simulator can go either way on each."""

QUIRKS: "dict[str, Quirk]" = {}


class Quirk:
    """True while it is on. Declare it beside the API that it changes, and test it inside calls.

    `selftest` has a probe of the same name, unless `no_probe` says why none is possible.
    """

    def __init__(self, name: str, no_probe: str | None = None) -> None:
        if name in QUIRKS:
            raise ValueError(f"The quirk {name} is declared twice.")
        self.no_probe = no_probe
        self.is_on = False
        QUIRKS[name] = self

    def __bool__(self) -> bool:
        return self.is_on


def named_quirks(names: str) -> list[Quirk]:
    """The quirks in a list with commas, in which "all" means every one and "-NAME" leaves one out."""
    wanted = {name.strip().lower().replace("_", "-") for name in names.split(",")} - {""}
    if unknown := sorted({name.removeprefix("-") for name in wanted} - QUIRKS.keys() - {"all"}):
        raise ValueError(f"Unknown quirk: {', '.join(unknown)}. Use all, or: {', '.join(sorted(QUIRKS))}.")
    return [quirk for name, quirk in QUIRKS.items() if {name, "all"} & wanted and f"-{name}" not in wanted]
