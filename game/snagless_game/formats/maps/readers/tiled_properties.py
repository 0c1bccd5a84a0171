"""Tiled's custom properties, with the defaults that its project gives to each class."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from xml.etree.ElementTree import Element

from snagless_game.formats.maps.readers.decode import Node, read_document
from snagless_game.formats.maps.readers.paths import Reference
from snagless_game.formats.maps.readers.sources import Sources


def class_of(node: Node) -> str:
    """Tiled 1.9 alone wrote an object's or tile's `class` where the others write `type`."""
    return str(node.get("class") or node.get("type") or "")


class Classes:
    """The classes of the Tiled project that is nearest to a map."""

    def __init__(self, sources: Sources) -> None:
        self._defaults: dict[str, Mapping[str, object]] = {}
        self._members: dict[str, list[Node]] = {}
        if path := next((paths[0] for paths in sources.projects(".tiled-project") if paths), None):
            sources.files.append(path)
            with sources.optional(f"the defaults of classes in {path.name}"):
                self._members = _read_project(path, sources)
                for name in self._members:
                    self.defaults(name)
            self._members = {}  # so that a faulty class is not tried again

    def defaults(self, name: str) -> Mapping[str, object]:
        if name not in self._defaults:
            # Empty text that was typed in is a tag, but as a default it is only a blank.
            found = self._flat(self._members.get(name, []))
            self._defaults[name] = {key: value for key, value in found.items() if value != ""}
        return self._defaults[name]

    def own(self, node: Node) -> dict[str, object]:
        """The properties that are set on it. The members of a class are flattened into them."""
        given = node.get("properties") or []
        return dict(given) if isinstance(given, dict) else self._flat(given)  # before Tiled 1.2

    def all(self, node: Node) -> dict[str, object]:
        """The properties of a map, layer or tileset."""
        return {**self.defaults(str(node.get("class", ""))), **self.own(node)}

    def _flat(self, entries: list[Node]) -> dict[str, object]:
        found: dict[str, object] = {}
        for entry in entries:
            name, value = str(entry.get("name", "")), entry.get("value", "")
            if isinstance(value, dict):
                of = entry.get("propertytype") or entry.get("propertyType") or ""
                members = [Node(name=key, value=member) for key, member in value.items()]
                found |= {**self.defaults(of), **self._flat(members)}
            elif entry.get("type") == "object":
                with suppress(ValueError):
                    found |= {name: Reference(value)} if int(value) else {}
            elif not isinstance(value, list):
                found[name] = value
        return found


def _read_project(path: Path, sources: Sources) -> dict[str, list[Node]]:
    project = read_document(path)
    members = {kind["name"]: kind.children("members") for kind in project.children("propertyTypes")}
    if project.get("objectTypesFile"):  # before Tiled 1.9
        types = read_document(sources.find(path, project["objectTypesFile"]))
        for kind in types:
            if isinstance(kind, Element):
                entries = [Node(entry.attrib, value=entry.get("default", "")) for entry in kind]
                members[kind.attrib["name"]] = entries
            else:
                members[kind["name"]] = kind.children("properties")
    return members
