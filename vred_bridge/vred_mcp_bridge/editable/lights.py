"""The values of a light."""

from typing import Any

from ..values import Json, Part, read_parts, vector_part, write_parts
from ..vred import kernel
from .rows import Property

LIGHT = {
    "on": Part("getOn", "setOn"),
    "intensity": Part("getIntensity", "setIntensity"),
    "temperature": Part("getTemperature", "setTemperature"),
    "use_temperature": Part("getUseLightTemperature", "setUseLightTemperature"),
    "color": vector_part("getDiffuseColor", "setDiffuseColor"),
    "glossy_color": vector_part("getGlossyColor", "setGlossyColor"),
}
EXAMPLE: Json = {
    "on": False,
    "intensity": 2.5,
    "temperature": 4000,
    "use_temperature": True,
    "color": [1.0, 0.5, 0.25],
    "glossy_color": [0.25, 0.5, 1.0],
}


def get_light(node: Any) -> Json | None:
    return read_parts(node, LIGHT) if isinstance(node, kernel.vrdBaseLightNode) else None


def light_kind(node: Any) -> str | None:
    if not isinstance(node, kernel.vrdBaseLightNode):
        return None
    # Narrower kinds first, since `isType` also matches subclasses.
    kinds = {
        "spot": kernel.vrdSpotLightNode,
        "directional": kernel.vrdDirectionalLightNode,
        "rectangular": kernel.vrdRectangularLightNode,
        "disk": kernel.vrdDiskLightNode,
        "spherical": kernel.vrdSphericalLightNode,
        "ray": kernel.vrdRayLightNode,
        "point": kernel.vrdPointLightNode,
    }
    return next((name for name, kind in kinds.items() if node.isType(kind)), None)


PROPERTIES = {
    "light": Property(
        "node",
        get_light,
        lambda node, value: write_parts(node, LIGHT, value),
        lambda scratch: [(scratch.light(), EXAMPLE)],
    )
}
