"""What the states of a variant set mean, and how a set is executed."""

from .model import SWITCH_KINDS, Item, Node
from .quirks import Quirk
from .session import session

REFERENCED_SCRIPTS_RUN = Quirk("referenced-scripts-always-run")
RENAME_UPDATES_STATES = Quirk("rename-updates-states")

_SWITCH_STEPS = {"!Next": 1, "!Next(Loop)": 1, "!Previous": -1, "!Previous(Loop)": -1}
_SWITCH_SPECIALS = {"!None": -1, "!All": -2}
_ON_OFF = ["!Enable", "!Disable", "!Toggle"]
_ISOLATING = ["!Isolate", "!Integrate", "!ToggleIsolate"]


def all_sets() -> list[Node]:
    return [node for node in session.scene.set_root.walk() if node.kind == "set"]


def targets(state: Item) -> list[Item]:
    scene, props = session.scene, state.props
    if props.link:
        return [props.link] if props.link.alive else []
    kind = props.target_type
    if kind == "Material":
        pool = [material for material in scene.materials if material.kind in SWITCH_KINDS]
    elif kind == "Light":
        pool = scene.light_root.children
    elif kind == "Viewpoint":
        pool = [node for node in scene.camera_root.walk() if node.kind == "viewpoint"]
    elif kind == "Annotation":
        pool = scene.annotation_root.children
    elif kind in ("Scenegraph", "Transform"):
        pool = scene.nodes() if props.search == "Tag" else scene.names().get(props.name, [])
    else:
        pool = scene.other_root.children
    if props.search == "Tag":
        return [item for item in pool if props.name in item.props.tags]
    return [item for item in pool if item.props.name == props.name]


def _choices(kind: str, target: Item) -> list[str] | None:
    if kind == "Material":
        return [member.props.name for member in target.props.members]
    if kind == "Scenegraph" and isinstance(target, Node) and target.kind == "switch":
        return [child.props.name for child in target.children]
    return None


def available(kind: str, target: Item) -> list[str]:
    if (choices := _choices(kind, target)) is not None:
        return [*choices, *(_SWITCH_SPECIALS if kind == "Scenegraph" else ()), *_SWITCH_STEPS]
    if kind == "Transform":
        return [name for name, _ in target.props.poses]
    if kind == "Viewpoint":
        return ["!Activate", "!Fly", "!Jump"]
    if kind == "Scenegraph":
        return [*_ON_OFF, *_ISOLATING]
    return ["!Play", "!Stop"] if kind == "Animation" else list(_ON_OFF)


def current(kind: str, target: Item) -> str:
    props = target.props
    if (choices := _choices(kind, target)) is not None:
        if 0 <= props.choice < len(choices):
            return choices[props.choice]
        return "!All" if props.choice == -2 else "!None"
    if kind == "Transform":
        return next((name for name, pose in props.poses if pose == props.transform), "")
    if kind in ("Viewpoint", "Animation"):
        return ""
    on = target.visible if kind != "Light" and isinstance(target, Node) else props.on
    return "!Enable" if on else "!Disable"


def rename(item: Item, name: str) -> None:
    scene, old = session.scene, item.props.name
    states = [state for each in all_sets() for state in each.props.members] if RENAME_UPDATES_STATES else []
    for state in states:
        found = targets(state)
        if found == [item] and state.props.search != "Tag":
            scene.set(state.props, "name", name)
        elif state.props.text == old and len(found) == 1 and isinstance(item, Node) and item.parent in found:
            scene.set(state.props, "text", name)
    scene.set(item.props, "name", name)


def set_visible(node: Node, visible: bool) -> None:
    for each in [node, *(node.clones() if session.sync_show_hide else [])]:
        session.scene.set(each, "visible", visible)


def apply(kind: str, target: Item, value: str) -> None:
    scene, props = session.scene, target.props
    if value not in available(kind, target):
        return
    if (choices := _choices(kind, target)) is not None:
        if value in _SWITCH_STEPS and choices:
            choice = props.choice + _SWITCH_STEPS[value]
            choice = choice % len(choices) if "Loop" in value else min(max(choice, 0), len(choices) - 1)
        else:
            choice = choices.index(value) if value in choices else _SWITCH_SPECIALS.get(value, -1)
        scene.set(props, "choice", choice)
    elif isinstance(target, Node):
        on = current(kind, target) == "!Disable" if value == "!Toggle" else value in ("!Enable", "!Play")
        if kind == "Transform":
            scene.set_transform(target, dict(props.poses)[value])
        elif value in _ISOLATING:
            isolates = not scene.isolated if value == "!ToggleIsolate" else value == "!Isolate"
            scene.set(scene, "isolated", [target] if isolates else [])
        elif kind == "Viewpoint":
            session.go_to(target, at_once=value == "!Jump")
        elif kind in ("Light", "Animation"):
            scene.set(props, "on", on)
        else:
            set_visible(target, on)


def execute(variant_set: Node, viewpoints: bool, scripts: bool, callers: tuple[Node, ...] = ()) -> None:
    if variant_set in callers or not variant_set.alive:
        return
    for reference in variant_set.children:
        if isinstance(reference.props.link, Node):
            execute(
                reference.props.link,
                viewpoints,
                scripts or bool(REFERENCED_SCRIPTS_RUN),
                (*callers, variant_set),
            )
    for state in variant_set.props.members:
        kind = state.props.target_type
        if (viewpoints or kind != "Viewpoint") and (scripts or kind != "Animation"):
            for target in targets(state):
                apply(kind, target, state.props.text)
    if scripts and variant_set.props.script:
        session.run_script(variant_set.props.script)


def delete(nodes: list[Node]) -> None:
    scene = session.scene
    for node in nodes:
        scene.remove(node)
    for node in scene.set_root.walk():
        if node.props.link and not node.props.link.alive:
            scene.remove(node)
