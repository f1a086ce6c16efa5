"""The layers of a car paint. Their setters edit the material itself."""

from .objects import rounded, vrdObject
from .qt import QVector3D, to_vector


class vrdClearcoat(vrdObject):
    def getColor(self) -> QVector3D:
        return to_vector(self._item.props.clearcoat_color)

    def setColor(self, value: QVector3D) -> None:
        self._set("clearcoat_color", value.toTuple())

    def getRoughness(self) -> float:
        return self._item.props.roughness

    def setRoughness(self, value: float) -> None:
        self._set("roughness", rounded(value))

    def getReflectivity(self) -> float:
        return self._item.props.reflectivity

    def setReflectivity(self, value: float) -> None:
        self._set("reflectivity", rounded(value))


class vrdFlakeLayer(vrdObject):
    def getFlakeColor(self) -> QVector3D:
        return to_vector(self._item.props.flake_color)

    def setFlakeColor(self, value: QVector3D) -> None:
        self._set("flake_color", value.toTuple())

    def getFlakeSize(self) -> float:
        return self._item.props.flake_size

    def setFlakeSize(self, value: float) -> None:
        self._set("flake_size", rounded(value))

    def getFlakeDensity(self) -> float:
        return self._item.props.flake_density

    def setFlakeDensity(self, value: float) -> None:
        self._set("flake_density", rounded(value))

    def getFlakeRoughness(self) -> float:
        return self._item.props.flake_roughness

    def setFlakeRoughness(self, value: float) -> None:
        self._set("flake_roughness", rounded(value))


class vrdFlipflopFlakeLayer(vrdObject):
    def getColor1(self) -> QVector3D:
        return to_vector(self._item.props.flake_edge_color)

    def setColor1(self, value: QVector3D) -> None:
        self._set("flake_edge_color", value.toTuple())

    def getColor2(self) -> QVector3D:
        return to_vector(self._item.props.flake_color)

    def setColor2(self, value: QVector3D) -> None:
        self._set("flake_color", value.toTuple())

    def getSize(self) -> float:
        return self._item.props.flake_size

    def setSize(self, value: float) -> None:
        self._set("flake_size", rounded(value))

    def getRoughness(self) -> float:
        return self._item.props.flake_roughness

    def setRoughness(self, value: float) -> None:
        self._set("flake_roughness", rounded(value))
