"""Makes a caller's text fit to show: it must not forge a line, turn others round or fill the screen."""

import unicodedata

BIDI_CONTROLS = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


def is_control(character: str) -> bool:
    kind = unicodedata.category(character)
    return kind in ("Cc", "Cs") or unicodedata.bidirectional(character) in BIDI_CONTROLS


def one_line(value: object, limit: int) -> str:
    """Long text loses its middle, since a path or a sentence says most at its ends."""
    text = str(value)
    if len(text) > limit:
        text = f"{text[: limit // 2]} … {text[-limit // 2 :]}"
    return " ".join("".join(" " if is_control(each) else each for each in text).split())
