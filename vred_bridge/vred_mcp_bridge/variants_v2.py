"""Variant sets through vrVariantService."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from .errors import Refusal
from .variant_model import ISOLATING, RELATIVE, State, VariantSet
from .vred import kernel, vrVariantService, vrVariantSets

USABLE = {"Valid", "TargetNameFallback"}


def built_in_state(name: str) -> str:
    """Where VRED lacks a built-in state's name, the text that it is likeliest to have stands in."""
    return getattr(getattr(kernel, "vrVariantStates", None), name, f"!{name.replace('Loop', '(Loop)')}")


def is_one_of(value: str, names: tuple[str, ...]) -> bool:
    return value in map(built_in_state, names)


# The server spells these as VRED's interface does. Their text in the API is not documented.
TO_VRED = {f"!{name}": built_in_state(name) for name in ("Enable", "Disable", "None", "All", "Fly")}
FROM_VRED = {text: name for name, text in TO_VRED.items()}


class ServiceSet:
    can_skip_scripts = True

    def __init__(self, node: Any) -> None:
        self.node = node

    def getObjectId(self) -> int:
        return self.node.getObjectId()

    def getName(self) -> str:
        return self.node.getName()

    def setName(self, name: str) -> None:
        self.node.setName(name)

    def group(self) -> str | None:
        return group_path(self.node.getParentGroup()) or None

    def index(self) -> int:
        return self.node.getParent().getChildIndex(self.node)

    def move(self, group: str | None, index: int, kept_groups: list[str] | None) -> None:
        if group == self.group():
            return
        left = self.node.getParentGroup()
        with group_at(group) as parent:
            place = min(index, parent.getChildCount())
            moved = vrVariantService.moveNodes([self.node], parent, place)
            self.node = moved[0] if moved else self.node
        if kept_groups is not None:
            delete_empty([each for each in lineage(left) if group_path(each) not in kept_groups])

    def has_script(self) -> bool:
        return bool(self.node.getScript().strip())

    def states(self) -> list[State]:
        return [read_state(state) for state in self.node.getStates()]

    def unlisted_hazards(self) -> tuple[list[str], list[str]]:
        return [], []

    def unlisted_states(self) -> list[State]:
        return []

    def links(self) -> list[Any]:
        links = [
            child for child in self.node.getChildren() if child.isType(kernel.vrdVariantSetReferenceNode)
        ]
        return [link for link in links if link.getVariantSet().isValid()]

    def references(self) -> list["ServiceSet"]:
        return [ServiceSet(link.getVariantSet()) for link in self.links()]

    def set_references(self, others: list["ServiceSet"]) -> None:
        """A new reference goes last, so those that stay are the ones that are already in order."""
        waiting = list(others)
        for link in self.links():
            if waiting and link.getVariantSet().getObjectId() == waiting[0].getObjectId():
                waiting.pop(0)
            else:
                vrVariantService.deleteNodes([link])
        for other in waiting:
            self.node.addReference(other.node)

    def set_value(self, state: Any, value: str) -> None:
        state.setState(TO_VRED.get(value, value))
        check_named_choice(state, value)

    def add_state(self, kind: str, target: Any, value: str, search: str = "Uuid", index: int = -1) -> Any:
        types = kernel.vrVariantTypes
        method = types.SearchMethod[search]
        if search == "Uuid" and not isinstance(target, str):
            # That addState gives the target a UUID by itself is not confirmed.
            target.assignUuid()
        state = self.node.addState(types.TargetType[kind], target, TO_VRED.get(value, value), method, index)
        check_named_choice(state, value)
        return state

    def execute(self, scripts: bool, defaults: bool = False) -> None:
        if defaults:
            vrVariantSets.selectVariantSetDefault(self.getName())
            return
        flag = kernel.vrVariantTypes.ExecuteFlag
        flags = flag.ExcludeViewpoints if scripts else flag.ExcludeViewpoints | flag.NoAnimationsAndScripts
        vrVariantService.execute(self.node, flags)

    def delete(self, empty_groups: int) -> None:
        groups = lineage(self.node.getParentGroup())[:empty_groups]
        vrVariantService.deleteNodes([self.node])
        delete_empty(groups)


def check_named_choice(state: Any, value: str) -> None:
    """That a state picks a switch's child, or a pose, by its name is likely but not confirmed."""
    if state.validate().name != "InvalidState":
        return
    is_pose = state.getVariant().getTargetType().name == "Transform"
    for node in state.getVariant().resolveTargets():
        if node.isType(kernel.vrdTransformNode if is_pose else kernel.vrdSwitchNode):
            options = node.getTransformVariants() if is_pose else node.getChildren()
            if any(option.getName() == value for option in options):
                message = f"This VRED does not take the name '{value}' as a state. Add that state in VRED."
                raise Refusal("UNSUPPORTED_OPERATION", message, feature="state-values-are-indexes")


def lineage(group: Any) -> list[Any]:
    """The group and those around it, innermost first."""
    root_id = vrVariantService.getVariantSetRoot().getObjectId()
    groups: list[Any] = []
    while group.isValid() and group.getObjectId() != root_id:
        groups.append(group)
        group = group.getParentGroup()
    return groups


def delete_empty(groups: list[Any]) -> None:
    for group in groups:
        if group.getChildCount() == 0:
            vrVariantService.deleteNodes([group])


def group_path(group: Any) -> str:
    """Such as `EXT/Trim`. Groups nest, and two may have one name."""
    return "/".join(each.getName() for each in reversed(lineage(group)))


def all_groups() -> list[Any]:
    found = [vrVariantService.getVariantSetRoot()]
    for group in found:
        found += [child for child in group.getChildren() if child.isType(kernel.vrdVariantSetGroupNode)]
    return found[1:]


def read_state(state: Any) -> State:
    variant, value = state.getVariant(), state.getState()
    return State(
        type=variant.getTargetType().name,
        target=variant.getTargetName() or variant.getTargetQuery(),
        value=FROM_VRED.get(value, value),
        items=variant.resolveTargets(),
        valid=state.validate().name in USABLE,
        relative=is_one_of(value, RELATIVE),
        isolates=is_one_of(value, ISOLATING),
        is_pinned=variant.getSearchMethod().name == "Uuid",
    )


def all_variant_sets() -> list[VariantSet]:
    return [ServiceSet(node) for node in vrVariantService.getAllVariantSets()]


def group_paths() -> list[str]:
    return [group_path(group) for group in all_groups()]


@contextmanager
def group_at(path: str | None) -> Iterator[Any]:
    """Makes the groups that are missing, and deletes them again if nothing comes to lie in them."""
    groups = {group_path(each): each for each in reversed(all_groups())}
    groups[""] = vrVariantService.getVariantSetRoot()
    above, missing = path or "", []
    while above not in groups:
        above, _, name = above.rpartition("/")
        missing.insert(0, name)
    parent, made = groups[above], []
    try:
        for name in missing:
            parent = vrVariantService.createVariantSetGroup(name, parent)
            made.insert(0, parent)
        yield parent
    finally:
        delete_empty(made)


def create_variant_set(name: str, group: str | None, states: list[tuple[str, Any, str]]) -> VariantSet:
    with group_at(group) as parent:
        variant_set = ServiceSet(vrVariantService.createVariantSet(name, parent))
        try:
            for state in states:
                variant_set.add_state(*state)
        except Exception:
            variant_set.delete(0)
            raise
    return variant_set
