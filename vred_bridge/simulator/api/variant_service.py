"""vrVariantService and its classes, which VRED 2027.0 may lack."""

from typing import Any

from .. import variants
from ..model import Item, Node, new_state
from ..quirks import Quirk
from ..session import session
from .enums import (
    STATE_LABELS,
    STATE_TEXTS_DIFFER,
    ExecuteFlag,
    SearchMethod,
    StateValidity,
    TargetType,
    variant_states,
)
from .nodes import NO_NODE, vrdNode
from .objects import first_named, item_or, unwrap, view_of, vrdSceneObject, wrap, wrap_all
from .strict import Service

PIN_FALLS_BACK_TO_NAME = Quirk("pin-falls-back-to-name")
STATE_VALUES_ARE_INDEXES = Quirk("state-values-are-indexes", is_refused=True)
SET_REFERENCES_UNLISTED = Quirk("set-references-unlisted", is_refused=True)


def _inserted(items: list[Any], item: Item, index: int) -> list[Any]:
    return [*items, item] if index < 0 else [*items[:index], item, *items[index:]]


def _available(state: Item) -> list[str]:
    kind = state.props.target_type
    return list(
        dict.fromkeys(v for target in variants.targets(state) for v in variants.available(kind, target))
    )


def _texts(state: Item) -> dict[str, str]:
    """How the API spells those stored values that it spells otherwise."""
    texts = (
        {STATE_LABELS[name]: text for name, text in variant_states().items()} if STATE_TEXTS_DIFFER else {}
    )
    if STATE_VALUES_ARE_INDEXES and state.props.target_type in ("Scenegraph", "Transform"):
        names = [value for value in _available(state) if not value.startswith("!")]
        texts |= {name: str(index) for index, name in enumerate(names)}
    return texts


def _spelled(state: Item, values: list[str]) -> list[str]:
    texts = _texts(state)
    return [texts.get(value, value) for value in values]


def _stored(state: Item, text: str) -> str:
    texts = _texts(state)
    if text in texts and not text.startswith("!"):
        return f"{text} (no such state)"
    return next((value for value in texts if texts[value] == text), text)


def _execute(node: Node, flags: ExecuteFlag) -> None:
    viewpoints = ExecuteFlag.ExcludeViewpoints not in flags
    variants.execute(node, viewpoints, scripts=ExecuteFlag.NoAnimationsAndScripts not in flags)


def _of_kind(nodes: list[Node], kind: str) -> list[Node]:
    return [node for node in nodes if node.kind == kind]


class vrdVariant(vrdSceneObject):
    def getTargetType(self) -> TargetType:
        return TargetType[self._item.props.target_type]

    def getSearchMethod(self) -> SearchMethod:
        return SearchMethod[self._item.props.search]

    def getTargetName(self) -> str:
        return (self._item.props.link or self._item).props.name

    def getTargetQuery(self) -> str:
        return self._item.props.name

    def resolveTargets(self) -> list[vrdSceneObject]:
        return wrap_all(variants.targets(self._item))

    def getAvailableStates(self) -> list[str]:
        return _spelled(self._item, _available(self._item))


class vrdVariantState(vrdSceneObject, kinds=["state"]):
    def getVariant(self) -> vrdVariant:
        return view_of(self._item, vrdVariant)

    def getState(self) -> str:
        return _spelled(self._item, [self._item.props.text])[0]

    def setState(self, state: str) -> None:
        self._set("text", _stored(self._item, state))

    def getOptions(self) -> str:
        return self._item.props.options

    def setOptions(self, options: str) -> None:
        self._set("options", options)

    def getExclude(self) -> list[str]:
        return list(self._item.props.exclude)

    def setExclude(self, exclude: list[str]) -> None:
        self._set("exclude", tuple(exclude))

    def getSequenceIndex(self) -> int:
        return self._item.props.sequence

    def setSequenceIndex(self, index: int) -> None:
        self._set("sequence", index)

    def validate(self) -> StateValidity:
        if not variants.targets(self._item):
            return StateValidity.InvalidTarget
        known = self._item.props.text in _available(self._item)
        return StateValidity.Valid if known else StateValidity.InvalidState


class _Grouped(vrdNode):
    def getParentGroup(self) -> "vrdVariantSetGroupNode":
        parent = self._item.parent
        return wrap(parent if parent and parent.kind == "set_group" else None, vrdVariantSetGroupNode)


