"""A Tiled map's tilesets, and their tiles' properties, with the defaults that a project gives each class."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from gridwave.errors import InputError, brief, printable, warn
from gridwave.formats.files import Source
from gridwave.formats.levels import listed
from gridwave.formats.tiled.documents import ID_BITS, Node, class_of, is_true, read_beside
from gridwave.grid.arrays import as_amount
from gridwave.grid.tiles import as_number

MOST_INHERITED = 1_000_000
_NO_PROJECT = "Classes keep their defaults in a .tiled-project, and there is none in the map's folder or above it."


class Tileset:
    """One that a map or a template uses. Its file is read only if it is needed."""

    def __init__(self, source: Source, entry: Node, end: int) -> None:
        self._source, self._entry = source, entry
        self.ids = range(int(entry["firstgid"]), end)

    @cached_property
    def document(self) -> Node:
        name = self._entry.get("source")
        if name is None or name.startswith((":/", "qrc:")):  # the editor's own tiles, such as those for automapping
            return self._entry
        return read_beside(self._source, name)[0]

    @cached_property
    def tiles(self) -> dict[int, Node]:
        """The tiles that have a class or properties, by global id."""
        listing = self.document.get("tiles") or []
        if isinstance(listing, dict):  # before Tiled 1.2
            tiles = {int(local): tile for local, tile in listing.items()}
        else:
            tiles = {int(tile["id"]): tile for tile in listing}
        for local, values in self.document.get("tileproperties", {}).items():  # also before 1.2
            properties = [{"name": name, "value": value} for name, value in values.items()]
            tiles[int(local)] = {**tiles.get(int(local), {}), "properties": properties}
        return {self.ids.start + local: tile for local, tile in tiles.items() if self.ids.start + local in self.ids}


def tilesets_of(source: Source, document: Node) -> list[Tileset]:
    """A tileset's ids end where the next one's begin, even if it has grown since the map was saved."""
    entries = document.get("tilesets") or ([document["tileset"]] if "tileset" in document else [])
    entries = sorted(entries, key=lambda entry: int(entry["firstgid"]))
    ends = [*(int(entry["firstgid"]) for entry in entries[1:]), ID_BITS + 1]
    return [Tileset(source, entry, end) for entry, end in zip(entries, ends, strict=False)]


@dataclass
class _Tile:
    values: Node  # by name, with a dot before a member's
    classes: dict[str, str]  # the class behind each name that has members; "" is the tile's own


class TileProperties:
    def __init__(self, source: Source, tilesets: list[Tileset]) -> None:
        self._source, self._tilesets = source, tilesets
        self._inherited = 0

    @property
    def names(self) -> list[str]:
        return sorted({name for tile in self._tiles.values() for name in tile.values})

    def solid_ids(self, name: str) -> list[int]:
        """The tiles for which a property is true. One with members is true if a boolean member is."""
        values = self._values(name)
        members = {f"{name}.{key}" for value in values.values() if isinstance(value, dict) for key in _flat(value)}
        if len(members) > 1:
            warn(
                f"{brief(name)} has members, so a tile is a wall if any of its booleans is true. "
                f"To test just one, name it: {listed(sorted(members))}."
            )
        return [gid for gid, value in values.items() if _holds(value)]

    def prices(self, name: str) -> dict[int, float]:
        prices = {}
        for gid, value in self._values(name).items():
            number = as_number(value) if isinstance(value, str) else value
            prices[gid] = as_amount(value if number is None else number, f"The cost {brief(name)} of tile {gid}")
        return prices

    def _values(self, name: str) -> dict[int, Any]:
        values = {gid: tile.values[name] for gid, tile in self._tiles.items() if name in tile.values}
        undecided = sorted(
            {
                kind
                for gid, tile in self._tiles.items()
                for owner, kind in tile.classes.items()
                if values.get(gid, {}) == {} and (not owner or f"{name}.".startswith(f"{owner}."))
            }
        )
        lacks_project = undecided and self._classes is None
        if not values:
            advice = f" {_NO_PROJECT} Put it there if {listed(undecided)} may have it." if lacks_project else ""
            raise InputError(f"No tile has the property {brief(name)}. Tile properties: {listed(self.names)}.{advice}")
        if lacks_project:
            notice = f"Tiles that use the class {listed(undecided)} and don't set {brief(name)} are read without it."
            warn(f"{notice} {_NO_PROJECT}")
        return values

    @cached_property
    def _tiles(self) -> dict[int, _Tile]:
        return {gid: self._resolve(tile) for tileset in self._tilesets for gid, tile in tileset.tiles.items()}

    def _resolve(self, tile: Node) -> _Tile:
        own = tile.get("properties", [])
        classes = {item["name"]: item["propertytype"] for item in own if _is_class(item) and "propertytype" in item}
        if class_of(tile):
            classes[""] = class_of(tile)
        values = _merged(self._defaults(class_of(tile)), self._with_defaults(own))
        return _Tile(_flat(values, with_groups=True), classes)

    def _defaults(self, kind: str | None) -> Node:
        members = (self._classes or {}).get(kind, []) if kind else []
        self._inherited += len(members)
        if self._inherited > MOST_INHERITED:  # classes within classes multiply
            raise InputError(
                f"The tiles take over {MOST_INHERITED:,} properties from their classes, which is the limit."
            )
        return self._with_defaults(members)

    def _with_defaults(self, properties: list[Node]) -> Node:
        values = {}
        for item in properties:
            value = item.get("value")
            if _is_class(item):  # a project spells the key one way, and a map the other
                value = _merged(self._defaults(item.get("propertytype") or item.get("propertyType")), value or {})
            values[item["name"]] = value
        return values

    @cached_property
    def _classes(self) -> dict[str, list[Node]] | None:
        """Each class's members, from the nearest folder that has a project. None if no folder has."""
        folders = Path(self._source.path).resolve().parents
        projects = next(filter(None, (_projects_in(folder) for folder in folders)), None)
        if projects is None:
            return None
        classes: dict[str, list[Node]] = {}
        for project in projects:
            for kind in read_beside(self._source, str(project))[0].get("propertyTypes", []):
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


def _holds(value: Any) -> bool:
    if not isinstance(value, dict):
        return is_true(value)
    members = list(_flat(value).values())
    return any(map(is_true, [member for member in members if isinstance(member, bool)] or members))
