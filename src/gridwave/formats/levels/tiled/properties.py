"""The properties of a Tiled map's tiles and objects, with the defaults that a project gives each class."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from gridwave.errors import InputError, brief, option, printable
from gridwave.formats.files import listed
from gridwave.formats.levels.tiled.documents import Folder, Node, class_of, is_true
from gridwave.grid.arrays import as_amount
from gridwave.grid.tiles import as_number
from gridwave.runtime.cached import cached_property

MOST_INHERITED = 1_000_000
_Key = TypeVar("_Key")


class Held(NamedTuple):
    """One tile's properties, or one object's."""

    values: Node  # by name, with a dot before a member's
    classes: dict[str, str]  # the class behind each name that has members; "" is its own


class Properties:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._inherited = 0

    def of(self, *nodes: Node) -> Held:
        """Each node overrides those before it: a tile, an object's template, and the object."""
        own = [item for node in nodes for item in node.get("properties", [])]
        classes = {item["name"]: item["propertytype"] for item in own if _is_class(item) and "propertytype" in item}
        kind = next(filter(None, map(class_of, reversed(nodes))), "")
        values = _merged(self._defaults(kind), self._with_defaults(own))
        return Held(_flat(values, with_groups=True), classes | ({"": kind} if kind else {}))

    def values(self, name: str, holders: Mapping[_Key, Held], used: Iterable[_Key]) -> dict[_Key, Any]:
        """Each holder's value, if it has one. Those that are `used` must leave none to a class that isn't known."""
        values = {key: held.values[name] for key, held in holders.items() if name in held.values}
        undecided = {
            kind
            for key in used
            for owner, kind in holders[key].classes.items()
            if values.get(key, {}) == {} and (not owner or f"{name}.".startswith(f"{owner}."))
        }
        if undecided and self._classes is None:
            raise InputError(
                f"The class {listed(sorted(undecided))} may give {brief(name)} a default. Classes keep those in a "
                ".tiled-project, and there is none in the map's folder or above it. Put it there; or if there are no "
                "defaults, save an empty project there, which is a file that holds {}."
            )
        if not values:
            known = listed(names_in(holders.values()))
            raise InputError(f"No tile or object has the property {brief(name)}. Their properties are {known}.")
        return values

    def _defaults(self, kind: str | None) -> Node:
        members = (self._classes or {}).get(kind, []) if kind else []
        self._inherited += len(members)
        if self._inherited > MOST_INHERITED:  # classes within classes multiply
            raise InputError(
                f"The tiles take over {MOST_INHERITED:,} properties from their classes, which is the limit."
            )
        return self._with_defaults(members)

    def _with_defaults(self, properties: list[Node]) -> Node:
        values: Node = {}
        for item in properties:
            name, value = item["name"], item.get("value")
            if _is_class(item):  # a project spells the key one way, and a map the other
                defaults = values.get(name) or self._defaults(item.get("propertytype") or item.get("propertyType"))
                value = _merged(defaults, value or {})
            values[name] = value
        return values

    @cached_property
    def _classes(self) -> dict[str, list[Node]] | None:
        """Each class's members, from the nearest folder that has a project. None if no folder has."""
        folders = Path(self._folder.source.path).resolve().parents
        projects = next(filter(None, (_projects_in(folder) for folder in folders)), None)
        if projects is None:
            return None
        classes: dict[str, list[Node]] = {}
        for project in projects:
            for kind in self._folder.read(str(project))[0].get("propertyTypes", []):
                members = kind.get("members", [])
                if classes.setdefault(kind["name"], members) != members:
                    raise InputError(
                        f"The projects in {printable(str(project.parent))} disagree on the class "
                        f"{brief(kind['name'])}. Leave only this map's .tiled-project there."
                    )
        return classes


def _projects_in(folder: Path) -> list[Path]:
    """The Finder leaves a "._" twin of each file on some disks."""
    return sorted(path for path in folder.glob("*.tiled-project") if path.is_file() and not path.name.startswith("._"))


def _is_class(item: Node) -> bool:
    return item.get("type") == "class"


def _merged(defaults: Node, own: Node) -> Node:
    merged = defaults | own
    for name, value in own.items():
        if isinstance(value, dict) and isinstance(defaults.get(name), dict):
            merged[name] = _merged(defaults[name], value)
    return merged


def _flat(values: Node, *, with_groups: bool = False) -> Node:
    flat = {}
    for name, value in values.items():
        if with_groups or not isinstance(value, dict):
            flat[name] = value
        if isinstance(value, dict):
            flat |= {f"{name}.{key}": member for key, member in _flat(value, with_groups=with_groups).items()}
    return flat


def names_in(holders: Iterable[Held]) -> list[str]:
    return sorted({name for held in holders for name in held.values})


def true_among(values: Mapping[_Key, Any], name: str) -> list[_Key]:
    """A property with members stands for its one boolean member, or its only member."""
    members = {key: _flat(value) if isinstance(value, dict) else {"": value} for key, value in values.items()}
    named = {(member, isinstance(value, bool)) for own in members.values() for member, value in own.items() if member}
    meant = sorted(member for member, is_boolean in named if is_boolean) or sorted(member for member, _ in named)
    if len(meant) > 1:
        example = option("property", f"{name}.{meant[0]}")
        raise InputError(f"{brief(name)} has the members {listed(meant)}. Say which makes a wall, as in {example}.")
    return [key for key, own in members.items() if any(is_true(own.get(member)) for member in ["", *meant])]


def as_price(value: Any, name: str) -> float:
    number = as_number(value) if isinstance(value, str) else value
    return as_amount(value if number is None else number, name)
