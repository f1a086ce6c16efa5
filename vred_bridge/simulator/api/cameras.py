"""Cameras and viewpoints."""

import math
from typing import Any

from .. import maths
from ..model import Lens, Node, new_camera
from ..scene import framing
from ..session import session
from .enums import CameraProjectionMode, DepthOfFieldMode, FovMode
from .nodes import vrdNode, vrdTransformNode
from .objects import first_named, item_or, rounded, unwrap, view_of, vrdObject, wrap, wrap_all
from .qt import QVector2D, QVector3D, to_vector
from .releases import since
from .strict import Service

_HALF_SENSOR = {"Vertical": 12.0, "Horizontal": 18.0}


class vrCameraFromAtUp:
    def __init__(self, *vectors: QVector3D) -> None:
        if len(vectors) not in (0, 3) or not all(isinstance(vector, QVector3D) for vector in vectors):
            raise TypeError("vrCameraFromAtUp takes three QVector3D")
        self._vectors = vectors or (QVector3D(),) * 3

    def getFrom(self) -> QVector3D:
        return self._vectors[0]

    def getAt(self) -> QVector3D:
        return self._vectors[1]

    def getUp(self) -> QVector3D:
        return self._vectors[2]


def _from_at_up(lens: Lens) -> vrCameraFromAtUp:
    return vrCameraFromAtUp(*map(to_vector, (lens.eye, lens.at, lens.up)))


class vrdTonemapper(vrdObject):
    def getExposure(self) -> float:
        return self._item.props.exposure

    def setExposure(self, value: float) -> None:
        self._set("exposure", rounded(value))

    def getISO(self) -> float:
        return self._item.props.iso

    def setISO(self, value: float) -> None:
        self._set("iso", rounded(value))

    @since(2027)
    def getAutoAdjustISO(self) -> bool:
        return self._item.props.iso_follows

    @since(2027)
    def setAutoAdjustISO(self, value: bool) -> None:
        self._set("iso_follows", bool(value))


class vrdCameraBaseNode(vrdTransformNode):
    def _lens(self) -> Lens:
        return self._item.props.lens

    def _adjust(self, **values: Any) -> None:
        session.scene.set_lens(self._item, self._lens()._replace(**values))

    def _aim(self, value: vrCameraFromAtUp, matrix: maths.Matrix) -> None:
        eye, at, up = (vector.toTuple() for vector in value._vectors)
        session.scene.set_lens(self._item, self._lens()._replace(eye=eye, at=at, up=up).moved(matrix))

    def _space(self) -> maths.Matrix:
        return maths.IDENTITY if self._item.kind == "viewpoint" else self._item.twin(False).parent_world()

    def getFromAtUp(self) -> vrCameraFromAtUp:
        return _from_at_up(self._lens())

    def setFromAtUp(self, value: vrCameraFromAtUp) -> None:
        self._aim(value, maths.IDENTITY)

    def getFromAtUpWorld(self) -> vrCameraFromAtUp:
        return _from_at_up(self._lens().moved(self._space()))

    def setFromAtUpWorld(self, value: vrCameraFromAtUp) -> None:
        self._aim(value, maths.invert(self._space()))

    def getFov(self) -> float:
        return self._lens().fov

    def setFov(self, value: float) -> None:
        self._adjust(fov=rounded(value))

    def getFovMode(self) -> FovMode:
        return FovMode[self._lens().fov_mode]

    def setFovMode(self, mode: FovMode) -> None:
        self._adjust(fov_mode=mode.name)

    def getFocalLength(self) -> float:
        lens = self._lens()
        return rounded(_HALF_SENSOR[lens.fov_mode] / math.tan(math.radians(lens.fov) / 2))

    def setFocalLength(self, value: float) -> None:
        self._adjust(fov=rounded(2 * math.degrees(math.atan2(_HALF_SENSOR[self._lens().fov_mode], value))))

    def getSensorSize(self) -> QVector2D:
        return QVector2D(2 * _HALF_SENSOR["Horizontal"], 2 * _HALF_SENSOR["Vertical"])

    def getTonemapper(self) -> vrdTonemapper:
        return view_of(self._item, vrdTonemapper)

    def setDepthOfField(self, enabled: bool) -> None:
        self._set("depth_of_field", "Always" if enabled else "Off")

    def getDepthOfFieldMode(self) -> DepthOfFieldMode:
        return DepthOfFieldMode[self._item.props.depth_of_field]

    def setDepthOfFieldMode(self, mode: DepthOfFieldMode) -> None:
        self._set("depth_of_field", mode.name)

    def getFStop(self) -> float:
        return self._item.props.f_stop

    def setFStop(self, value: float) -> None:
        props = self._item.props
        if props.depth_of_field != "Off":
            if props.iso_follows:
                self._set("iso", rounded(props.iso * (value / props.f_stop) ** 2))
            self._set("f_stop", rounded(value))

    def getFocusDistance(self) -> float:
        return self._item.props.focus_distance

    def setFocusDistance(self, distance: float) -> None:
        self._set("focus_distance", rounded(distance))

    def getProjectionMode(self) -> CameraProjectionMode:
        return CameraProjectionMode[self._lens().projection]

    def setProjectionMode(self, mode: CameraProjectionMode) -> None:
        self._adjust(projection=mode.name)

    def isOrthographic(self) -> bool:
        return self._lens().projection == "ProjectionOrthographic"

    def getOrthographicSize(self) -> float:
        return self._lens().height

    def setOrthographicSize(self, size: float) -> None:
        self._adjust(height=rounded(size))

    def getNearClippingDistance(self) -> float:
        return self._lens().near

    def setNearClippingDistance(self, value: float) -> None:
        self._adjust(near=rounded(value))

    def getFarClippingDistance(self) -> float:
        return self._lens().far

    def setFarClippingDistance(self, value: float) -> None:
        self._adjust(far=rounded(value))


