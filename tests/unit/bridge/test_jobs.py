import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

from vred_mcp_bridge import jobs
from vred_mcp_bridge.errors import Refusal
from vred_mcp_bridge.jobs import NEXT_FRAME, Job, JobQueue


def outcome(answer):
    return answer["error"]["code"], answer["error"]["details"].get("outcome")


class JobQueueTest(unittest.TestCase):
    def setUp(self):
        self.queue, self.ran = JobQueue(), []
        self.threads = self.enterContext(ThreadPoolExecutor())
        self.addCleanup(self.queue.close)

    def steps(self, name, frames=0):
        self.ran.append(name)
        for _ in range(frames):
            yield NEXT_FRAME
        return {"result": name}

    def job(self, name, steps=None, seconds=60, repeatable=False):
        return Job(name, steps or self.steps(name), time.monotonic() + seconds, repeatable)

    def send(self, job):
        """Queues a job from another thread, as a request does, and gives its future answer."""
        before = self.queue.status()["open_jobs"]
        future = self.threads.submit(self.queue.run, job)
        while self.queue.status()["open_jobs"] == before and not future.done():
            time.sleep(0.001)
        return future

    def start(self, job):
        future = self.send(job)
        while not job.started:
            self.queue.on_frame()
        return future

    def finish(self, future):
        while not future.done():
            self.queue.on_frame()
            time.sleep(0.001)
        return future.result()

    def test_jobs_wait_for_a_frame_and_run_in_order(self):
        futures = [self.send(self.job(name)) for name in "abc"]
        self.assertEqual(self.ran, [])
        self.assertEqual([self.finish(future)["result"] for future in futures], list("abc"))
        self.assertEqual(self.ran, list("abc"))

    def test_a_repeated_id_gets_the_first_answer_without_running(self):
        self.finish(self.send(self.job("a")))
        self.assertEqual(self.queue.run(self.job("a", self.steps("again"))), {"result": "a"})
        self.assertEqual(self.ran, ["a"])

    def test_a_repeatable_job_runs_each_time(self):
        for _ in range(2):
            self.finish(self.send(self.job("a", repeatable=True)))
        self.assertEqual(self.ran, ["a", "a"])

    def test_an_id_outlives_its_answer(self):
        with patch.object(jobs, "ANSWERS_KEPT", 1):
            for name in "ab":
                self.finish(self.send(self.job(name)))
        self.assertEqual(outcome(self.queue.run(self.job("a"))), ("CONFLICT", "unknown"))
        self.assertEqual(self.ran, ["a", "b"])

    def test_a_job_that_timed_out_in_the_queue_never_runs(self):
        answer = self.queue.run(self.job("a", seconds=0))
        self.queue.on_frame()
        self.assertEqual((outcome(answer), self.ran), (("REQUEST_TIMEOUT", "never_started"), []))

    def test_a_started_edit_goes_on_after_a_time_out_and_can_be_looked_up(self):
        first = self.start(self.job("a", self.steps("a", frames=2)))
        self.assertEqual(outcome(self.queue.run(self.job("a", seconds=0))), ("REQUEST_TIMEOUT", "unknown"))
        self.assertEqual(self.queue.settle("a"), {"state": "running"})
        answer = self.finish(first)
        self.assertEqual(self.queue.settle("a"), {"state": "done", "succeeded": True, "answer": answer})

    def test_an_abandoned_read_is_stopped_and_cleans_up(self):
        def endless():
            try:
                while True:
                    yield NEXT_FRAME
            finally:
                self.ran.append("cleaned up")

        self.start(self.job("a", endless(), repeatable=True))
        self.assertEqual(outcome(self.queue.run(self.job("a", seconds=0))), ("REQUEST_TIMEOUT", "abandoned"))
        self.queue.on_frame()
        self.assertEqual(self.ran, ["cleaned up"])

    def test_a_read_that_makes_progress_outlasts_its_limit_and_is_joined_again(self):
        def long_read():
            self.ran.append("read")
            while "enough" not in self.ran:
                yield
            return {"result": "rows"}

        job = self.job("a", long_read(), repeatable=True)
        first = self.start(job)
        late = self.threads.submit(self.queue.run, self.job("a", seconds=0.5, repeatable=True))
        self.assertEqual(outcome(self.finish(late)), ("REQUEST_TIMEOUT", "in_progress"))
        self.ran.append("enough")
        self.assertEqual((self.finish(first), self.ran), ({"result": "rows"}, ["read", "enough"]))

    def test_a_job_that_was_settled_never_starts_even_if_it_arrives_later(self):
        waiting = self.send(self.job("waiting"))
        for name in ("waiting", "late"):
            self.assertFalse(self.queue.settle(name)["succeeded"])
        for answer in (waiting.result(), self.queue.run(self.job("late"))):
            self.assertEqual(outcome(answer), ("REQUEST_TIMEOUT", "never_started"))
        self.queue.on_frame()
        self.assertEqual(self.ran, [])

    def test_a_long_job_does_not_hold_up_a_short_one(self):
        long = self.start(self.job("long", self.steps("long", frames=10**9)))
        self.assertEqual(self.finish(self.send(self.job("short"))), {"result": "short"})
        self.assertFalse(long.done())

    def test_a_frame_within_a_job_lets_no_other_job_in(self):
        def redraw():
            self.queue.on_frame()
            return (yield from self.steps("outer"))

        self.send(self.job("outer", redraw()))
        self.finish(self.send(self.job("inner")))
        self.assertEqual(self.ran, ["outer", "inner"])

    def test_an_exception_becomes_the_answer(self):
        def failing(error):
            yield
            raise error

        errors = [
            (Refusal("NOT_FOUND", "Gone."), "NOT_FOUND"),
            (KeyError(), "VRED_ERROR"),
            (SystemExit(), "VRED_ERROR"),
        ]
        for error, code in errors:
            answer = self.finish(self.send(self.job(repr(error), failing(error))))
            self.assertEqual(answer["error"]["code"], code)

    def test_a_full_queue_refuses(self):
        with patch.object(jobs, "MAX_WAITING", 1):
            self.send(self.job("a"))
            with self.assertRaises(Refusal) as refused:
                self.queue.run(self.job("b"))
            self.assertEqual(refused.exception.code, "LIMIT_EXCEEDED")

    def test_closing_says_which_jobs_had_started(self):
        started = self.start(self.job("a", self.steps("a", frames=1)))
        waiting = self.send(self.job("b"))
        self.queue.close()
        self.assertEqual(
            [outcome(each.result())[1] for each in (started, waiting)], ["unknown", "never_started"]
        )
