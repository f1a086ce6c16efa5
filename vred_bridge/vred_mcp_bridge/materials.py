"""What a material looks like, which textures it needs, and how it is put on a node."""

import os
from typing import Any

from .features import descendants
from .targets import describe, locate
from .values import Json, Part, read_parts, vector_part, write_parts
from .vred import kernel

# VRED's material classes have no accessor in common; of two with one key, the later wins.
LOOK = [
    ("color", vector_part("getReflectionColor", "setReflectionColor")),
    ("color", vector_part("getExteriorColor", "setExteriorColor")),
    ("color", vector_part("getDiffuseColor", "setDiffuseColor")),
    ("color", vector_part("getBaseColor", "setBaseColor")),
    ("roughness", Part("getRoughness", "setRoughness")),
    ("use_roughness", Part("getUseRoughness", "setUseRoughness")),
    ("exposure", Part("getExposure", "setExposure")),
]


def look_parts(material: Any) -> dict[str, Part]:
    return {key: part for key, part in LOOK if hasattr(material, part.setter)}


def get_look(material: Any) -> Json:
    return read_parts(material, look_parts(material))


def set_look(material: Any, value: Json) -> None:
    write_parts(material, {key: part for key, part in look_parts(material).items() if key in value}, value)


def members(material: Any) -> list[Any]:
    return material.getMaterials() if material.isType(kernel.vrdMultiMaterial) else []


def drawn_through(material: Any, any_choice: bool = False) -> list[Any]:
    """The material, then all that shows through it: a switch's choice or a stack's layers, to any depth."""
    found = [material] if material.isValid() else []
    for each in found:
        inner = members(each)
        if inner and not any_choice and each.isType(kernel.vrdSwitchMaterial):
            choice = each.getChoice()
            inner = inner[choice : choice + 1] if choice >= 0 else []
        known = {other.getObjectId() for other in found}
        found += [member for member in inner if member.getObjectId() not in known]
    return found


def textures(material: Any) -> list[Json]:
    images = [texture.getImage() for texture in material.getTextures() if texture.getUseTexture()]
    found: list[Json] = []
    for image in images:
        if image.isValid():
            path = image.getAbsolutePath()
            on_disk = bool(path) and not (image.getInline() or image.getInternal())
            found.append({"path": path, "missing": on_disk and not os.path.exists(path)})
    return found


def get_material(node: Any) -> Json | None:
    material = node.getMaterial()
    return describe("material", material) if material.isValid() else None


def set_material(node: Any, value: Json | None) -> None:
    # Whether VRED passes a material down to child nodes is not documented, so theirs are kept here.
    below = [(child, child.getMaterial()) for child in descendants(node, include_self=False)]
    try:
        node.applyMaterial(locate(value) if value else kernel.vrdMaterial())
    finally:
        for child, material in below:
            if child.getMaterial().getObjectId() != material.getObjectId():
                child.applyMaterial(material)
