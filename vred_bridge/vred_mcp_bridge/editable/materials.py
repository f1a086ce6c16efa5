"""Which material a node wears and how a material looks; and new materials."""

from typing import Any

from ..materials import get_look, get_material, members, set_look, set_material, textures
from ..targets import describe, type_of
from ..values import Json, same
from ..vred import kernel, vrMaterialService, vrNodeService
from .rows import Creation, Property, removed_on_failure
from .variants import sets_with_state_of


def look_examples(scratch: Any) -> list[tuple[Any, Any]]:
    material = scratch.material()
    return [(material, get_look(material) | {"color": [0, 0.5, 1], "roughness": 0.25})]


PROPERTIES = {
    "material": Property(
        "node",
        get_material,
        set_material,
        lambda scratch: [(scratch.box(), describe("material", scratch.material()))],
    ),
    "look": Property("material", get_look, set_look, look_examples),
}


def create_material(value: Json) -> Any:
    material = vrMaterialService.createMaterial(
        value["name"], getattr(kernel.vrMaterialTypes.MaterialType, value["type"])
    )
    with removed_on_failure(lambda: vrMaterialService.deleteMaterials([material])):
        set_look(material, value["look"])
    return material


def material_state(material: Any) -> Json:
    paths = [texture["path"] for texture in textures(material)]
    return {
        "name": material.getName(),
        "type": type_of(material),
        "look": get_look(material),
        "textures": paths,
    }


def material_users(material: Any) -> list[Any]:
    def is_among(others: list[Any]) -> bool:
        return any(other.getObjectId() == material.getObjectId() for other in others)

    users = [each for each in vrMaterialService.getAllMaterials() if is_among(members(each))]
    if is_among(vrMaterialService.findMaterialsUsedInVariants()):
        # A variant that is in no set has no object of its own, so the scene's root answers for it.
        users += sets_with_state_of(material) or [vrNodeService.getRootNode()]
    return [*vrMaterialService.findNodesWithMaterial(material), *users]


CREATIONS = {
    "material": Creation(
        "material",
        create_material,
        material_state,
        lambda spec, state: all(
            same(value, state["look"].get(key, value)) for key, value in spec["look"].items()
        ),
        lambda item, _: vrMaterialService.deleteMaterials([item]),
        lambda scratch: {"name": scratch.name("new"), "type": "Plastic", "look": {"color": [0, 0.5, 1]}},
        material_users,
    )
}
