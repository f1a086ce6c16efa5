"""Renders a job's images in a headless VRED that has loaded the job's copy of the scene."""

import faulthandler
import json
import os
import time
from pathlib import Path
from typing import Any

from .errors import Refusal, as_refusal
from .fingerprint import fingerprints
from .inventory import Inventory, digest, label
from .picture import take_picture
from .read import read
from .tries import Tries, Try, write_whole
from .values import is_target, without_pause
from .vred import vrFileIOService
from .wire import Target

PNG_END = b"IEND\xaeB`\x82"


def is_cut_short(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - len(PNG_END)))
        return path.suffix == ".png" and file.read() != PNG_END


class Worker:
    def __init__(self, round_folder: Path, task: int) -> None:
        self.job = round_folder.parent.parent
        self.name = f"{round_folder.name}-{task}"
        self.manifest = json.loads((self.job / "manifest.json").read_bytes())
        tasks = json.loads((round_folder / "round.json").read_bytes())["tasks"]
        self.tries = Tries(
            round_folder, task, tasks, len(self.manifest["images"]), self.manifest["max_tries"]
        )
        self.objects = self.find_objects()
        self.fingerprint = without_pause(fingerprints.read())

    def find_objects(self) -> dict[tuple[str, int], Target]:
        """Refuses any scene but the planned one, since what VRED keeps in a copy is not confirmed."""
        opened = vrFileIOService.getFileName()
        if not (os.path.isfile(opened) and os.path.samefile(opened, self.job / "scene.vpb")):
            raise Refusal("VRED_ERROR", "VRED could not open the copy of the scene.")
        inventory, objects, lacking = Inventory(), {}, []
        for part, planned in self.manifest["digests"].items():
            if inventory.digests[part] != planned:
                raise Refusal("CONFLICT", f"The copy differs from the open scene in its {part}.")
        for target, key in self.manifest["objects"]:
            objects[target["kind"], target["id"]] = found = inventory.find(target, key)
            lacking += [] if found else [f"the {label(target)}"]
        if lacking:
            raise Refusal("CONFLICT", f"The copy lacks, or has changed, {', '.join(lacking[:10])}.")
        return objects

    def translated(self, value: Any) -> Any:
        """With this scene's objects, and this machine's paths."""
        if isinstance(value, list):
            return [self.translated(item) for item in value]
        if not isinstance(value, dict):
            return value
        parts = {key: self.translated(item) for key, item in value.items()}
        if is_target(value):
            return parts | self.objects.get((value["kind"], value["id"]), {})
        if asset := self.manifest["assets"].get(str(value.get("image"))):
            parts["image"] = (self.job / asset).as_posix()
        return parts

    def save_meshes(self, borderline: list[Any]) -> str:
        """The server judges by these whether the model is in view, and may have no VRED to ask by then."""
        targets = [each["target"] for each in borderline]
        name = f"images/{self.name}-{digest(targets)}.json"
        if not (self.job / name).exists():
            query = self.manifest["mesh_query"] | {"targets": targets}
            rows = without_pause(read({"meshes": query})).decode()["meshes"]["rows"]
            write_whole(self.job / name, json.dumps(rows))
        return name

    def render(self, attempt: Try) -> bool:
        """Gives whether the scene is still as it was loaded."""
        values = self.manifest["values"]
        planned = {key: values[index] for key, index in self.manifest["images"][attempt.image].items()}
        # Without a window there may be no viewport, so a draft too goes through the file renderer.
        args: Any = {"render": {}} | self.translated(planned)
        started = time.monotonic()
        taken = take_picture(args, self.job / "images" / f"{self.name}-{attempt}")
        files = {file["name"]: Path(file["path"]) for file in taken["files"]}
        if any(is_cut_short(path) for path in files.values()):
            raise Refusal("VRED_ERROR", "VRED's file was cut short.")
        subject, sets = taken["subject"], planned.get("execute", {}).get("sets", [])
        unseen = [each["id"] for each in sets if self.translated(each)["id"] in taken.get("unseen_sets", [])]
        result = {
            "seconds": time.monotonic() - started,
            "files": {name: path.relative_to(self.job).as_posix() for name, path in files.items()},
            "evidence": {"camera": taken["camera"], "subject": subject, "unseen_sets": unseen},
        }
        if subject["borderline"] and not subject["in_view"]:
            result["meshes"] = self.save_meshes(subject["borderline"])
        write_whole(self.tries.file(attempt, "done"), json.dumps(result))
        # What a script does is not put back.
        has_lasting_effects = planned.get("execute", {}).get("confirmed")
        return not has_lasting_effects or without_pause(fingerprints.read()) == self.fingerprint

    def run(self) -> bool:
        """Gives False if a fresh VRED must go on, since this one's scene has changed."""
        for attempt in self.tries.claims():
            with self.tries.file(attempt, "claim").open("w") as claim:
                # This watchdog needs no Python thread, which a render may stop. It leaves word in the claim.
                faulthandler.dump_traceback_later(self.manifest["image_timeout_s"], exit=True, file=claim)
                try:
                    is_intact = self.render(attempt)
                except Exception as error:
                    self.tries.fail(attempt, str(as_refusal(error)))
                    is_intact = not as_refusal(error).details.get("not_restored")
                finally:
                    faulthandler.cancel_dump_traceback_later()
            if not is_intact:
                return False
        return True
