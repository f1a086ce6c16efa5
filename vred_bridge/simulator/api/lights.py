"""Lights."""

from ..model import LIGHT_KINDS, Node
from ..session import session
from .enums import LightType
from .nodes import NO_NODE, vrdNode, vrdTransformNode
from .objects import first_named, rounded, wrap, wrap_all
from .qt import QVector3D, to_vector
from .strict import Service


class vrdBaseLightNode(vrdTransformNode, kinds=LIGHT_KINDS):
    """Every light's handle is of this class, whose name stored checkpoints hold. `isType` tells its kind."""

    def isType(self, kind: type) -> bool:
        return isinstance(self, kind) or kind.__name__ == f"vrd{self._item.kind}LightNode"

    def getOn(self) -> bool:
        return self._item.props.on

    def setOn(self, on: bool) -> None:
        self._set("on", bool(on))

    def getIntensity(self) -> float:
        return self._item.props.intensity

    def setIntensity(self, intensity: float) -> None:
        self._set("intensity", rounded(intensity))

    def getDiffuseColor(self) -> QVector3D:
        return to_vector(self._item.props.color)

    def setDiffuseColor(self, color: QVector3D) -> None:
        self._set("color", color.toTuple())

    def getGlossyColor(self) -> QVector3D:
        return to_vector(self._item.props.glossy_color)

    def setGlossyColor(self, color: QVector3D) -> None:
        self._set("glossy_color", color.toTuple())

    def getTemperature(self) -> int:
        return self._item.props.temperature

    def setTemperature(self, kelvin: int) -> None:
        self._set("temperature", kelvin)

    def getUseLightTemperature(self) -> bool:
        return self._item.props.use_temperature

    def setUseLightTemperature(self, use: bool) -> None:
        self._set("use_temperature", bool(use))


# source: vrKernelServices, as a public generator of VRED's stubs lists it
class vrdDirectionalLightNode(vrdBaseLightNode):
    pass


# source: vrKernelServices, as a public generator of VRED's stubs lists it
class vrdPointLightNode(vrdBaseLightNode):
    pass


# source: vrKernelServices, as a public generator of VRED's stubs lists it
class vrdSpotLightNode(vrdBaseLightNode):
    pass


# source: vrKernelServices, as a public generator of VRED's stubs lists it
class vrdRectangularLightNode(vrdBaseLightNode):
    pass


# source: vrKernelServices, as a public generator of VRED's stubs lists it
class vrdDiskLightNode(vrdBaseLightNode):
    pass


# source: vrKernelServices, as a public generator of VRED's stubs lists it
class vrdSphericalLightNode(vrdBaseLightNode):
    pass


# source: vrKernelServices, as a public generator of VRED's stubs lists it
class vrdRayLightNode(vrdBaseLightNode):
    pass


class vrLightService(Service):
    def getAllLights(self, scene_graph: bool) -> list[vrdNode]:
        return wrap_all(light.twin(not scene_graph) for light in session.scene.light_root.children)

    def findLight(self, name: str) -> vrdNode:
        return first_named(session.scene.light_root.children, name, vrdNode)

    def createLight(self, name: str, kind: LightType, parent: vrdNode = NO_NODE) -> vrdNode:
        scene = session.scene
        return wrap(scene.attach_twins(Node(kind.name, name), scene.root, scene.light_root))
