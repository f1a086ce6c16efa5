"""The v1 modules for the application, files, pictures and clipping. Each class becomes a module."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from .. import maths
from ..lifetime import crash, lifetime
from ..long_calls import take_render_time
from ..model import Item, Node
from ..quirks import Quirk
from ..render import draw, scene_options
from ..scene import Scene
from ..session import WINDOW, session
from .files import is_cancelled, merge_file, open_file
from .objects import NULL
from .releases import is_at_least, since
from .strict import Module

UNIT_IS_NOT_MILLIMETRES = Quirk("unit-is-not-millimetres", is_refused=True)
NORMAL_INCLUDES_FLIP = Quirk("clipping-normal-includes-flip", is_refused=True)
REDRAW_SKIPS_TIMERS = Quirk("redraw-skips-timers")
QUITTING_ASKS = Quirk("quitting-asks")


class _Triple:
    def __init__(self, x: float = 0, y: float = 0, z: float = 0) -> None:
        self._values = maths.single((x, y, z))

    def x(self) -> float:
        return self._values[0]

    def y(self) -> float:
        return self._values[1]

    def z(self) -> float:
        return self._values[2]


class Pnt3f(_Triple):
    pass


class Vec3f(_Triple):
    pass


# source: EduardtAlbergII/vred-python-typings:vrOSGTypes.pyi
class vrOSGTypes:
    Pnt3f, Vec3f = Pnt3f, Vec3f


class Pointer(Module):
    """A v1 node or material."""

    def __init__(self, item: Item = NULL) -> None:
        self._item = item

    def getID(self) -> int:
        return self._item.id

    def isValid(self) -> bool:
        return self._item.alive

    def getName(self) -> str:
        return self._item.props.name

    def getBoundingBox(self) -> list[float]:
        """A clip's box spans its time, in seconds."""
        return [0.0, 0.0, 0.0, self._item.props.seconds, 0.0, 0.0]


class vrNodePtr(Module):
    def toNode(self, id: int) -> Pointer:
        return Pointer(session.scene.items.get(id, NULL))


class vrMaterialPtr(Module):
    # source: Vperezmunoz/Vred, skills/vred-python-api/data/19.2/blocks/vrMaterialPtr.txt
    def toMaterial(self, id: int) -> Pointer:
        return Pointer(session.scene.items.get(id, NULL))


class vrController(Module):
    def getVredVersion(self) -> str:
        return f"{float(session.version) - 2008:.1f}"

    def getVredVersionYear(self) -> str:
        return session.version

    def getVredBuildDate(self) -> str:
        return "simulated"

    def getUnitScale(self) -> float:
        return 10.0 if UNIT_IS_NOT_MILLIMETRES else 1.0

    def updateRender(self, force: bool = False) -> None:
        if force:
            session.scene.undrawn.clear()
            if not REDRAW_SKIPS_TIMERS:
                session.run_timers()

    def newScene(self) -> None:
        session.replace_scene(Scene().finish())

    def terminateVred(self) -> None:
        # A VRED that a script ends has nobody to answer its question.
        lifetime.is_terminated = not QUITTING_ASKS

    def crashVred(self, type: int) -> None:
        crash()

    def vrLogInfo(self, text: str) -> None:
        # `vred-mcp simulate` promises the bare line.
        print(text.replace("vred-mcp bridge listening on", "listening on"), flush=True)

    def vrLogWarning(self, text: str) -> None:
        print(text, flush=True)

    def vrLogError(self, text: str) -> None:
        print(text, flush=True)


class vrFileIO(Module):
    def load(self, filenames: list[str], parent: Pointer, newFile: bool, showImportOptions: bool) -> bool:
        if showImportOptions:
            raise RuntimeError("load() would wait for the artist to close the import dialog")
        if newFile and (is_cancelled() or not open_file(filenames[0])):
            return False
        try:
            for file in filenames[1:] if newFile else filenames:
                above = parent._item
                merge_file(file, above if isinstance(above, Node) and above.alive else session.scene.root)
        except (OSError, ValueError):
            return False
        return True


def _capture(filename: str, width: int, height: int) -> None:
    """As in VRED, a failure shows only as a missing file."""
    scene = session.scene
    with scene.as_last_drawn(), suppress(OSError):
        draw(scene, Path(filename), width, height, scene_options(scene)._replace(blank=session.blank))


class vrOSGWidget(Module):
    def getRenderWindowWidth(self, index: int) -> int:
        return WINDOW[0]

    def getRenderWindowHeight(self, index: int) -> int:
        return WINDOW[1]

    def getSceneplatesEnabled(self) -> bool:
        return session.scene.sceneplates_on

    def enableSceneplates(self, state: bool) -> None:
        session.scene.set(session.scene, "sceneplates_on", bool(state))

    def getBackplatesEnabled(self) -> bool:
        return session.scene.backplates_on

    def enableBackplates(self, state: bool) -> None:
        session.scene.set(session.scene, "backplates_on", bool(state))

    def getRaytracingEnabled(self) -> bool:
        return session.scene.render_settings.raytracing

    def enableRaytracing(self, state: bool) -> None:
        session.scene.render_settings = session.scene.render_settings._replace(raytracing=bool(state))

    def createScreenshot(self, filename: str) -> None:
        take_render_time()
        _capture(filename, *WINDOW)


class vrMovieExport(Module):
    _size: tuple[int, int] | None = None
    _no_viewer = _no_sound = False

    def createSnapshotFastInit(self, width: int, height: int, ssf: int | None = None) -> None:
        if ssf is None and not is_at_least(2027):
            raise TypeError("createSnapshotFastInit() takes 3 arguments")
        self._size = (width, height)

    def createSnapshotFast(self, filename: str) -> None:
        if self._size:
            take_render_time()
            _capture(filename, *self._size)

    def createSnapshotFastTerminate(self) -> None:
        self._size = None

    @since(2027)
    def getSnapshotNoShowImage(self) -> bool:
        return self._no_viewer

    def setSnapshotNoShowImage(self, state: bool) -> None:
        self._no_viewer = bool(state)

    @since(2027)
    def getSnapshotNoSound(self) -> bool:
        return self._no_sound

    @since(2027)
    def setSnapshotNoSound(self, state: bool) -> None:
        self._no_sound = bool(state)


class vrClippingModule(Module):
    def _adjust(self, **values: Any) -> None:
        session.scene.set(session.scene, "clipping", session.scene.clipping._replace(**values))

    def getClippingPlaneState(self) -> bool:
        return session.scene.clipping.enabled

    def enableClippingPlane(self, state: bool) -> None:
        self._adjust(enabled=bool(state))

    def getClippingPlanePosition(self) -> Pnt3f:
        return Pnt3f(*session.scene.clipping.position)

    def getClippingPlaneNormal(self) -> Vec3f:
        plane = session.scene.clipping
        return Vec3f(*maths.times(plane.normal, -1 if NORMAL_INCLUDES_FLIP and plane.flipped else 1))

    def getClippingPlaneInvertDirection(self) -> bool:
        return session.scene.clipping.flipped

    def setClippingPlane(self, position: Pnt3f, normal: Vec3f, flipped: bool) -> None:
        self._adjust(position=position._values, normal=normal._values, flipped=bool(flipped))

    def getClippingShowManipulator(self) -> bool:
        return session.scene.clipping.manipulator

    def setClippingShowManipulator(self, state: bool) -> None:
        self._adjust(manipulator=bool(state))
