from typing import Any


class Refusal(Exception):
    """A failure that reaches the server with one of the public error codes."""

    def __init__(self, code: str, message: str, **details: Any) -> None:
        super().__init__(message)
        self.code = code
        self.details = details

    def answer(self) -> dict[str, Any]:
        return {"error": {"code": self.code, "message": str(self), "details": self.details}}


class StartError(Exception):
    """Why the bridge cannot start, in one line."""


def as_refusal(error: BaseException) -> Refusal:
    if isinstance(error, Refusal):
        return error
    return Refusal("VRED_ERROR", f"VRED raised {type(error).__name__}: {error}")
