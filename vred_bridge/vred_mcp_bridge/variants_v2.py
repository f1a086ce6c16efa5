"""Variant sets through vrVariantService."""

from typing import Any

from .variant_model import State, VariantSet
from .vred import kernel, vrVariantService

RELATIVE = {
    getattr(kernel.vrVariantStates, name)
    for name in ("Next", "NextLoop", "Previous", "PreviousLoop", "Toggle", "ToggleIsolate")
}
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
        group = self.node.getParentGroup()
        is_root = group.getObjectId() == vrVariantService.getVariantSetRoot().getObjectId()
        return group.getName() if group.isValid() and not is_root else None

    def has_script(self) -> bool:
        return bool(self.node.getScript().strip())

    def states(self) -> list[State]:
        return [read_state(state) for state in self.node.getStates()]

    def unlisted_states(self) -> list[State]:
        return []

    def references(self) -> list["ServiceSet"]:
        links = [
            child for child in self.node.getChildren() if child.isType(kernel.vrdVariantSetReferenceNode)
        ]
        return [ServiceSet(link.getVariantSet()) for link in links if link.getVariantSet().isValid()]

    def execute(self, scripts: bool) -> None:
        flag = kernel.vrVariantTypes.ExecuteFlag
        flags = flag.ExcludeViewpoints if scripts else flag.ExcludeViewpoints | flag.NoAnimationsAndScripts
        vrVariantService.execute(self.node, flags)

    def delete(self, with_empty_group: bool) -> None:
        group = self.node.getParentGroup() if with_empty_group and self.group() else None
        vrVariantService.deleteNodes([self.node])
        if group is not None and group.getChildCount() == 0:
            vrVariantService.deleteNodes([group])


def read_state(state: Any) -> State:
    variant, value = state.getVariant(), state.getState()
    return State(
        type=variant.getTargetType().name,
        target=variant.getTargetName() or variant.getTargetQuery(),
        value=value,
        items=variant.resolveTargets(),
        valid=state.validate().name in USABLE,
        relative=value in RELATIVE,
    )


def all_variant_sets() -> list[VariantSet]:
    return [ServiceSet(node) for node in vrVariantService.getAllVariantSets()]


def count_variant_groups() -> int:
    return len(vrVariantService.getGroups())


def create_variant_set(name: str, group: str | None, states: list[tuple[str, Any, str]]) -> VariantSet:
    parent = vrVariantService.findVariantSetGroup(group) if group else kernel.vrdNode()
    is_new_group = bool(group) and not parent.isValid()
    if is_new_group:
        parent = vrVariantService.createVariantSetGroup(group)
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
