"""vrGeometryService."""

from .. import maths
from ..model import Item, Mesh, Node
from ..session import session
from .nodes import vrdNode
from .objects import item_or, wrap
from .qt import QVector3D
from .strict import Service


class vrdTessellationSettings(Service):
    def setChordDeviation(self, value: float) -> None:
        self._deviation = value

    def setNormalTolerance(self, value: float) -> None:
        self._normal_tolerance = value

    def setMaxChordLength(self, value: float) -> None:
        self._longest_chord = value

    def setUseStitching(self, value: bool) -> None:
        self._stitches = value

    def setStitchingTolerance(self, value: float) -> None:
        self._stitching_tolerance = value


# source: Vperezmunoz/Vred, skills/vred-python-api/data/19.2/blocks/vrGeometryService.txt
class vrGeometryService(Service):
    def applyTessellation(
        self, nodes: list[vrdNode], settings: vrdTessellationSettings, preserveUVs: bool = False
    ) -> None:
        """Simulated surfaces are flat, so every quality gives the triangles that they have."""

    # source: the same page, which says that each box gets a new material
    def createBox(self, parent: vrdNode, size: QVector3D) -> vrdNode:
        scene, half = session.scene, maths.times(size.toTuple(), 0.5)
        material = Item("Plastic", "Box")
        scene.add_materials([material])
        box = Node("geometry", "Box", mesh=Mesh.of_box((*maths.times(half, -1), *half)), material=material)
        return wrap(scene.attach(item_or(parent, scene.root), box))
