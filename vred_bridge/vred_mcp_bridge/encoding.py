"""JSON for the wire. A large result is encoded as it is read: all at once, it would stall VRED's frame."""

import json
from collections.abc import Generator, Iterator
from typing import Any

from .errors import Refusal

ROWS_AT_ONCE = 100
# Node.js cannot hold a text of 512 MiB.
MAX_TABLE_BYTES = 256 * 2**20

encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False, check_circular=False).encode


class Encoded(list[bytes]):
    """Pieces that together are one JSON value."""

    def decode(self) -> Any:
        return json.loads(b"".join(self))


def encode_table(steps: Iterator[Any]) -> Generator[None, None, Encoded]:
    """`steps` yields each row in a 1-tuple, or None to pause, and returns the table's other members."""
    pieces, batch, size = Encoded([b'{"rows":[']), [], 0

    def flush() -> None:
        nonlocal size
        if batch:
            pieces.append((("," if len(pieces) > 1 else "") + encode(batch)[1:-1]).encode())
            batch.clear()
            size += len(pieces[-1])
        if size > MAX_TABLE_BYTES:
            raise Refusal("LIMIT_EXCEEDED", "That is over 256 MiB of scene data. Work on a subtree.")

    try:
        while True:
            batch += next(steps) or ()
            if len(batch) >= ROWS_AT_ONCE:
                flush()
            yield
    except StopIteration as end:
        flush()
        pieces.append(f"],{encode(end.value)[1:]}".encode())
    return pieces


def encode_answer(answer: dict[str, Any]) -> list[bytes]:
    result = answer.get("result")
    if not isinstance(result, Encoded):
        return [encode(answer).encode()]
    rest = encode({key: value for key, value in answer.items() if key != "result"})
    return [f'{rest[:-1]},"result":'.encode(), *result, b"}"]
