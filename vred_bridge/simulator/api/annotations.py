"""Annotations."""

from ..model import Node
from ..session import session
from .node_services import unique_name
from .nodes import NO_NODE, vrdNode
from .objects import first_named, wrap, wrap_all
from .qt import QVector3D, to_vector
from .strict import Service


class vrdAnnotationNode(vrdNode, kinds=["annotation"]):
    def getText(self) -> str:
        return self._item.props.text

    def setText(self, text: str) -> None:
        self._set("text", text)

    def getPosition(self) -> QVector3D:
        return to_vector(self._item.props.position)

    def setPosition(self, position: QVector3D) -> None:
        self._set("position", position.toTuple())

    def getSceneNode(self) -> vrdNode:
        return wrap(self._item.props.link, vrdNode)

    def setSceneNode(self, node: vrdNode) -> None:
        self._set("link", node._item if node._item.alive else None)

    def isAnchored(self) -> bool:
        return self._item.props.anchored

    def setAnchored(self, enabled: bool) -> None:
        self._set("anchored", bool(enabled))


class vrAnnotationService(Service):
    def getAnnotations(self) -> list[vrdAnnotationNode]:
        return wrap_all(session.scene.annotation_root.children)

    def findAnnotation(self, name: str) -> vrdAnnotationNode:
        return first_named(session.scene.annotation_root.children, name, vrdAnnotationNode)

    def createAnnotation(self, name: str, parent: vrdNode = NO_NODE) -> vrdAnnotationNode:
        root = session.scene.annotation_root
        name = unique_name(name, {note.props.name for note in root.children}.__contains__)
        return wrap(session.scene.attach(root, Node("annotation", name)))

    def deleteAnnotation(self, annotation: vrdAnnotationNode) -> None:
        session.scene.remove(annotation._item)
