"""vrObjectService."""

from ..model import Item, Props
from ..quirks import Quirk
from ..scene import Edit, edit_listeners
from ..session import Signal, session
from .objects import wrap
from .strict import Service

EDITS_UNSIGNALLED = Quirk("edits-unsignalled")


class vrObjectService(Service):
    def __init__(self) -> None:
        self.propertyChanged = Signal()
        edit_listeners.append(self._report)

    def _report(self, edit: Edit) -> None:
        if not self.propertyChanged.is_connected() or EDITS_UNSIGNALLED:
            return
        owner = edit.owner
        if isinstance(owner, Props):
            materials = (each for each in session.scene.materials if each.props is owner)
            owner = owner.nodes[0] if owner.nodes else next(materials, None)
        if isinstance(owner, Item):
            self.propertyChanged.emit(wrap(owner), edit.key)
