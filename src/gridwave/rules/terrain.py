"""Rules about what lies on the map: walls to break, doors and their keys, and conveyors."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from gridwave.errors import InputError, brief, warn
from gridwave.grid import Grid
from gridwave.grid.arrays import as_amount, as_count, as_flag
from gridwave.grid.cache import Cached, dropped, kept
from gridwave.grid.data import GridData
from gridwave.grid.grid import data_of
from gridwave.grid.tiles import Tiles, name_of
from gridwave.rules.protocol import Move, Rule, Step
from gridwave.runtime.slices import bands

_ARROWS = {"<": (0, -1), ">": (0, 1), "^": (-1, 0), "v": (1, 0)}
_MARKERS = frozenset("SGE")  # start, goal and exit
_NAMES: Cached[frozenset[str]] = Cached(kept)  # no edit changes a tile
_OPEN_NAMES: Cached[frozenset[str]] = Cached(dropped)


@dataclass(frozen=True)
class WallBreaks(Rule):
    """May enter up to `k` wall cells. Each costs as a cell of cost 1, plus `cost`.

    The state is the number of breaks used.
    """

    k: int
    cost: float = 0

    _is_blind = True

    def __post_init__(self) -> None:
        as_count(self.k, "The number of wall breaks")
        as_amount(self.cost, "The cost of a break", finite=True)

    @property
    def _adds_fractions(self) -> bool:
        return self.cost % 1 != 0

    def for_grid(self, grid: Grid) -> Rule:
        data_of(grid).refuse("WallBreaks", "fences")
        return self

    def start(self, tile: object) -> int:
        return 0

    def step(self, state: int, move: Move) -> Step | None:
        if not move.into_wall:
            return Step(state)
        return Step(state + 1, extra=self.cost, breaks_wall=True) if state < self.k else None

    def dominates(self, a: int, b: int) -> bool:
        return a <= b


@dataclass(frozen=True)
class Keys(Rule):
    """A door lets through only those who have stepped on its key. `doors` maps each door to its key.

    By default each capital is a door that its lower-case letter opens; S, G and E are doors only if their
    keys are on the map, and a letter that stands only for walls is neither door nor key. With `collect_all`,
    a path ends only once it holds every key, and needs no goal. The state is the set of keys held, among those
    that matter.
    """

    doors: Mapping[Any, Any] | None = None
    collect_all: bool = False

    def __post_init__(self) -> None:
        if self.doors is not None and not isinstance(self.doors, Mapping):
            raise InputError(f'doors must map each door to its key, as in {{"A": "a"}}; got {brief(self.doors)}.')
        as_flag(self.collect_all, "collect_all")

    def for_grid(self, grid: Grid) -> Rule:
        doors, keys = doors_and_keys(self, grid)
        if not self.collect_all:
            return Locks(doors, keys.intersection(doors.values()))  # a key that opens nothing would double the states
        if not keys:
            which = "A key is a lower-case letter" if self.doors is None else "The keys are the values of doors"
            warn(f"There are no keys to collect on this map. {which}.")
        return Locks(doors, keys, wants_all=True)

    def step(self, state: frozenset[str], move: Move) -> Step | None:
        raise InputError("Keys must see the map first: use Keys().for_grid(grid).")


def doors_and_keys(rule: Keys, grid: Grid) -> tuple[dict[str, str], frozenset[str]]:
    """The doors on a map, each with the key that it needs, and all the keys that lie there."""
    data = data_of(grid)
    names = data.cache.value(_NAMES, lambda: frozenset(map(name_of, _tiles_of(data, "Keys").legend)))
    if rule.doors is not None:
        doors = {name_of(door): name_of(key) for door, key in rule.doors.items() if name_of(door) in names}
        return doors, names.intersection(map(name_of, rule.doors.values()))
    letters = {name for name in names if len(name) == 1 and (name.islower() or name.isupper())}
    if letters - _MARKERS:  # or else there is no need to look at the whole map
        letters &= data.cache.value(_OPEN_NAMES, lambda: _open_names(data))  # a wall is no key, and no door
    if names & set("<>^") and "V" not in letters:
        letters.discard("v")  # which is a conveyor
    keys = frozenset(filter(str.islower, letters))
    return {door: door.lower() for door in letters - keys if door not in _MARKERS or door.lower() in keys}, keys


@dataclass(frozen=True)
class Locks(Rule):
    """`Keys` on one map. A search follows it in bits where it can, and else asks it as it would any rule."""

    doors: Mapping[str, str]
    keys: frozenset[str]
    wants_all: bool = False

    @property
    def named_keys(self) -> frozenset[str]:
        return self.keys.union(self.doors.values())

    def start(self, tile: object) -> frozenset[str]:
        return self.keys & {name_of(tile)}

    def step(self, state: frozenset[str], move: Move) -> Step | None:
        tile = name_of(move.there)
        if tile in self.doors and self.doors[tile] not in state:
            return None
        return Step(state | {tile} if tile in self.keys and tile not in state else state)

    def done(self, state: frozenset[str]) -> bool:
        return not self.wants_all or state == self.keys


# The names under which earlier releases pickled it
_Locks = Locks


class _Collection(Locks):
    wants_all = True


@dataclass(frozen=True)
class Conveyors(Rule):
    """Leaving one of the tiles <, >, ^ and v along its arrow is free. With `one_way`, it is the only way."""

    one_way: bool = False

    def __post_init__(self) -> None:
        as_flag(self.one_way, "one_way")

    def for_grid(self, grid: Grid) -> Rule:
        _tiles_of(data_of(grid), "Conveyors")
        return self

    def step(self, state: None, move: Move) -> Step | None:
        if _ARROWS.get(move.here) == move.offset[-2:] and not any(move.offset[:-2]):  # arrows lie in their layer
            return Step(None, scale=0)
        return None if self.one_way and move.here in _ARROWS else Step(None)


def _tiles_of(data: GridData, rule: str) -> Tiles:
    if data.tiles is None:
        raise InputError(f"{rule} reads the map's tiles, and this grid has none. Use parse or Grid.from_tiles.")
    return data.tiles


def _open_names(data: GridData) -> frozenset[str]:
    tiles = _tiles_of(data, "Keys")
    is_open = np.zeros(len(tiles.distinct), bool)
    for rows in bands(data.shape):
        is_open[tiles.codes(rows)[data.open_band(rows)]] = True
    return frozenset(map(name_of, compress(tiles.legend, is_open)))
