"""Which material a node wears and how a material looks; and new materials."""

from typing import Any

from ..assignments import get_material, set_material
from ..materials import get_layers, get_look, members, same_layers, set_layers, set_look, textures
from ..switches import get_chosen, show_again
from ..targets import describe, is_among, locate, type_of
from ..values import Json, same
from ..vred import kernel, vrMaterialService, vrNodeService
from ..wire import MaterialSpec, Target
from .rows import Creation, Property, removed_on_failure
from .variants import sets_with_state_of


def look_examples(scratch: Any) -> list[tuple[Any, Any]]:
    material = scratch.material()
    return [(material, get_look(material) | {"color": [0, 0.5, 1], "roughness": 0.25})]


def layers_examples(scratch: Any) -> list[tuple[Any, Any]]:
    value = {"clearcoat": {"roughness": 0.25}, "flakes": {"color": [0, 0.5, 1]}}
    kinds = ("MetallicCarpaint", "FlipflopCarpaint")
    paints = [create_material({"name": scratch.name(kind), "type": kind, "look": {}}) for kind in kinds]
    return [(paint, value) for paint in paints if get_layers(paint)]


def set_members(switch: Any, value: list[Target]) -> None:
    """A switch goes on showing the same material or, without it, its first."""
    shown = get_chosen(switch)
    switch.setMaterials([*map(locate, value)])
    ids = [member.getObjectId() for member in members(switch)]
    if shown is not None and ids:
        show_again(switch, shown if isinstance(shown, dict) and shown["id"] in ids else {"index": 0})


def members_examples(scratch: Any) -> list[tuple[Any, Any]]:
    switch = create_material({"name": scratch.name("switch"), "type": "Switch", "look": {}})
    return [(switch, [describe("material", scratch.material(label)) for label in ("first", "second")])]


PROPERTIES = {
    "material": Property(
        "node",
        get_material,
        set_material,
        lambda scratch: [(scratch.box(), describe("material", scratch.material()))],
    ),
    "look": Property("material", get_look, set_look, look_examples),
    "layers": Property("material", get_layers, set_layers, layers_examples, same_layers, "paint layers"),
    "members": Property(
        "material",
        lambda material: [describe("material", each) for each in members(material)],
        set_members,
        members_examples,
        label="choices",
    ),
}


def create_material(value: MaterialSpec) -> Any:
    if "like" in value:
        material = locate(value["like"]).duplicate(value["name"])
    else:
        kind = getattr(kernel.vrMaterialTypes.MaterialType, value["type"])
        material = vrMaterialService.createMaterial(value["name"], kind)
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
    users = [each for each in vrMaterialService.getAllMaterials() if is_among(material, members(each))]
    if is_among(material, vrMaterialService.findMaterialsUsedInVariants()):
        sets = sets_with_state_of(material)
        # A variant that is in no set has no object of its own, so the scene's root answers for it.
        if not (sets or users):
            users.append(vrNodeService.getRootNode())
        # A state that finds its target by name loses nothing while a namesake stays, as after an import.
        users += [
            each
            for each in sets
            if any(len(state.items) == 1 and is_among(material, state.items) for state in each.states())
        ]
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
