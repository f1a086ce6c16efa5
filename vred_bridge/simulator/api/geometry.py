"""vrGeometryService."""

from .. import maths
from ..model import Item, Mesh, Node
from ..session import session
from .nodes import vrdNode
from .objects import item_or, wrap
from .qt import QVector3D
from .strict import Service


# source: Vperezmunoz/Vred, skills/vred-python-api/data/19.2/blocks/vrGeometryService.txt
class vrGeometryService(Service):
    # source: the same page, which says that each box gets a new material
    def createBox(self, parent: vrdNode, size: QVector3D) -> vrdNode:
        scene, half = session.scene, maths.times(size.toTuple(), 0.5)
        material = Item("Plastic", "Box")
        scene.add_materials([material])
        box = Node("geometry", "Box", mesh=Mesh.of_box((*maths.times(half, -1), *half)), material=material)
        return wrap(scene.attach(item_or(parent, scene.root), box))
