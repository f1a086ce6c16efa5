"""What a material looks like, what shows through it, and which textures it needs."""

import os
from collections.abc import Iterator, Mapping
from typing import Any

from .values import Json, Part, read_parts, same, vector_part, write_parts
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


def set_look(material: Any, value: Mapping[str, Any]) -> None:
    write_parts(material, {key: part for key, part in look_parts(material).items() if key in value}, value)


CLEARCOAT = {
    "color": vector_part("getColor", "setColor"),
    "roughness": Part("getRoughness", "setRoughness"),
    "reflectivity": Part("getReflectivity", "setReflectivity"),
}
METALLIC_FLAKES = {
    "color": vector_part("getFlakeColor", "setFlakeColor"),
    "size": Part("getFlakeSize", "setFlakeSize"),
    "density": Part("getFlakeDensity", "setFlakeDensity"),
    "roughness": Part("getFlakeRoughness", "setFlakeRoughness"),
}
FLIPFLOP_FLAKES = {
    "color": vector_part("getColor2", "setColor2"),
    "edge_color": vector_part("getColor1", "setColor1"),
    "size": Part("getSize", "setSize"),
    "roughness": Part("getRoughness", "setRoughness"),
}


def layers_of(material: Any) -> Iterator[tuple[str, Any, dict[str, Part]]]:
    if not hasattr(material, "getBaseColor"):
        return
    if hasattr(material, "getClearcoat"):
        yield "clearcoat", material.getClearcoat(), CLEARCOAT
    if hasattr(material, "getPrimaryFlakeLayer"):
        yield "flakes", material.getPrimaryFlakeLayer(), METALLIC_FLAKES
    elif hasattr(material, "getFlakeLayer"):
        yield "flakes", material.getFlakeLayer(), FLIPFLOP_FLAKES


def get_layers(material: Any) -> Json | None:
    """The clearcoat and the flakes of a car paint."""
    return {
        name: read_parts(layer, available(layer, parts)) for name, layer, parts in layers_of(material)
    } or None


def set_layers(material: Any, value: Json) -> None:
    for name, layer, parts in layers_of(material):
        wanted = value.get(name, {})
        write_parts(
            layer, {key: part for key, part in available(layer, parts).items() if key in wanted}, wanted
        )


def same_layers(a: Any, b: Any) -> bool:
    """The layers of a new paint are planned in part, so only what both give is compared."""
    if isinstance(a, dict) and isinstance(b, dict):
        return all(same_layers(a[key], b[key]) for key in a.keys() & b.keys())
    return same(a, b)


def available(layer: Any, parts: dict[str, Part]) -> dict[str, Part]:
    return {key: part for key, part in parts.items() if hasattr(layer, part.setter)}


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
            # An image that was embedded in its model has no path, and is told from others by its name.
            found.append({"path": path or image.getName(), "missing": on_disk and not os.path.exists(path)})
    return found
