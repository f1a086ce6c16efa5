"""The v1 module for animation clips."""

from ..clips import poses_at
from ..model import Node
from ..quirks import Quirk
from ..session import session
from .strict import Module
from .v1 import Pointer

RESET_KEEPS_POSE = Quirk("clip-reset-keeps-pose")


def _clips(name: str | None = None) -> list[Node]:
    clips = [node for node in session.scene.other_root.children if node.kind == "clip"]
    return [clip for clip in clips if name in (None, clip.props.name)]


def _evaluate(name: str, frame: float) -> None:
    for clip in _clips(name)[:1]:
        for node, pose in poses_at(clip, frame):
            session.scene.set_transform(node, pose)


class vrAnimWidgets(Module):
    _frame = 0.0

    def getAnimClips(self) -> list[str]:
        return [clip.props.name for clip in _clips()]

    def getAnimClipNodes(self) -> list[Pointer]:
        return [Pointer(clip) for clip in _clips()]

    def getCurrentFrame(self) -> float:
        return self._frame

    def setCurrentFrame(self, frame: float) -> None:
        self._frame = frame

    def isPlaying(self, name: str) -> bool:
        return any(clip.props.on for clip in _clips(name))

    def playAnim(self, name: str, startFrame: float = 0, endFrame: float = 1e9) -> None:
        _evaluate(name, endFrame)

    def resetAnim(self, name: str) -> None:
        if not RESET_KEEPS_POSE:
            _evaluate(name, 0)