class vrdViewpointNode(vrdCameraBaseNode, kinds=["viewpoint"]):
    def activate(self, disableTransition: bool = False, blockForAnimation: bool = False) -> None:
        session.go_to(self._item, at_once=disableTransition or blockForAnimation)


class vrdCameraTrackNode(vrdNode, kinds=["track"]):
    def getViewpoints(self) -> list[vrdViewpointNode]:
        return wrap_all(self._item.children)


class vrdCameraNode(vrdCameraBaseNode, kinds=["camera"]):
    def activate(self) -> None:
        session.scene.set(session.scene, "camera", self._item.twin(False))

    def isActive(self) -> bool:
        return session.scene.camera.props is self._item.props

    def getCameraTracks(self) -> list[vrdCameraTrackNode]:
        return wrap_all(self._item.twin(True).children)


def _editor_nodes(kind: str) -> list[Node]:
    return [node for node in session.scene.camera_root.walk() if node.kind == kind]


def _cameras(in_editor: bool) -> list[Node]:
    return [camera.twin(bool(in_editor)) for camera in _editor_nodes("camera")]


_NO_TRACK = vrdCameraTrackNode()


class vrCameraService(Service):
    def getActiveCamera(self, useCameraGraph: bool = False) -> vrdCameraNode:
        return wrap(session.scene.camera.twin(bool(useCameraGraph)))

    def getCameras(self, useCameraGraph: bool = False) -> list[vrdCameraNode]:
        return wrap_all(_cameras(useCameraGraph))

    def getCamera(self, name: str, useCameraGraph: bool = False) -> vrdCameraNode:
        return first_named(_cameras(useCameraGraph), name, vrdCameraNode)

    def getAllCameraTracks(self) -> list[vrdCameraTrackNode]:
        return wrap_all(_editor_nodes("track"))

    def getAllViewpoints(self) -> list[vrdViewpointNode]:
        return wrap_all(_editor_nodes("viewpoint"))

    def getViewpoint(self, name: str) -> vrdViewpointNode:
        return first_named(_editor_nodes("viewpoint"), name, vrdViewpointNode)

    def createCamera(
        self, name: str, mode: CameraProjectionMode = CameraProjectionMode.ProjectionPerspective
    ) -> vrdCameraNode:
        scene = session.scene
        camera = new_camera("camera", name, scene.view()._replace(projection=mode.name))
        return wrap(scene.attach_twins(camera, scene.root, scene.camera_root))

    def createViewpoint(self, name: str, cameraTrack: vrdCameraTrackNode = _NO_TRACK) -> vrdViewpointNode:
        scene = session.scene
        camera = scene.camera.twin(True)
        if not cameraTrack._item.alive and not camera.children:
            scene.attach(camera, Node("track", "Track"))
        track = item_or(cameraTrack, camera.children[0] if camera.children else camera)
        viewpoint = scene.attach(track, new_camera("viewpoint", name, scene.view()))
        scene.copy_look(camera, viewpoint)
        return wrap(viewpoint)

    def zoomToNodes(self, nodes: list[vrdNode]) -> None:
        scene = session.scene
        scene.set_view(framing(scene.view(), maths.union([node.box() for node in unwrap(nodes)])))
