"""Transform variants: the poses that a node keeps by name."""

from typing import Any

from ..session import session
from .enums import EulerRotationOrder
from .objects import vrdSceneObject
from .qt import QVector3D, to_vector


class vrdTransformNodeVariant(vrdSceneObject, kinds=["pose"]):
    def _store(self, **components: Any) -> None:
        pose, node = self._item.props, self._item.props.link.props
        pose.transform = pose.transform._replace(**components)
        session.scene.set(node, "poses", tuple((dict(node.poses) | {pose.name: pose.transform}).items()))

    def apply(self) -> None:
        session.scene.set_transform(self._item.props.link, self._item.props.transform)

    def getEulerRotationOrder(self) -> EulerRotationOrder:
        return getattr(EulerRotationOrder, self._item.props.transform.order)

    def setEulerRotationOrder(self, order: EulerRotationOrder) -> None:
        self._store(order=order._name_)

    def getTranslation(self) -> QVector3D:
        return to_vector(self._item.props.transform.translation)

    def setTranslation(self, value: QVector3D) -> None:
        self._store(translation=value.toTuple())

    def getRotationAsEuler(self) -> QVector3D:
        return to_vector(self._item.props.transform.rotation)

    def setRotationAsEuler(self, value: QVector3D) -> None:
        self._store(rotation=value.toTuple())

    def getScale(self) -> QVector3D:
        return to_vector(self._item.props.transform.scale)

    def setScale(self, value: QVector3D) -> None:
        self._store(scale=value.toTuple())

    def getRotatePivot(self) -> QVector3D:
        return to_vector(self._item.props.transform.rotate_pivot)

    def setRotatePivot(self, value: QVector3D) -> None:
        self._store(rotate_pivot=value.toTuple())

    def getRotatePivotTranslation(self) -> QVector3D:
        return to_vector(self._item.props.transform.rotate_pivot_translation)

    def setRotatePivotTranslation(self, value: QVector3D) -> None:
        self._store(rotate_pivot_translation=value.toTuple())

    def getScalePivot(self) -> QVector3D:
        return to_vector(self._item.props.transform.scale_pivot)

    def setScalePivot(self, value: QVector3D) -> None:
        self._store(scale_pivot=value.toTuple())

    def getScalePivotTranslation(self) -> QVector3D:
        return to_vector(self._item.props.transform.scale_pivot_translation)

    def setScalePivotTranslation(self, value: QVector3D) -> None:
        self._store(scale_pivot_translation=value.toTuple())

    def getRotationOrientationAsEuler(self) -> QVector3D:
        return to_vector(self._item.props.transform.orientation)

    def setRotationOrientationAsEuler(self, value: QVector3D) -> None:
        self._store(orientation=value.toTuple())
