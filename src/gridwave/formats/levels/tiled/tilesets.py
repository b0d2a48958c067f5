"""A Tiled map's tilesets."""

from gridwave.errors import FileError
from gridwave.formats.levels.tiled.documents import ID_BITS, Folder, Node
from gridwave.runtime.cached import cached_property


class Tileset:
    """One that a map or a template uses."""

    def __init__(self, folder: Folder, entry: Node, end: int) -> None:
        self._folder, self._entry = folder, entry
        self.ids = range(int(entry["firstgid"]), end)

    @cached_property
    def document(self) -> Node:
        name = self._entry.get("source")
        if name is None or name.startswith((":/", "qrc:")):  # the editor's own tiles, such as those for automapping
            return self._entry
        return self._folder.read(name)[0]

    @cached_property
    def missing(self) -> FileError | None:
        try:
            _ = self.document
        except FileError as error:
            return error
        return None

    @property
    def exists(self) -> bool:
        return self.missing is None

    @cached_property
    def tiles(self) -> dict[int, Node]:
        """The tiles that have a class, properties, collision shapes or an image, by global id."""
        listing = self.document.get("tiles") or []
        if isinstance(listing, dict):  # before Tiled 1.2
            tiles = {int(local): tile for local, tile in listing.items()}
        else:
            tiles = {int(tile["id"]): tile for tile in listing}
        for local, values in self.document.get("tileproperties", {}).items():  # also before 1.2
            properties = [{"name": name, "value": value} for name, value in values.items()]
            tiles[int(local)] = {**tiles.get(int(local), {}), "properties": properties}
        return {self.ids.start + local: tile for local, tile in tiles.items() if self.ids.start + local in self.ids}


def tile_of(tilesets: list[Tileset], gid: int) -> tuple[Node, Node]:
    """A tile's tileset, and its own entry there. Either is empty if it has none."""
    tileset = next((each for each in tilesets if gid & ID_BITS in each.ids and each.exists), None)
    return (tileset.document, tileset.tiles.get(gid & ID_BITS, {})) if tileset else ({}, {})


def tilesets_of(folder: Folder, document: Node) -> list[Tileset]:
    """A tileset's ids end where the next one's begin, even if it has grown since the map was saved."""
    entries = document.get("tilesets") or ([document["tileset"]] if "tileset" in document else [])
    entries = sorted(entries, key=lambda entry: int(entry["firstgid"]))
    ends = [*(int(entry["firstgid"]) for entry in entries[1:]), ID_BITS + 1]
    return [Tileset(folder, entry, end) for entry, end in zip(entries, ends, strict=False)]
