"""Handles, and the plain values that calls return."""

from collections.abc import Iterable
from typing import Any

from .. import maths
from ..model import Item, Node
from ..quirks import Quirk
from ..session import session
from ..variants import rename
from .qt import QVector3D, to_vector
from .strict import check_methods

FAILED_LOOK_UP_GIVES_NONE = Quirk("failed-look-up-gives-none")
FAILED_LOOK_UP_RAISES = Quirk("failed-look-up-raises")

NULL = Node()
NULL.id, NULL.alive = 0, False

_CLASSES: dict[str, type["vrdObject"]] = {}


class vrdObject:
    __slots__ = ("_item",)

    def __init_subclass__(cls, kinds: Iterable[str] = ()) -> None:
        check_methods(cls, on_handle=True)
        _CLASSES.update(dict.fromkeys(kinds, cls))

    def __init__(self, other: "vrdObject | None" = None) -> None:
        """A null object, or a cast, which gives a null object when it fails."""
        fits = other is not None and isinstance(other._item.handle, type(self))
        self._item: Any = other._item if other is not None and fits else NULL

    def __eq__(self, other: object) -> bool:
        return isinstance(other, vrdObject) and self._item is other._item

    def __hash__(self) -> int:
        return self._item.id

    def _set(self, key: str, value: Any) -> None:
        session.scene.set(self._item.props, key, value)

    def getObjectId(self) -> int:
        return self._item.id

    def isNull(self) -> bool:
        return self._item is NULL

    def isType(self, kind: type) -> bool:
        return isinstance(self, kind)


check_methods(vrdObject, on_handle=True)


def view_of(item: Item, cls: type[vrdObject]) -> Any:
    handle = cls.__new__(cls)
    handle._item = item
    return handle


def wrap(item: Item | None, missing: type[vrdObject] = vrdObject) -> Any:
    """The item's handle, of its most specific class, or a null one of the class given."""
    if item is None or not item.is_valid:
        return missing()
    if item.handle is None:
        item.handle = view_of(item, _CLASSES.get(item.kind) or _CLASSES["other material"])
    return item.handle


def looked_up(item: Item | None, missing: type[vrdObject]) -> Any:
    """The answer to a look-up by id or by unique path."""
    handle = wrap(item, missing)
    return None if FAILED_LOOK_UP_GIVES_NONE and handle._item is NULL else handle


def by_id(item: Item | None, missing: type[vrdObject]) -> Any:
    if FAILED_LOOK_UP_RAISES and not (item and item.is_valid):
        raise RuntimeError("No object has this id")
    return looked_up(item, missing)


def renew_id(item: Item) -> None:
    """The old id, and the handles that hold it, lead nowhere."""
    if item.handle is not None:
        stale = item.handle._item = Node()
        stale.id, stale.alive = item.id, False
    del session.scene.items[item.id]
    item.id, item.handle = Node().id, None
    session.scene.register([item])


def wrap_all(items: Iterable[Item]) -> list[Any]:
    return [item.handle or wrap(item) for item in items if item.alive]


def unwrap(handles: Iterable[vrdObject]) -> list[Any]:
    return [handle._item for handle in handles if handle._item.alive]


def item_or(handle: vrdObject, default: Node) -> Node:
    return handle._item if handle._item.alive else default


def first_named(items: Iterable[Item], name: str, missing: type[vrdObject]) -> Any:
    return wrap(next((item for item in items if item.props.name == name), None), missing)


def rounded(value: float) -> float:
    return maths.single([value])[0]


class vrdSceneObject(vrdObject):
    def isValid(self) -> bool:
        return True

    def getName(self) -> str:
        return self._item.props.name

    def setName(self, name: str) -> None:
        rename(self._item, name)

    def assignUuid(self) -> None:
        self._item._has_uuid = True


class vrdBoundingBox:
    def __init__(self, *corners: QVector3D) -> None:
        self._box = corners[0].toTuple() + corners[1].toTuple() if corners else maths.EMPTY

    def isValid(self) -> bool:
        return self._box[0] <= self._box[3]

    def getMin(self) -> QVector3D:
        return to_vector(self._box[:3] if self.isValid() else maths.ZERO)

    def getMax(self) -> QVector3D:
        return to_vector(self._box[3:] if self.isValid() else maths.ZERO)

    def getCenter(self) -> QVector3D:
        return to_vector(maths.centre(self._box) if self.isValid() else maths.ZERO)

    def getSize(self) -> QVector3D:
        return to_vector(maths.subtract(self._box[3:], self._box[:3]) if self.isValid() else maths.ZERO)


def to_box(box: maths.Box) -> vrdBoundingBox:
    result = vrdBoundingBox()
    result._box = box
    return result
