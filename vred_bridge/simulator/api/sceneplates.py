"""Sceneplates, and the images that they show."""

from pathlib import Path

from ..model import Item, Node
from ..session import session
from .enums import ContentType, PlateType
from .materials import vrdImage
from .nodes import vrdNode
from .objects import unwrap, view_of, wrap, wrap_all
from .strict import Service

_IMAGE_SIGNATURES = (b"\x89PNG", b"\xff\xd8", b"II*", b"MM\0*", b"v/1", b"#?", b"BM")


class vrdSceneplateNode(vrdNode, kinds=["Backplate", "Frontplate"]):
    def getNodeType(self) -> PlateType:
        return PlateType[self._item.kind]

    def setContentType(self, contentType: ContentType) -> None:
        self._set("text", contentType.name)

    def getImage(self) -> vrdImage:
        return wrap(self._item.props.link, vrdImage)

    def setImage(self, img: vrdImage) -> None:
        self._set("link", img._item)


class vrSceneplateService(Service):
    def getRootNode(self) -> vrdNode:
        return wrap(session.scene.other_root)

    def getAllNodes(self) -> list[vrdNode]:
        nodes = session.scene.other_root.walk()[1:]
        return wrap_all(node for node in nodes if node.kind.endswith(("plate", "group", "switch")))

    def getAllSceneplates(self) -> list[vrdSceneplateNode]:
        return wrap_all(node for node in session.scene.other_root.children if node.kind.endswith("plate"))

    def createNode(self, parent: vrdNode, type: PlateType, name: str) -> vrdNode:
        plate = session.scene.attach(parent._item, Node(type.name, name, text=ContentType.Text.name))
        wrap(plate)
        return view_of(plate, vrdNode)

    def removeNodes(self, nodes: list[vrdNode]) -> None:
        for node in unwrap(nodes):
            session.scene.remove(node)


class vrImageService(Service):
    def loadImage(self, filename: str) -> vrdImage:
        try:
            with Path(filename).open("rb") as file:
                is_image = file.read(4).startswith(_IMAGE_SIGNATURES)
        except OSError:
            is_image = False
        return wrap(Item("image", Path(filename).name, path=filename) if is_image else None, vrdImage)
