"""What stands behind the model: the environment, and backplates."""

from collections.abc import Iterable
from typing import Any

from ..errors import Refusal
from ..files import source
from ..inputs import readable_input
from ..materials import drawn_through
from ..settings import Settings
from ..targets import SCENE
from ..values import from_vector, to_vector
from ..vred import kernel, vrImageService, vrMaterialService, vrOSGWidget, vrSceneplateService
from ..wire import Backplates, BackplatesPlates, Edit
from .rows import Property, removed_on_failure

# Only a plate whose name starts like this is ever removed.
OWN_PLATE = "vred-mcp "


def get_rotation(material: Any) -> list[float] | None:
    is_environment = material.isType(kernel.vrdEnvironmentMaterial)
    return from_vector(material.getTransformation().getRotate()) if is_environment else None


def get_environment_visible(material: Any) -> bool | None:
    return material.isVisible() if material.isType(kernel.vrdEnvironmentMaterial) else None


def shown_environment() -> Any:
    drawn = drawn_through(vrMaterialService.getDefaultEnvironmentSwitchMaterial())
    return next((each for each in drawn[-1:] if each.isType(kernel.vrdEnvironmentMaterial)), None)


def one_environment() -> list[Any]:
    members = vrMaterialService.getDefaultEnvironmentSwitchMaterial().getMaterials()
    return [each for each in members if each.isType(kernel.vrdEnvironmentMaterial)][:1]


def all_backplates() -> list[Any]:
    """Oldest first, so that a new one is last wherever VRED puts it."""
    backplate = kernel.vrSceneplateTypes.NodeType.Backplate
    plates = [plate for plate in vrSceneplateService.getAllSceneplates() if plate.getNodeType() == backplate]
    return sorted(plates, key=lambda plate: plate.getObjectId())


def describe_plate(plate: Any) -> BackplatesPlates:
    image = plate.getImage()
    path = image.getAbsolutePath().replace("\\", "/") if image.isValid() else ""
    return {"name": plate.getName(), "visible": plate.getVisibilityFlag(), "image": path}


def get_backplates(_: Any) -> Backplates:
    return {
        "sceneplates_on": bool(vrOSGWidget.getSceneplatesEnabled()),
        "backplates_on": bool(vrOSGWidget.getBackplatesEnabled()),
        "plates": [describe_plate(plate) for plate in all_backplates()],
    }


def create_plate(wanted: BackplatesPlates) -> Any:
    image = vrImageService.loadImage(wanted["image"])
    if not image.isValid():
        raise Refusal("INVALID_ARGUMENTS", f"VRED cannot read {wanted['image']} as an image.")
    types = kernel.vrSceneplateTypes
    node = vrSceneplateService.createNode(
        vrSceneplateService.getRootNode(), types.NodeType.Backplate, wanted["name"]
    )
    with removed_on_failure(lambda: vrSceneplateService.removeNodes([node])):
        plate = kernel.vrdSceneplateNode(node)
        plate.setContentType(types.ContentType.Image)
        plate.setImage(image)
    return plate


def set_backplates(_: Any, value: Backplates) -> None:
    """A plate's image is never replaced. Plates are shown or hidden, and added or removed at the end."""
    plates, wanted = all_backplates(), value["plates"]
    kept, surplus = plates[: len(wanted)], plates[len(wanted) :]
    is_renamed = any(plate.getName() != each["name"] for plate, each in zip(kept, wanted, strict=False))
    if is_renamed or not all(plate.getName().startswith(OWN_PLATE) for plate in surplus):
        raise Refusal("CONFLICT", "The scene's backplates have been added to, removed or renamed since.")
    if surplus:
        vrSceneplateService.removeNodes(surplus)
    kept += [create_plate(each) for each in wanted[len(kept) :]]
    for plate, each in zip(kept, wanted, strict=True):
        if plate.getVisibilityFlag() != each["visible"]:
            plate.setVisibilityFlag(each["visible"])
    vrOSGWidget.enableSceneplates(value["sceneplates_on"])
    vrOSGWidget.enableBackplates(value["backplates_on"])


def check_images(edits: Iterable[Edit], settings: Settings) -> None:
    """An image comes from the input folder or, as a file operation, from the save folder."""
    for edit in edits:
        if "property" in edit and edit["property"] == "backplates" and (after := edit.get("after")):
            for plate in after["plates"][len(all_backplates()) :]:
                if readable_input(plate["image"], settings, "show"):
                    continue
                if not settings.allows_files:
                    raise Refusal(
                        "SAVE_DISABLED", "A backplate from outside the input folder needs VRED_ALLOW_SAVE."
                    )
                source(plate["image"], "show", settings)


PROPERTIES = {
    "environment_rotation": Property(
        "material",
        get_rotation,
        lambda material, angles: material.getTransformation().setRotate(to_vector(angles)),
        lambda _: [(each, [0, 0, 45]) for each in one_environment()],
        label="rotation",
    ),
    "environment_visible": Property(
        "material",
        get_environment_visible,
        lambda material, is_visible: material.setVisible(is_visible),
        lambda _: [(each, not each.isVisible()) for each in one_environment()],
        label="visible",
    ),
    "backplates": Property(
        "scene",
        get_backplates,
        set_backplates,
        lambda _: [(SCENE, (now := get_backplates(SCENE)) | {"backplates_on": not now["backplates_on"]})],
    ),
}
