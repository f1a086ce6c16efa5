"""Materials. As in VRED, each class has a colour accessor of its own, and only some have roughness."""

from ..model import Item
from ..session import session
from .objects import rounded, unwrap, view_of, vrdSceneObject, wrap, wrap_all
from .paint_layers import vrdClearcoat, vrdFlakeLayer, vrdFlipflopFlakeLayer
from .qt import QVector3D, to_vector


class vrdImage(vrdSceneObject, kinds=["image"]):
    def getAbsolutePath(self) -> str:
        return self._item.props.path

    def getInline(self) -> bool:
        return not self._item.props.path

    def getInternal(self) -> bool:
        return False


class vrdTexture(vrdSceneObject, kinds=["texture"]):
    def getImage(self) -> vrdImage:
        return wrap(self._item.props.link, vrdImage)

    def getUseTexture(self) -> bool:
        return True


class vrdMaterial(vrdSceneObject, kinds=["other material"]):
    def getTextures(self) -> list[vrdTexture]:
        return wrap_all(member for member in self._item.props.members if member.kind == "texture")

    def isEditable(self) -> bool:
        return True

    def duplicate(self, name: str = "") -> "vrdMaterial":
        values = {key: value for key, value in vars(self._item.props).items() if key not in ("name", "nodes")}
        copy = Item(self._item.kind, name or self._item.props.name, **values)
        session.scene.add_materials([copy])
        return wrap(copy)


class vrdBRDFMaterial(vrdMaterial):
    pass


class _Diffuse(vrdBRDFMaterial):
    def getDiffuseColor(self) -> QVector3D:
        return to_vector(self._item.props.color)

    def setDiffuseColor(self, color: QVector3D) -> None:
        self._set("color", color.toTuple())


class _Rough(vrdBRDFMaterial):
    def getRoughness(self) -> float:
        return self._item.props.roughness

    def setRoughness(self, roughness: float) -> None:
        self._set("roughness", rounded(min(max(roughness, 0.0001), 1)))


class _Carpaint(vrdBRDFMaterial):
    def getClearcoat(self) -> vrdClearcoat:
        return view_of(self._item, vrdClearcoat)

    def getBaseColor(self) -> QVector3D:
        return to_vector(self._item.props.color)

    def setBaseColor(self, color: QVector3D) -> None:
        self._set("color", color.toTuple())


class vrdPlasticMaterial(_Diffuse, _Rough, kinds=["Plastic"]):
    pass


class vrdPhongMaterial(_Diffuse, _Rough, kinds=["Phong"]):
    pass


class vrdReflectivePlasticMaterial(_Diffuse, kinds=["ReflectivePlastic"]):
    pass


class vrdBrushedMetalMaterial(_Diffuse, kinds=["BrushedMetal"]):
    pass


class vrdUnicolorCarpaintMaterial(_Carpaint, kinds=["UnicolorCarpaint"]):
    pass


class vrdMetallicCarpaintMaterial(_Carpaint, kinds=["MetallicCarpaint"]):
    def getPrimaryFlakeLayer(self) -> vrdFlakeLayer:
        return view_of(self._item, vrdFlakeLayer)


class vrdFlipflopCarpaintMaterial(_Carpaint, kinds=["FlipflopCarpaint"]):
    def getFlakeLayer(self) -> vrdFlipflopFlakeLayer:
        return view_of(self._item, vrdFlipflopFlakeLayer)


class vrdChromeMaterial(_Rough, kinds=["Chrome"]):
    def getReflectionColor(self) -> QVector3D:
        return to_vector(self._item.props.color)

    def setReflectionColor(self, color: QVector3D) -> None:
        self._set("color", color.toTuple())

    def getUseRoughness(self) -> bool:
        return self._item.props.use_roughness

    def setUseRoughness(self, use: bool) -> None:
        self._set("use_roughness", bool(use))


class vrdGlassMaterial(vrdBRDFMaterial, kinds=["Glass"]):
    def getExteriorColor(self) -> QVector3D:
        return to_vector(self._item.props.color)

    def setExteriorColor(self, color: QVector3D) -> None:
        self._set("color", color.toTuple())


class vrdEnvironmentTransformation(vrdSceneObject):
    def getRotate(self) -> QVector3D:
        return to_vector(self._item.props.rotation)

    def setRotate(self, value: QVector3D) -> None:
        self._set("rotation", value.toTuple())


class vrdEnvironmentMaterial(vrdMaterial, kinds=["SphereEnvironment"]):
    def getTransformation(self) -> vrdEnvironmentTransformation:
        return view_of(self._item, vrdEnvironmentTransformation)

    def isVisible(self) -> bool:
        return self._item.props.on

    def setVisible(self, state: bool) -> None:
        self._set("on", bool(state))

    def getExposure(self) -> float:
        return self._item.props.exposure

    def setExposure(self, exposure: float) -> None:
        self._set("exposure", rounded(exposure))


class vrdMultiMaterial(vrdMaterial):
    def getMaterials(self) -> list[vrdMaterial]:
        return wrap_all(self._item.props.members)

    def setMaterials(self, materials: list[vrdMaterial]) -> None:
        self._set("members", tuple(unwrap(materials)))


class vrdSwitchMaterial(vrdMultiMaterial, kinds=["Switch"]):
    def getChoice(self) -> int:
        return self._item.props.choice

    def setChoice(self, index: int) -> None:
        if 0 <= index < len(self._item.props.members):
            self._set("choice", index)

    def getStateNames(self) -> list[str]:
        return [member.props.name for member in self._item.props.members]


class vrdEnvironmentSwitchMaterial(vrdSwitchMaterial, kinds=["EnvironmentSwitch"]):
    pass
