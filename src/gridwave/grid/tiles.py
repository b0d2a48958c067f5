"""What each cell is drawn as: a character, a word or a number."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, brief
from gridwave.grid import planes
from gridwave.grid.arrays import allocate, as_map, as_table, frozen, is_masked, is_real
from gridwave.grid.cells import CellArray, cells_of
from gridwave.grid.costs import equals
from gridwave.pickling import Pickled
from gridwave.runtime.cached import cached_property
from gridwave.runtime.slices import bands

Tile: TypeAlias = str | int | float
WallsLike: TypeAlias = Tile | Iterable[Tile] | None
CostsLike: TypeAlias = Mapping[Any, float] | Literal["values"] | None

DEFAULT_WALLS = "#█"
MARKERS = "SGE@"  # of the start and the goal
OTHER = "other"  # in a table of costs, every tile that it doesn't name
FEW_TILES = 16
_RANGE = re.compile(r"(-?[0-9]{1,30}) *- *(-?[0-9]{1,30})")


@dataclass(frozen=True)
class _Range:
    """The numbers from `first` to `last`, both included."""

    first: int
    last: int

    def __repr__(self) -> str:
        return f"{self.first}-{self.last}"

    def holds(self, values: Any) -> Any:
        with np.errstate(over="ignore"):
            return (values >= self.first) & (values <= self.last)


class Tiles(Pickled, pickled_as="Tiles"):
    """An array of numbers or strings. Single characters are held as their code points, in fewer bytes."""

    def __init__(self, values: NDArray[Any], *, characters: bool = False) -> None:
        self.values, self.characters = values, characters
        self.shape = values.shape
        self.is_text = characters or values.dtype.kind == "U"

    def _parts(self) -> dict[str, Any]:
        return {"values": self.values, "characters": self.characters}

    @cached_property
    def array(self) -> NDArray[Any]:
        if not self.characters:
            return frozen(self.values)
        codes = allocate(self.shape, np.uint32, "The tiles of this map")
        codes[...] = self.values
        return frozen(codes).view("U1")

    @cached_property
    def distinct(self) -> NDArray[Any]:
        """The values that occur, sorted."""
        parts = [_distinct(self.values[rows]) for rows in bands(self.shape)]
        return parts[0] if len(parts) == 1 else np.unique(np.concatenate(parts))

    @property
    def legend(self) -> list[Tile]:
        """The tiles that occur, in the order of `distinct`."""
        return [chr(value) if self.characters else value for value in self.distinct.tolist()]

    @cached_property
    def numbers(self) -> list[int | float | None]:
        """What each tile of `legend` spells, or None if that is no number."""
        return [as_number(str(tile)) for tile in self.legend]

    def codes(self, rows: slice) -> NDArray[Any]:
        """Each cell's place in `legend`."""
        distinct = self.distinct
        if distinct.dtype.kind in "iu" and distinct[0] >= 0 and distinct[-1] < 1 << 16:
            return distinct.searchsorted(np.arange(int(distinct[-1]) + 1)).take(self.values[rows])
        return distinct.searchsorted(self.values[rows])

    def at(self, *cell: int) -> Tile:
        value: Any = self.values.item(*cell)
        return chr(value) if self.characters else value

    def stored(self, tile: Any) -> Any:
        """A named tile as `values` would hold it, or None if it couldn't. 1 and "1" name the same tile."""
        if not (isinstance(tile, str | np.bool_) or is_real(tile)):
            raise InputError(f"A tile is a character or a number; got {brief(tile)}.")
        if not self.is_text:
            return as_number(tile) if isinstance(tile, str) else np.asarray(tile).item()
        text = name_of(tile)
        if self.characters:
            return ord(text) if len(text) == 1 else None
        return text

    def names(self, walls: WallsLike) -> list[Any]:
        """The tiles in a `walls` argument. A string is a set of characters, or a list with commas, such as 1,54-83."""
        if isinstance(walls, np.ndarray) and walls.ndim == 0:
            return self.names(walls.item())
        if not isinstance(walls, str):
            return self._with_ranges(walls if isinstance(walls, Iterable) else [walls])
        if self.characters:
            return list(walls)
        words = self._with_ranges(word.strip() for word in walls.split(",") if word.strip())
        if self.is_text:
            return words if set(words) & set(self.legend) else [*words, *walls]
        if any(isinstance(word, str) and as_number(word) is None for word in words):
            raise InputError(
                f"This map's tiles are numbers, so walls must be too, as in 1 or 1,54-83; got {brief(walls)}."
            )
        return words

    def _with_ranges(self, tiles: Iterable[Any]) -> list[Any]:
        named: list[Any] = []
        for tile in tiles:
            match = _RANGE.fullmatch(tile) if isinstance(tile, str) and not self.characters else None
            if not match or (self.is_text and tile in self.legend):
                named.append(tile)
                continue
            span = _Range(int(match[1]), int(match[2]))
            if span.first > span.last:
                raise InputError(f"The range {brief(tile)} runs backwards. Write it as {span.last}-{span.first}.")
            if self.is_text:  # a table of numbers with a few letters in it
                spelt = zip(self.legend, self.numbers, strict=True)
                named += [word for word, number in spelt if number is not None and span.holds(number)]
            else:
                named.append(span)
        return named

    def mask(self, tiles: Iterable[Any], rows: slice) -> planes.Mask:
        band, tiles = self.values[rows], list(tiles)
        if self.is_text and len(tiles) > FEW_TILES:
            named = set(map(self.stored, tiles))
            return np.array([value in named for value in self.distinct.tolist()], bool).take(self.codes(rows))
        found = np.zeros(band.shape, bool)
        for tile in tiles:
            if isinstance(tile, _Range):
                found |= tile.holds(band)
            elif (value := self.stored(tile)) is not None:
                found |= equals(band, value)
        return found

    def absent(self, tiles: Iterable[Any]) -> list[Any]:
        """Those of the named tiles that no cell holds."""
        tiles = list(tiles)
        if self.is_text and len(tiles) > FEW_TILES:
            present = set(self.distinct.tolist())
            return [tile for tile in tiles if self.stored(tile) not in present]
        for rows in bands(self.shape):
            tiles = [tile for tile in tiles if not self.mask([tile], rows).any()]
        return tiles

    def find_all(self, tile: Any) -> CellArray:
        found = []
        for rows in bands(self.shape):
            found.append(cells_of(self.mask([tile], rows)))
            found[-1][:, 0] += rows.start
        return np.concatenate(found)


