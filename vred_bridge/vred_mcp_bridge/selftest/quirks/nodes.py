"""The scene graph: paths, look-ups, deletion, boxes and signals."""

from contextlib import ExitStack

from ...apply import undo_step
from ...files import listen
from ...outline import Outline
from ...targets import describe, exists, locate
from ...values import enum_name, from_box, from_vector, same, to_vector
from ...vred import vrController, vrNodeService, vrObjectService, vrScenegraphService, vrUndoService
from ..outcome import expect
from ..probes import UNUSED_ID
from ..scratch import Scratch
from . import probe


@probe("other-path-format", "Does a unique path differ from the form 2:Car/0:Door?")
def other_path_format(scratch: Scratch) -> bool:
    node = scratch.node("part")
    index = scratch.root.getParent().getChildIndex(scratch.root)
    return node.getUniquePath() != f"{index}:{scratch.root.getName()}/0:{node.getName()}"


@probe("other-tree-info", "Does VRED list its nodes in another form than id, parent, index and child count?")
def other_tree_info(scratch: Scratch) -> bool:
    ids, outline = [scratch.node(name).getObjectId() for name in ("first", "second")], Outline()
    for _ in outline.read(vrNodeService.getRootNode()):
        pass
    return outline.families.get(scratch.root.getObjectId()) != ids


@probe("failed-look-up-gives-none", "Does a failed look-up give None, and not an invalid object?")
def failed_look_up_gives_none(scratch: Scratch) -> bool:
    return vrNodeService.findNodeWithUniquePath(scratch.name("absent")) is None


@probe("failed-look-up-raises", "Does looking up an unused id raise an exception?")
def failed_look_up_raises(_: Scratch) -> bool:
    try:
        vrNodeService.getNodeFromId(UNUSED_ID)
    except Exception:
        return True
    return False


@probe("ids-are-reused", "Does a new node get the id of a deleted one?")
def ids_are_reused(scratch: Scratch) -> bool:
    node = scratch.node("deleted")
    deleted_id = node.getObjectId()
    vrScenegraphService.deleteNodes([node])
    return deleted_id in {scratch.node("later").getObjectId() for _ in range(20)}


@probe("move-renews-id", "Does a node that is put under another parent get a new id?")
def move_renews_id(scratch: Scratch) -> bool:
    node, parent = scratch.node("moved"), scratch.node("parent")
    old_id = node.getObjectId()
    parent.children.append(node)
    expect(exists(parent.getChild(0)), "the node did not move")
    return parent.getChild(0).getObjectId() != old_id


@probe("unit-is-not-millimetres", "Is VRED's unit of length anything but millimetres?")
def unit_is_not_millimetres(_: Scratch) -> bool:
    return vrController.getUnitScale() != 1


@probe("angles-are-normalised", "Does an angle beyond 180 degrees read back as another?")
def angles_are_normalised(scratch: Scratch) -> bool:
    node, angles = scratch.node("turned"), [10.0, 200, -400]
    node.setRotationAsEuler(to_vector(angles))
    return not same(from_vector(node.getRotationAsEuler()), angles)


@probe("deleted-objects-stay-valid", "Does the undo stack keep a deleted object valid?")
def deleted_objects_stay_valid(scratch: Scratch) -> bool:
    """The one check that VRED records. Undoing its step changes nothing, as it removes what it makes."""
    specs = {
        "node": {
            "name": scratch.name("gone"),
            "type": "group",
            "parent": describe("node", vrNodeService.getRootNode()),
        },
        "material": {"name": scratch.name("gone"), "type": "Plastic", "look": {}},
    }
    vrUndoService.endBlockUndo()
    try:
        with undo_step("vred-mcp selftest"):
            made = [scratch.create(kind, spec) for kind, spec in specs.items()]
            handles = [locate(edit["target"]) for edit in made]
            # This fails unless the bridge sees that they are gone.
            scratch.apply([edit | {"op": "remove"} for edit in made])
    finally:
        vrUndoService.beginBlockUndo()
    return any(handle.isValid() for handle in handles)


@probe("boxes-skip-hidden", "Does a group's box leave out its hidden children?")
def boxes_skip_hidden(scratch: Scratch) -> bool:
    scratch.box()
    far = scratch.box()
    far.setTranslation(to_vector([500, 0, 0]))
    whole = from_box(scratch.root.getWorldBoundingBox())
    far.setVisibilityFlag(False)
    return from_box(scratch.root.getWorldBoundingBox()) != whole


@probe("move-keeps-world", "Does a node that is put under another parent stay where it is in the world?")
def move_keeps_world(scratch: Scratch) -> bool:
    node, parent = scratch.node("moved"), scratch.node("parent")
    parent.setTranslation(to_vector([500, 0, 0]))
    parent.children.append(node)
    return any(from_vector(parent.getChild(0).getTranslation()))


@probe("choice-follows-child", "Does a switch's choice follow its child when the children are reordered?")
def choice_follows_child(scratch: Scratch) -> bool:
    switch = scratch.switch()
    switch.children.move(0, 1)
    return switch.getChoice() == 1


@probe("edits-unsignalled", "Does an edit go without the signal propertyChanged, or send it only later?")
def edits_unsignalled(scratch: Scratch) -> bool:
    node = scratch.node("edited")
    with ExitStack() as stack:
        heard = listen(stack, vrObjectService.propertyChanged)
        node.setVisibilityFlag(False)
    return not heard


@probe("new-nodes-turn-zyx", "Is a new node's rotation order other than XYZ?")
def new_nodes_turn_zyx(scratch: Scratch) -> bool:
    return enum_name(scratch.node("new").getEulerRotationOrder()) != "XYZ"
