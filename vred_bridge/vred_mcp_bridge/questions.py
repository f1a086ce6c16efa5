"""Yes/No questions for the artist. HTTP threads put them; the main thread shows one at a time."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from .display import one_line
from .errors import Refusal

Json = dict[str, Any]

LAPSE_S = 180
NO_HOLDS_S = 600
POLL_S = 1
# So that a double click cannot answer the next question too.
GAP_S = 0.7
MAX_OPEN = 10
MAX_REASONS = 8


class Dialog(Protocol):
    def close(self) -> object: ...


# Opens a dialog that reports whether Yes was chosen. It gives None where VRED has no window.
ShowDialog = Callable[[str, Callable[[bool], None]], Dialog | None]


@dataclass(eq=False)
class Question:
    subject: str
    epoch: str
    flow: str | None
    text: str
    expires: float
    state: str = "open"
    was_reported: bool = False


def wording(args: Json) -> str:
    reasons = [one_line(reason, 400) for reason in args["reasons"][:MAX_REASONS]]
    if more := len(args["reasons"]) - len(reasons):
        reasons.append(f"There are {more} more reasons.")
    lines = [
        f"Who asks: {one_line(args['caller'], 100)}",
        f"Goal: {one_line(args.get('goal') or 'none was given', 300)}",
        f"Action: {one_line(args['summary'], 400)}",
        "",
        "Why you are asked:",
        *(f"• {reason}" for reason in reasons),
        "",
        "Allow it? Without an answer in three minutes, it is not done.",
    ]
    return "\n".join(lines)


class Questions:
    def __init__(self, show_dialog: ShowDialog, current_epoch: Callable[[], str]) -> None:
        self._show_dialog, self._current_epoch = show_dialog, current_epoch
        self._changed = threading.Condition()
        self._questions: dict[str, Question] = {}
        self._shown: Question | None = None
        self._dialog: Dialog | None = None
        self._next_dialog_at = 0.0

    def ask(self, args: Json) -> Json:
        try:
            key, expires = str(args["id"]), time.monotonic() + LAPSE_S
            asked = Question(args["subject"], args["epoch"], args.get("flow"), wording(args), expires)
        except (KeyError, TypeError) as error:
            raise Refusal("INVALID_ARGUMENTS", f"The question is incomplete: {error}") from None
        with self._changed:
            question = self._questions.get(key)
            if question is None or (question.state in ("open", "yes") and question.subject != asked.subject):
                self._add(key, question := asked)
                self._changed.wait_for(lambda: asked.state != "open" or self._shown is not None, POLL_S)
            question.flow = asked.flow
            if question.state not in ("open", "no"):
                self._questions.pop(key, None)
            return self._report(question)

    def _add(self, key: str, question: Question) -> None:
        self._withdraw(key)
        if self.count("open") >= MAX_OPEN:
            raise Refusal("LIMIT_EXCEEDED", f"{MAX_OPEN} questions are already waiting for the artist.")
        self._questions[key] = question

    def status(self, args: Json) -> Json:
        with self._changed:
            question = self._questions.get(str(args.get("id"))) or Question("", "", None, "", 0, "withdrawn")
            wait_ms = args.get("wait_ms")
            seconds = min(wait_ms / 1000, POLL_S) if isinstance(wait_ms, int | float) else 0
            self._changed.wait_for(lambda: question.state != "open", seconds)
            return self._report(question)

    def _report(self, question: Question) -> Json:
        is_new_no = question.state == "no" and not question.was_reported
        question.was_reported |= is_new_no
        seconds_left = max(0, round(question.expires - time.monotonic()))
        return {"result": {"state": question.state, "seconds_left": seconds_left, "is_new_no": is_new_no}}

    def withdraw(self, args: Json) -> Json:
        with self._changed:
            self._withdraw(str(args.get("id")))
        return {"result": {}}

    def _withdraw(self, key_or_flow: str) -> None:
        for key, question in list(self._questions.items()):
            if key_or_flow in (key, question.flow) and question.state != "no":
                self._settle(self._questions.pop(key), "withdrawn")

    def count(self, state: str) -> int:
        with self._changed:
            return sum(question.state == state for question in self._questions.values())

    def forget_declined(self) -> None:
        with self._changed:
            self._questions = {key: each for key, each in self._questions.items() if each.state != "no"}

    def _settle(self, question: Question, state: str) -> None:
        question.state = state
        question.expires = time.monotonic() + (NO_HOLDS_S if state == "no" else LAPSE_S)
        self._changed.notify_all()

    def _expire(self) -> None:
        epoch, now = self._current_epoch(), time.monotonic()
        for key, question in list(self._questions.items()):
            if question.state == "open" and now > question.expires:
                self._settle(question, "lapsed")
            elif now > question.expires or (question.state == "no" and question.epoch != epoch):
                del self._questions[key]
            elif question.state in ("open", "yes") and question.epoch != epoch:
                self._settle(question, "void")

    def on_frame(self) -> None:
        if not self._questions and not self._shown:
            return
        with self._changed:
            self._expire()
            if self._shown and self._shown.state != "open":
                self._close_dialog()
            waiting = next((each for each in self._questions.values() if each.state == "open"), None)
            if waiting and not self._shown and time.monotonic() >= self._next_dialog_at:
                self._show(waiting)

    def _show(self, question: Question) -> None:
        self._dialog = self._show_dialog(question.text, lambda is_yes: self._on_answer(question, is_yes))
        if self._dialog is None:
            self._settle(question, "no_window")
        else:
            self._shown = question
            self._changed.notify_all()

    def _on_answer(self, question: Question, is_yes: bool) -> None:
        with self._changed:
            self._expire()
            if question.state == "open":
                self._settle(question, "yes" if is_yes else "no")

    def _close_dialog(self) -> None:
        dialog, self._dialog, self._shown = self._dialog, None, None
        self._next_dialog_at = time.monotonic() + GAP_S
        if dialog:
            dialog.close()

    def close(self) -> None:
        with self._changed:
            for key in list(self._questions):
                self._withdraw(key)
            self._close_dialog()
