"""Tags and metadata."""

from typing import Any

from ..session import session
from .objects import unwrap, view_of, vrdObject, vrdSceneObject
from .strict import Service


class vrdMetadataEntry(Service):
    def __init__(self, key: str, value: Any, tag: bool) -> None:
        self._key, self._value, self._tag = key, value, tag

    def getKey(self) -> str:
        return self._key

    def getValue(self) -> Any:
        return self._value

    def isTag(self) -> bool:
        return self._tag


class vrdMetadataEntryList(vrdObject):
    def data(self) -> list[vrdMetadataEntry]:
        props = self._item.props
        entries = [vrdMetadataEntry(key, value, False) for key, value in (props.metadata or {}).items()]
        return entries + [vrdMetadataEntry(tag, None, True) for tag in props.tags]

    def removeKey(self, key: str) -> bool:
        entries = self._item.props.metadata or {}
        self._set("metadata", {name: value for name, value in entries.items() if name != key} or None)
        return key in entries


class vrdMetadataSet(vrdObject):
    def getName(self) -> str:
        return self._item.props.name

    def getEntries(self) -> vrdMetadataEntryList:
        return view_of(self._item, vrdMetadataEntryList)

    def getValue(self, key: str) -> Any:
        return (self._item.props.metadata or {}).get(key)

    def setValue(self, key: str, value: str | float | bool) -> None:
        self._set("metadata", (self._item.props.metadata or {}) | {key: value})


class vrdMetadata(vrdObject):
    def hasObjectEntries(self) -> bool:
        return bool(self._item.props.metadata or self._item.props.tags)

    def getObjectSet(self) -> vrdMetadataSet:
        if self._item.props.metadata is None and not self._item.props.tags:
            self._set("metadata", {})
        return view_of(self._item, vrdMetadataSet)

    def getSets(self) -> list[vrdMetadataSet]:
        return []

    def getTags(self) -> list[str]:
        return list(self._item.props.tags)

    def hasKey(self, key: str) -> bool:
        return key in (self._item.props.metadata or {})

    def getValue(self, key: str) -> Any:
        return (self._item.props.metadata or {}).get(key)


class vrMetadataService(Service):
    def getMetadata(self, owner: vrdObject) -> vrdMetadata:
        return view_of(owner._item, vrdMetadata)

    def hasMetadata(self, owner: vrdSceneObject) -> bool:
        return bool(owner._item.props.metadata or owner._item.props.tags)

    def getTags(self, objects: list[vrdSceneObject]) -> list[str]:
        return list(dict.fromkeys(tag for item in unwrap(objects) for tag in item.props.tags))

    def getAllTags(self) -> list[str]:
        return sorted({tag for item in session.scene.items.values() if item.alive for tag in item.props.tags})

    def addTags(self, objects: list[vrdSceneObject], tags: list[str]) -> None:
        for item in unwrap(objects):
            session.scene.set(item.props, "tags", tuple(dict.fromkeys((*item.props.tags, *tags))))

    def removeTags(self, objects: list[vrdSceneObject], tags: list[str]) -> None:
        for item in unwrap(objects):
            session.scene.set(item.props, "tags", tuple(tag for tag in item.props.tags if tag not in tags))