def _distinct(band: NDArray[Any]) -> NDArray[Any]:
    if band.dtype.kind in "iu" and 0 <= band.min() <= band.max() < 1 << 16:  # counting is quicker than sorting
        return np.flatnonzero(np.bincount(band.ravel().astype(np.intp, copy=False))).astype(band.dtype)
    return np.unique(band)


def name_of(tile: Any) -> str:
    """A tile as text, so that 1, 1.0 and "1" have one name."""
    if type(tile) is str:
        return tile
    tile = tile.item() if isinstance(tile, np.generic) else tile
    if isinstance(tile, int) and tile.bit_length() > 1024:  # which no number in a map has, and str may refuse
        return hex(tile)
    return str(int(tile)) if isinstance(tile, int) or (isinstance(tile, float) and tile.is_integer()) else str(tile)


def as_number(text: str) -> int | float | None:
    text = text.replace("\uff0e", ".")  # Python reads wide digits, but not the wide point
    for kind in (float,) if "." in text else (int, float):
        try:
            return kind(text) if "_" not in text else None
        except ValueError:
            pass
    return None


def from_rows(rows: list[str]) -> Tiles:
    """Tiles from strings of one length."""
    text = "".join(rows)
    if text.isascii():
        codes = np.frombuffer(text.encode("ascii"), np.uint8)
    else:
        codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    return Tiles(as_table(codes.reshape(len(rows), len(rows[0])), "tiles"), characters=True)


def read_tiles(tiles: Any, *, says_volume: bool = False) -> Tiles:
    """Tiles that own their data, from rows of text or an array or list.

    Lists of strings are a table of words, unless the call `says_volume`: then they are layers of rows.
    """
    if isinstance(tiles, str):
        raise InputError("tiles must be a list of rows; for a map in one string, use gridwave.parse(text).")
    if _is_rows_of_text(tiles):
        for index, row in enumerate(tiles):
            if len(row) != len(tiles[0]):
                raise InputError(
                    f"tiles must be rectangular, but row {index} has {len(row)} cells and row 0 has {len(tiles[0])}."
                )
        return from_rows(list(tiles))
    if says_volume and isinstance(tiles, list | tuple) and tiles and all(map(_is_rows_of_text, tiles)):
        return _from_layers(tiles)
    source = as_map(tiles, "tiles", says_volume=says_volume)
    if is_masked(source) and source.dtype.kind != "V" and np.ma.is_masked(source):
        raise InputError("tiles has masked cells. Fill them with a wall's value first: tiles.filled(value).")
    if source.dtype.kind in "OST":
        plain = np.strings.decode(source, "latin-1") if source.dtype.kind == "S" else source.tolist()
        source = as_map(plain, "tiles", says_volume=says_volume)
    if source.dtype.kind not in "biufU":
        raise InputError(f"tiles must be characters or numbers; got {brief(source[0, :7].tolist())}.")
    if source.dtype.kind == "U" and (np.strings.str_len(source) == 1).all():
        codes = np.array(source, "U1", order="C").view(np.uint32)
        return Tiles(codes.astype(np.min_scalar_type(codes.max())), characters=True)
    dtype = np.dtype(np.uint8) if source.dtype == bool else source.dtype.newbyteorder("=")
    values = allocate(source.shape, dtype, "The tiles of this map")
    for rows in bands(source.shape):
        values[rows] = source[rows]
    return Tiles(values)


def _is_rows_of_text(rows: Any) -> bool:
    is_sequence = isinstance(rows, list | tuple) or (isinstance(rows, np.ndarray) and rows.ndim > 0)
    return is_sequence and len(rows) > 0 and all(isinstance(row, str) for row in rows)


def _from_layers(layers: Sequence[Sequence[str]]) -> Tiles:
    height, width = len(layers[0]), len(layers[0][0])
    for number, layer in enumerate(layers):
        if len(layer) != height:
            raise InputError(
                f"tiles must be rectangular, but layer {number} has {len(layer)} rows and layer 0 has {height}."
            )
        for index, row in enumerate(layer):
            if len(row) != width:
                raise InputError(
                    f"tiles must be rectangular, but row {index} of layer {number} has {len(row)} cells "
                    f"and the first has {width}."
                )
    stack = from_rows([row for layer in layers for row in layer])
    return Tiles(stack.values.reshape(len(layers), height, width), characters=True)
