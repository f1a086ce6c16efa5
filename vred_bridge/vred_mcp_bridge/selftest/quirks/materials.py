"""How materials reach nodes."""

from ..scratch import Scratch
from . import probe


@probe("material-stays-on-group", "Does a material that is applied to a group leave its children alone?")
def material_stays_on_group(scratch: Scratch) -> bool:
    box, material = scratch.box(), scratch.material()
    scratch.root.applyMaterial(material)
    return box.getMaterial().getObjectId() != material.getObjectId()