class vrdVariantSetNode(_Grouped, kinds=["set"]):
    def getChildren(self) -> list[vrdNode]:
        return [] if SET_REFERENCES_UNLISTED else wrap_all(self._item.children)

    def getStates(self) -> list[vrdVariantState]:
        return wrap_all(self._item.props.members)

    def getScript(self) -> str:
        return self._item.props.script

    def setScript(self, script: str) -> None:
        self._set("script", script)

    def getComment(self) -> str:
        return self._item.props.text

    def setComment(self, comment: str) -> None:
        self._set("text", comment)

    def execute(self, flags: ExecuteFlag = ExecuteFlag.None_) -> None:
        _execute(self._item, flags)

    def addReference(self, other: "vrdVariantSetNode") -> "vrdVariantSetReferenceNode":
        return wrap(
            session.scene.attach(self._item, Node("set_reference", other._item.props.name, link=other._item))
        )

    def addState(
        self,
        kind: TargetType,
        target: str | vrdSceneObject,
        state: str = "",
        searchMethod: SearchMethod = SearchMethod.Name,
        index: int = -1,
    ) -> vrdVariantState:
        name = target if isinstance(target, str) else target._item.props.name
        added = new_state(kind.name, name, state, searchMethod.name)
        if searchMethod is SearchMethod.Uuid and not isinstance(target, str):
            has_uuid = target._item._has_uuid or not PIN_FALLS_BACK_TO_NAME
            added.props.link = target._item if has_uuid else None
        added.props.text = _stored(added, state)
        session.scene.register([added])
        self._set("members", tuple(_inserted(list(self._item.props.members), added, index)))
        return wrap(added)


class vrdVariantSetReferenceNode(vrdNode, kinds=["set_reference"]):
    def getVariantSet(self) -> vrdVariantSetNode:
        return wrap(self._item.props.link, vrdVariantSetNode)


class vrdVariantSetGroupNode(_Grouped, kinds=["set_group"]):
    def getVariantSets(self) -> list[vrdVariantSetNode]:
        return wrap_all(_of_kind(self._item.children, "set"))


class vrVariantService(Service):
    def getVariantSetRoot(self) -> vrdNode:
        return wrap(session.scene.set_root)

    def getAllVariantSets(self) -> list[vrdVariantSetNode]:
        return wrap_all(variants.all_sets())

    def getGroups(self) -> list[vrdVariantSetGroupNode]:
        return wrap_all(_of_kind(session.scene.set_root.children, "set_group"))

    def findVariantSet(self, name: str) -> vrdVariantSetNode:
        return first_named(variants.all_sets(), name, vrdVariantSetNode)

    def findVariantSetGroup(self, name: str) -> vrdVariantSetGroupNode:
        return first_named(_of_kind(session.scene.set_root.walk(), "set_group"), name, vrdVariantSetGroupNode)

    def execute(self, variant_set: vrdVariantSetNode, flags: ExecuteFlag = ExecuteFlag.None_) -> None:
        _execute(variant_set._item, flags)

    def createVariantSet(self, name: str, group: vrdNode = NO_NODE) -> vrdVariantSetNode:
        return wrap(session.scene.attach(item_or(group, session.scene.set_root), Node("set", name)))

    def createVariantSetGroup(self, name: str, group: vrdNode = NO_NODE) -> vrdVariantSetGroupNode:
        return wrap(session.scene.attach(item_or(group, session.scene.set_root), Node("set_group", name)))

    def deleteNodes(self, nodes: list[vrdNode]) -> None:
        variants.delete(unwrap(nodes))

    def moveNodes(self, nodes: list[vrdNode], newParent: vrdNode, childIndex: int = -1) -> list[vrdNode]:
        scene, parent = session.scene, newParent._item
        for offset, node in enumerate(unwrap(nodes)):
            scene.attach(parent, node)
            if childIndex >= 0:
                scene.set(parent, "children", _inserted(parent.children[:-1], node, childIndex + offset))
        return nodes

    def removeStates(self, states: list[vrdVariantState]) -> None:
        gone = unwrap(states)
        for props in (each.props for each in variants.all_sets()):
            if any(state in gone for state in props.members):
                session.scene.set(props, "members", tuple(s for s in props.members if s not in gone))
