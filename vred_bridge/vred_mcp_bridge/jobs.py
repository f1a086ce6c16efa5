"""The queue between the HTTP threads and VRED's main thread."""

import threading
import time
from collections import OrderedDict, deque
from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from typing import Any

from .errors import Refusal, as_refusal
from .pace import Pace

Answer = dict[str, Any]

# A job yields this to wait for VRED; any other value only offers a pause.
NEXT_FRAME = object()

MAX_WAITING = 200
ANSWERS_KEPT = 200
IDS_KEPT = 100_000


@dataclass(eq=False)
class Job:
    id: str
    steps: Generator[Any, None, Answer]
    deadline: float
    repeatable: bool  # running it twice does no harm, so nothing about it is kept
    started: bool = False
    slices: int = 0  # those that it filled with work, as against waiting for VRED
    answer: Answer | None = None
    finished: threading.Event = field(default_factory=threading.Event)


def never_started() -> Answer:
    message = "VRED did not get to the request in time, so it never started and nothing was changed."
    return Refusal("REQUEST_TIMEOUT", message, outcome="never_started").answer()


class JobQueue:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._waiting: deque[Job] = deque()
        self._paused: deque[Job] = deque()
        self._open: dict[str, Job] = {}
        self._answers: OrderedDict[str, Answer] = OrderedDict()
        self._succeeded: OrderedDict[str, bool] = OrderedDict()
        self._in_frame = False
        self._pace = Pace()
        self._last_frame = time.monotonic()

    def status(self) -> Answer:
        age_ms = round(1000 * (time.monotonic() - self._last_frame))
        return {"frame_age_ms": age_ms, "open_jobs": len(self._open), "in_job": self._in_frame}

    def run(self, job: Job) -> Answer:
        """Called on an HTTP thread. A repeated id joins the first job or gets its answer."""
        deadline = job.deadline
        with self._lock:
            if job.id in self._succeeded:
                return self._answers.get(job.id) or forgotten(self._succeeded[job.id])
            job = self._open.get(job.id) or self._add(job)
            slices = job.slices
        job.finished.wait(deadline - time.monotonic())
        with self._lock:
            if job.answer is None and not job.started:
                self._cancel(job)
            elif job.answer is None and job.repeatable and job.slices > slices:
                message = "VRED is still reading. Send the request again to go on waiting."
                return Refusal("REQUEST_TIMEOUT", message, outcome="in_progress").answer()
            elif job.answer is None and job.repeatable:
                message = "VRED did not finish reading or drawing in time. Nothing was changed."
                self._finish(job, Refusal("REQUEST_TIMEOUT", message, outcome="abandoned").answer())
        message = "VRED is still working on the request, so its outcome is unknown."
        return job.answer or Refusal("REQUEST_TIMEOUT", message, outcome="unknown").answer()

    def submit(self, job: Job) -> None:
        """Queues a job that no request waits for."""
        with self._lock:
            self._add(job)

    def withdraw(self, job: Job) -> bool:
        """Whether the job was still waiting, and now will never start."""
        with self._lock:
            is_waiting = job.answer is None and not job.started
            if is_waiting:
                self._cancel(job)
            return is_waiting

    def _cancel(self, job: Job) -> None:
        self._waiting.remove(job)
        self._finish(job, never_started())

    def _add(self, job: Job) -> Job:
        if len(self._open) >= MAX_WAITING:
            raise Refusal("LIMIT_EXCEEDED", f"{MAX_WAITING} requests are already waiting for VRED.")
        self._open[job.id] = job
        self._waiting.append(job)
        return job

    def settle(self, job_id: str) -> Answer:
        """What became of a request. One that has not started by now never will."""
        with self._lock:
            job = self._open.get(job_id)
            if job and job.started:
                return {"state": "running"}
            if job:
                self._cancel(job)
            if job_id not in self._succeeded:
                self._keep(job_id, never_started())
            succeeded, answer = self._succeeded[job_id], self._answers.get(job_id)
            return {"state": "done", "succeeded": succeeded, "answer": answer}

    def _finish(self, job: Job, answer: Answer) -> None:
        if job.answer is None:
            job.answer = answer
            del self._open[job.id]
            if not job.repeatable:
                self._keep(job.id, answer)
            job.finished.set()

    def _keep(self, job_id: str, answer: Answer) -> None:
        self._answers[job_id] = answer
        self._succeeded[job_id] = "error" not in answer
        for kept, most in ((self._answers, ANSWERS_KEPT), (self._succeeded, IDS_KEPT)):
            if len(kept) > most:
                kept.popitem(last=False)

    def on_frame(self) -> None:
        """Called on the main thread. A job that redraws makes VRED call it again, from within."""
        if self._in_frame:
            return
        self._in_frame = True
        now = time.monotonic()
        slice_end = now + self._pace.next_slice(now - self._last_frame, bool(self._paused))
        self._last_frame = now
        try:
            self._run_slice(lambda: time.monotonic() < slice_end)
        finally:
            self._in_frame = False

    def _run_slice(self, has_time: Callable[[], bool]) -> None:
        # New jobs go first, so that a long read never holds up a short one; one paused job always moves.
        paused = len(self._paused)
        while self._waiting and has_time() and (job := self._take_waiting()):
            self._advance(job, has_time)
        for turn in range(paused):
            if turn == 0 or has_time():
                self._advance(self._paused.popleft(), has_time)

    def _take_waiting(self) -> Job | None:
        with self._lock:
            while self._waiting:
                job = self._waiting.popleft()
                if time.monotonic() < job.deadline:
                    job.started = True
                    return job
                self._finish(job, never_started())
        return None

    def _advance(self, job: Job, has_time: Callable[[], bool]) -> None:
        if job.answer is not None:
            job.steps.close()
            return
        try:
            while next(job.steps) is not NEXT_FRAME:
                if not has_time():
                    job.slices += 1
                    break
            self._paused.append(job)
            return
        except StopIteration as end:
            answer = end.value
        except (Exception, SystemExit) as error:
            answer = as_refusal(error).answer()
        with self._lock:
            self._finish(job, answer)

    def close(self) -> None:
        with self._lock:
            while self._waiting:
                self._cancel(self._waiting[0])
            for job in list(self._open.values()):
                message = "The bridge was stopped during the request, so its outcome is unknown."
                self._finish(job, Refusal("REQUEST_TIMEOUT", message, outcome="unknown").answer())


def forgotten(succeeded: bool) -> Answer:
    outcome = "succeeded" if succeeded else "failed"
    message = f"This request has already {outcome}; its answer is no longer kept."
    return Refusal("CONFLICT", message, outcome="unknown").answer()
