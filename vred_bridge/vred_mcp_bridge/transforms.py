"""A node's transform as all of its components. A matrix would lose the pivots and the rotation order."""

from typing import Any

from .values import Json, enum_part, from_matrix, read_parts, to_matrix, vector_part, write_parts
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


def get_transform(node: Any) -> Json | None:
    if node.isType(kernel.vrdTransformNode):
        return {key: value for key, value in read_parts(node, PARTS).items() if value != AT_REST.get(key)}
    if node.isType(kernel.vrdMatrixTransformNode):
        return {"matrix": from_matrix(node.getTransform())}
    return None


def set_transform(node: Any, value: Json) -> None:
    if "matrix" in value:
        node.setTransform(to_matrix(value["matrix"]))
    else:
        write_parts(node, PARTS, AT_REST | value)


def transform_variants(node: Any) -> list[Json] | None:
    if not node.isType(kernel.vrdTransformNode):
        return None
    stored = {key: PARTS[key] for key in ("translation", "rotation", "scale")}
    return [
        {"name": variant.getName(), **read_parts(variant, stored)} for variant in node.getTransformVariants()
    ]
