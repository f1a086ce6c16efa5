"""Variant sets through vrVariantService."""

from typing import Any

from .variant_model import ISOLATING, RELATIVE, State, VariantSet
from .vred import kernel, vrVariantService, vrVariantSets

USABLE = {"Valid", "TargetNameFallback"}


class ServiceSet:
    can_skip_scripts = True

    def __init__(self, node: Any) -> None:
        self.node = node

    def getObjectId(self) -> int:
        return self.node.getObjectId()

    def getName(self) -> str:
        return self.node.getName()

    def group(self) -> str | None:
        return group_path(self.node.getParentGroup()) or None

    def has_script(self) -> bool:
        return bool(self.node.getScript().strip())

    def states(self) -> list[State]:
        return [read_state(state) for state in self.node.getStates()]

    def unlisted_hazards(self) -> tuple[list[str], list[str]]:
        return [], []

    def unlisted_states(self) -> list[State]:
        return []

    def references(self) -> list["ServiceSet"]:
        links = [
            child for child in self.node.getChildren() if child.isType(kernel.vrdVariantSetReferenceNode)
        ]
        return [ServiceSet(link.getVariantSet()) for link in links if link.getVariantSet().isValid()]

    def execute(self, scripts: bool, defaults: bool = False) -> None:
        if defaults:
            vrVariantSets.selectVariantSetDefault(self.getName())
            return
        flag = kernel.vrVariantTypes.ExecuteFlag
        flags = flag.ExcludeViewpoints if scripts else flag.ExcludeViewpoints | flag.NoAnimationsAndScripts
        vrVariantService.execute(self.node, flags)

    def delete(self, with_empty_group: bool) -> None:
        group = self.node.getParentGroup() if with_empty_group and self.group() else None
        vrVariantService.deleteNodes([self.node])
        if group is not None and group.getChildCount() == 0:
            vrVariantService.deleteNodes([group])


def group_path(group: Any) -> str:
    """Such as `EXT/Trim`. Groups nest, and two may have one name."""
    root_id = vrVariantService.getVariantSetRoot().getObjectId()
    names: list[str] = []
    while group.isValid() and group.getObjectId() != root_id:
        names.insert(0, group.getName())
        group = group.getParentGroup()
    return "/".join(names)


def all_groups() -> list[Any]:
    found = [vrVariantService.getVariantSetRoot()]
    for group in found:
        found += [child for child in group.getChildren() if child.isType(kernel.vrdVariantSetGroupNode)]
    return found[1:]


def is_one_of(value: str, names: tuple[str, ...]) -> bool:
    """Where VRED lacks a built-in state's name, the text that it is likeliest to have stands in."""
    states = getattr(kernel, "vrVariantStates", None)
    return any(value == getattr(states, name, f"!{name.replace('Loop', '(Loop)')}") for name in names)


def read_state(state: Any) -> State:
    variant, value = state.getVariant(), state.getState()
    return State(
        type=variant.getTargetType().name,
        target=variant.getTargetName() or variant.getTargetQuery(),
        value=value,
        items=variant.resolveTargets(),
        valid=state.validate().name in USABLE,
        relative=is_one_of(value, RELATIVE),
        isolates=is_one_of(value, ISOLATING),
    )


def all_variant_sets() -> list[VariantSet]:
    return [ServiceSet(node) for node in vrVariantService.getAllVariantSets()]


def count_variant_groups() -> int:
    return len(all_groups())


def create_variant_set(name: str, group: str | None, states: list[tuple[str, Any, str]]) -> VariantSet:
    groups = {group_path(each): each for each in reversed(all_groups())}
    parent = groups.get(group or "", kernel.vrdNode())
    is_new_group = bool(group) and group not in groups
    if group and is_new_group:
        above, _, own_name = group.rpartition("/")
        place = (own_name, groups[above]) if above in groups else (group,)
        parent = vrVariantService.createVariantSetGroup(*place)
    node = None
    try:
        node = vrVariantService.createVariantSet(name, parent)
        for target_type, item, value in states:
            node.addState(kernel.vrVariantTypes.TargetType[target_type], item, value)
    except Exception:
        made = [parent] if is_new_group else [] if node is None else [node]
        vrVariantService.deleteNodes(made)
        raise
    return ServiceSet(node)
