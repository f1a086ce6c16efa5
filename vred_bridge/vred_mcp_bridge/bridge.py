"""Ties the listener, the queue and a timer together, and knows which scene is open."""

import math
import platform
import secrets
import time
from collections.abc import Callable
from types import GeneratorType
from typing import Any

from . import VERSION
from .activity import Activity, is_paused, refuse_if_paused
from .errors import Refusal
from .extensions import announce
from .fingerprint import fingerprints
from .following import following
from .jobs import Job, JobQueue
from .listener import Listener
from .operations import OPERATIONS, Operation, permitted
from .picture_jobs import PictureJobs
from .picture_times import under_way
from .questions import Questions
from .saves import SaveHistory, file_key
from .settings import load_settings
from .ui import shows_dialog
from .ui.dialog import show_dialog
from .unsupported import Unsupported
from .values import Json, Sliced
from .variants import VARIANT_API
from .vred import qt_core, vrController, vrFileIOService, vrNodeService
from .wire import PROTOCOL, Identity, Load, SceneStamp

TICK_MS = 4


class Bridge:
    def __init__(self, home: str) -> None:
        self.settings = load_settings(home)
        self.jobs = JobQueue()
        self.pictures = PictureJobs(self.jobs)
        self.activity = Activity()
        self.questions = Questions(show_dialog, self.current_epoch)
        # These never wait for the main thread.
        self.immediate: dict[str, Callable[[Json], Json]] = {
            "settle": lambda args: {"result": self.jobs.settle(str(args.get("id")))},
            "picture_status": self.pictures.status,
            "picture_piece": self.pictures.piece,
            "picture_end": self.pictures.end,
            "ask": self.questions.ask,
            "question_status": self.questions.status,
            "question_withdraw": self.questions.withdraw,
        }
        self.listener = Listener(self.settings, self.health, self.rpc)
        self.registration = self.listener.registration
        self.port = self.listener.server_address[1]
        self.vred_version = vrController.getVredVersion()
        self.identity: Identity = {
            "version": VERSION,
            "protocol": PROTOCOL,
            "vred_build": vrController.getVredBuildDate(),
            "instance": self.registration.id,
            "port": self.port,
            "beside": self.registration.beside,
            "run": secrets.token_hex(8),
            "mutations": self.settings.allow_mutations,
            "save": self.settings.allows_files,
            "paused": is_paused(),
        }
        self.saves = SaveHistory(home)
        self.unsupported = Unsupported(home)
        # There may be no scene while plug-ins load, so the timer's first tick takes the first look.
        self.root_id: int | None = None
        self.epoch = self.file = ""
        self.saved_from: list[Load] = []
        # Unlike vrTimer, it belongs to no scene, and does not wait for a frame to be drawn.
        self.timer = qt_core.QTimer()
        self.timer.timeout.connect(self.on_tick)
        self.signals = [
            (vrFileIOService.newScene, self.on_new_scene),
            (vrFileIOService.projectLoadFinished, self.on_loaded),
            (vrFileIOService.projectSaved, self.on_saved),
        ]
        for signal, slot in self.signals:
            signal.connect(slot)
        self.timer.start(TICK_MS)
        self.listener.start()
        vrController.vrLogInfo(f"vred-mcp bridge listening on http://127.0.0.1:{self.port}")

    def stop(self) -> None:
        for signal, slot in self.signals:
            signal.disconnect(slot)
        self.timer.stop()
        self.listener.stop()
        self.jobs.close()
        self.pictures.close()
        self.questions.close()
        fingerprints.forget()

    def on_tick(self) -> None:
        if self.root_id is None:
            self.on_new_scene()
        # Qt's timers go on behind a dialog, even that of a load or a render which the artist has started.
        if not shows_dialog():
            self.jobs.on_frame()
        self.questions.on_frame()

    def on_new_scene(self, *_: Any) -> None:
        # At the bridge's first look, the scene is still the one that it may have followed before a reload.
        if self.root_id is not None:
            following.objects.clear()
        following.epoch = self.epoch = secrets.token_hex(8)
        self.root_id = vrNodeService.getRootNode().getObjectId()
        self.file = vrFileIOService.getFileName()
        self.saved_from = self.saves.origins(self.file)

    def on_loaded(self, file: str, has_succeeded: bool) -> None:
        self.on_new_scene()
        # Otherwise the open scene is still the edited one, whose places are no longer those of its file.
        if has_succeeded and file_key(file) == file_key(self.file):
            following.resume(self.settings.home, self.file)

    def on_saved(self, file: str) -> None:
        following.note_places(self.settings.home, file)
        if file and file_key(file) != file_key(self.file):
            self.saves.record(file, [{"epoch": self.current_epoch(), "file": self.file}, *self.saved_from])
            self.stamp()

    def stamp(self) -> SceneStamp:
        file = vrFileIOService.getFileName()
        if file != self.file:
            self.file, self.saved_from = file, self.saves.origins(file)
        return self.last_stamp()

    def last_stamp(self) -> SceneStamp:
        """Asks VRED nothing, so any thread may call it."""
        instance, beside = self.registration.id, self.registration.beside
        stamp: SceneStamp = {"epoch": self.epoch, "file": self.file, "instance": instance, "port": self.port}
        if beside:
            stamp["beside"] = beside
        if self.saved_from:
            stamp["saved_from"] = self.saved_from
        return stamp

    def current_epoch(self) -> str:
        if vrNodeService.getRootNode().getObjectId() != self.root_id:
            self.on_new_scene()
        return self.epoch

    def current_identity(self) -> Identity:
        return {**self.identity, "paused": is_paused()}

    def health(self) -> Json:
        return {
            "bridge": self.current_identity(),
            "rendering": under_way(),
            "result": {
                "operations": list(OPERATIONS),
                "scene": self.last_stamp(),
                "siblings": self.registration.siblings(),
                "extensions": announce(self.settings),
                "vred_version": self.vred_version,
                "python_version": platform.python_version(),
                "variant_api": VARIANT_API,
                "save_dir": self.settings.save_dir,
                **self.jobs.status(),
            },
        }

    def rpc(self, request: Json) -> Json:
        """Called on an HTTP thread."""
        try:
            with self.activity.visit(request):
                answer = self.answer(request)
        except Refusal as refusal:
            answer = refusal.answer()
        return {"bridge": self.current_identity(), "rendering": under_way(), **answer}

    def answer(self, request: Json) -> Json:
        if immediate := self.immediate.get(request["op"]):
            return immediate(request["args"])
        operation = permitted(request["op"], self.settings)
        steps = self.steps(operation, request)
        if request["op"] == "picture":
            return self.pictures.start(Job(request["id"], steps, math.inf, repeatable=True))
        deadline = time.monotonic() + request["timeout_ms"] / 1000
        return self.jobs.run(Job(request["id"], steps, deadline, operation.flags.repeatable))

    def steps(self, operation: Operation, request: Json) -> Sliced[Json]:
        # Judged when the job starts: a queued one must stop too, and a resent one must get its stored answer.
        refuse_if_paused(operation.flags)
        self.unsupported.refuse(request["op"], request["args"])
        epoch = self.current_epoch()
        is_bound = operation.flags.mutates or not operation.flags.repeatable or "epoch" in request
        if is_bound and request.get("epoch") != epoch:
            raise Refusal("CONFLICT", "Another scene has been opened in VRED since this call began.")
        try:
            result = operation.run(request["args"], self.settings)
            if isinstance(result, GeneratorType):
                result = yield from result
        finally:
            if operation.flags.mutates and request["op"] not in ("picture", "staged_read", "clipping_side"):
                fingerprints.forget()
            if operation.flags.replaces_scene:
                self.on_new_scene()
        self.activity.record_change(request)
        if request["op"] == "selftest_edits":
            self.unsupported.learn(result["checks"])
        if request["op"] == "load":
            following.resume(self.settings.home, self.file)
        if request["op"] == "save":
            # That VRED also signals a save made by a script is not confirmed.
            self.on_saved(request["args"]["path"])
        if operation.flags.repeatable and self.current_epoch() != epoch:
            raise Refusal("CONFLICT", "Another scene was opened in VRED while this one was being read.")
        return {"scene": self.stamp(), "result": result}
