"""A node's transform as all of its components. A matrix would lose the pivots and the rotation order."""

from collections.abc import Mapping
from typing import Any

from .values import (
    Json,
    Part,
    enum_part,
    from_matrix,
    from_vector,
    read_parts,
    to_matrix,
    vector_part,
    write_parts,
)
from .vred import kernel

PARTS = {
    "order": enum_part(
        "getEulerRotationOrder", "setEulerRotationOrder", kernel.vrTransformTypes.EulerRotationOrder
    ),
    "rotate_pivot": vector_part("getRotatePivot", "setRotatePivot"),
    "scale_pivot": vector_part("getScalePivot", "setScalePivot"),
    "orientation": vector_part("getRotationOrientationAsEuler", "setRotationOrientationAsEuler"),
    "rotate_pivot_translation": vector_part("getRotatePivotTranslation", "setRotatePivotTranslation"),
    "scale_pivot_translation": vector_part("getScalePivotTranslation", "setScalePivotTranslation"),
    "shear": vector_part("getShear", "setShear"),
    "scale": vector_part("getScale", "setScale"),
    "rotation": vector_part("getRotationAsEuler", "setRotationAsEuler"),
    "translation": vector_part("getTranslation", "setTranslation"),
}

# Left out of the value while at rest, which they are on most nodes.
AT_REST: Json = {key: [0, 0, 0] for key in PARTS.keys() - {"scale", "rotation", "translation"}} | {
    "order": "XYZ"
}


def read_components(owner: Any, parts: dict[str, Part]) -> Json:
    return {
        key: value
        for key, (getter, _, encode, _) in parts.items()
        if (value := encode(getattr(owner, getter)())) != AT_REST.get(key)
    }


def get_transform(node: Any) -> Json | None:
    if isinstance(node, kernel.vrdTransformNode):
        return read_components(node, PARTS)
    if isinstance(node, kernel.vrdMatrixTransformNode):
        return {"matrix": from_matrix(node.getTransform())}
    return None


# What the matrix gives exactly while nothing is rotated or sheared, the translation only without pivots.
IN_MATRIX = {key: PARTS[key] for key in ("shear", "scale", "translation")}
NOT_IN_MATRIX = {key: part for key, part in PARTS.items() if key not in IN_MATRIX}


def get_transform_quickly(node: Any) -> Json | None:
    """The same value at up to two calls fewer, for a part or group that is only moved or scaled."""
    if type(node) not in (kernel.vrdGeometryNode, kernel.vrdTransformNode):
        return get_transform(node)
    value = read_components(node, NOT_IN_MATRIX)
    if not any(value["rotation"]) and "orientation" not in value:
        matrix = node.getTransform().data()
        scale = list(matrix[0:11:5])
        if all(scale) and not any(matrix[1:5] + matrix[6:10]):
            has_pivots = value.keys() - {"rotation", "order"}
            translation = from_vector(node.getTranslation()) if has_pivots else list(matrix[12:15])
            return value | {"scale": scale, "translation": translation}
    return value | read_components(node, IN_MATRIX)


def set_transform(node: Any, value: Mapping[str, Any]) -> None:
    if "matrix" in value:
        node.setTransform(to_matrix(value["matrix"]))
    else:
        write_parts(node, PARTS, {**AT_REST, **value})


def pose_parts(variant: Any) -> dict[str, Part]:
    return {key: part for key, part in PARTS.items() if hasattr(variant, part.setter)}


def get_poses(node: Any) -> list[Json] | None:
    if not isinstance(node, kernel.vrdTransformNode):
        return None
    return [
        {"name": variant.getName(), "transform": read_components(variant, pose_parts(variant))}
        for variant in node.getTransformVariants()
    ]


def set_poses(node: Any, poses: list[Json]) -> None:
    """The node itself does not move."""
    names = {pose["name"] for pose in poses}
    for variant in node.getTransformVariants():
        if variant.getName() not in names:
            node.deleteTransformVariant(variant)
    for pose in poses:
        if not node.findTransformVariant(pose["name"]).isValid():
            node.captureTransformVariant(pose["name"])
        variant = node.findTransformVariant(pose["name"])
        write_parts(variant, pose_parts(variant), AT_REST | pose["transform"])


def transform_variants(node: Any) -> list[Json] | None:
    if not isinstance(node, kernel.vrdTransformNode):
        return None
    stored = {key: PARTS[key] for key in ("translation", "rotation", "scale")}
    return [
        {"name": variant.getName(), **read_parts(variant, stored)} for variant in node.getTransformVariants()
    ]
