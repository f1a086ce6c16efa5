"""Pictures as jobs: started, polled, fetched and ended by id, on HTTP threads, while VRED renders.

A finished picture waits on disk until it is ended, so it outlasts the server that asked for it.
"""

import base64
import shutil
import threading
from pathlib import Path

from .errors import Refusal
from .jobs import Answer, Job, JobQueue
from .values import Json

POLL_S = 1
PIECE_BYTES = 2**19
MAX_UNFETCHED = 32


def remove_files(job: Job) -> None:
    if result := (job.answer or {}).get("result"):
        shutil.rmtree(result["folder"], ignore_errors=True)


class PictureJobs:
    def __init__(self, queue: JobQueue) -> None:
        self._queue = queue
        self._lock = threading.Lock()
        self._jobs: dict[str, Job] = {}

    def start(self, job: Job) -> Answer:
        """A repeated id joins the first job."""
        with self._lock:
            if job.id not in self._jobs:
                self._queue.submit(job)
                self._jobs[job.id] = job
            finished = [each for each in self._jobs.values() if each.answer and each.id != job.id]
            for old in finished[:-MAX_UNFETCHED]:
                remove_files(self._jobs.pop(old.id))
        return self.status({"id": job.id})

    def _find(self, args: Json) -> Job:
        if job := self._jobs.get(str(args.get("id"))):
            return job
        raise Refusal("VRED_ERROR", "The bridge no longer has this picture. It may have been restarted.")

    def status(self, args: Json) -> Answer:
        job = self._find(args)
        job.finished.wait(POLL_S)
        return job.answer or {"result": {"has_started": job.started}}

    def piece(self, args: Json) -> Answer:
        files = (self._find(args).answer or {}).get("result", {}).get("files", [])
        path, offset = (
            next((file["path"] for file in files if file["name"] == args.get("name")), None),
            args.get("offset"),
        )
        if path is None or not isinstance(offset, int) or not 0 <= offset < 2**53:
            raise Refusal("INVALID_ARGUMENTS", "This picture has no such file or offset.")
        try:
            with Path(path).open("rb") as file:
                file.seek(offset)
                return {"result": {"data": base64.b64encode(file.read(PIECE_BYTES)).decode()}}
        except OSError as error:
            raise Refusal("VRED_ERROR", f"The picture cannot be read on VRED's machine: {error}") from None

    def end(self, args: Json) -> Answer:
        """VRED has no call that stops a render, so one that has begun stays, for a resumed run to fetch."""
        with self._lock:
            job = self._jobs.get(str(args.get("id")))
            was_waiting = job is not None and self._queue.withdraw(job)
            if job and job.answer and not (args.get("keep_result") and "result" in job.answer):
                remove_files(self._jobs.pop(job.id))
        return {"result": {"was_waiting": was_waiting}}

    def close(self) -> None:
        with self._lock:
            for job in self._jobs.values():
                remove_files(job)
