"""Rules about what lies on the map: walls to break, doors and their keys, and conveyors."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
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
from gridwave.pickling import pickled_as, stand_in
from gridwave.rules.protocol import Move, Rule, Step
from gridwave.runtime.slices import bands

ARROWS = {"<": (0, -1), ">": (0, 1), "^": (-1, 0), "v": (1, 0)}
_MARKERS = frozenset("SGE")  # start, goal and exit
_NAMES: Cached[frozenset[str]] = Cached(kept)  # no edit changes a tile
_OPEN_NAMES: Cached[frozenset[str]] = Cached(dropped)


@pickled_as("WallBreaks")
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
        if self.k:
            data_of(grid).refuse_body("WallBreaks", "a body meets several walls at once, or one for several steps")
        return self

    def start(self, tile: object) -> int:
        return 0

    def step(self, state: int, move: Move) -> Step | None:
        if not move.into_wall:
            return Step(state)
        return Step(state + 1, extra=self.cost, breaks_wall=True) if state < self.k else None

    def dominates(self, a: int, b: int) -> bool:
        return a <= b


@pickled_as("Keys")
@dataclass(frozen=True)
class Keys(Rule):
    """A door lets through only those who have stepped on its key. `doors` maps each door to its key.

    By default each capital is a door that its lower-case letter opens; S, G and E are doors only if their
    keys are on the map, and a letter that stands only for walls is neither door nor key. With `collect_all`,
    a path ends only once it holds every key, and needs no goal. The state is the set of keys held, among those
    that matter.

    `v` is an arrow, and not a key, beside `Conveyors`, or on a map that has other arrows and no `V`.
    """

    doors: Mapping[Any, Any] | None = None
    collect_all: bool = False

    def __post_init__(self) -> None:
        if self.doors is not None and not isinstance(self.doors, Mapping):
            raise InputError(f'doors must map each door to its key, as in {{"A": "a"}}; got {brief(self.doors)}.')
        as_flag(self.collect_all, "collect_all")

    def for_grid(self, grid: Grid) -> Rule:
        return self._locks(grid, ())

    def _locks(self, grid: Grid, beside: Sequence[Rule]) -> Locks:
        doors, keys = doors_and_keys(self, grid, beside)
        data_of(grid).refuse_body("Keys", "it reads one tile, and the rest of a body would pass through doors")
        if not self.collect_all:
            return Locks(doors, keys.intersection(doors.values()))  # a key that opens nothing would double the states
        if not keys:
            which = "A key is a lower-case letter" if self.doors is None else "The keys are the values of doors"
            warn(f"There are no keys to collect on this map. {which}.")
        return Locks(doors, keys, wants_all=True)

    def step(self, state: frozenset[str], move: Move) -> Step | None:
        raise InputError("Keys must see the map first: use Keys().for_grid(grid).")


def rules_on(grid: Grid, rules: Sequence[Rule]) -> list[Rule]:
    """Each rule's `for_grid`, except that `Keys` sees the other rules too."""
    return [
        rule._locks(grid, rules)
        if isinstance(rule, Keys) and type(rule).for_grid is Keys.for_grid
        else rule.for_grid(grid)
        for rule in rules
    ]


def doors_and_keys(rule: Keys, grid: Grid, beside: Sequence[object]) -> tuple[dict[str, str], frozenset[str]]:
    """The doors on a map, each with the key that it needs, and all the keys that lie there, `beside` other rules."""
    data = data_of(grid)
    names = data.cache.value(_NAMES, lambda: frozenset(map(name_of, _tiles_of(data, "Keys").legend)))
    if rule.doors is not None:
        doors = {name_of(door): name_of(key) for door, key in rule.doors.items() if name_of(door) in names}
        return doors, names.intersection(map(name_of, rule.doors.values()))
    letters = {name for name in names if len(name) == 1 and (name.islower() or name.isupper())}
    if letters - _MARKERS:  # or else there is no need to look at the whole map
        letters &= data.cache.value(_OPEN_NAMES, lambda: _open_names(data))  # a wall is no key, and no door
    has_conveyors = any(isinstance(other, Conveyors) for other in beside)
    if has_conveyors and {"v", "V"} <= letters:
        raise InputError(
            "v could be a conveyor, or the key to the door V. Give that door and its key another letter, "
            "or name each door's key, as in Keys({'A': 'a'})."
        )
    if (has_conveyors or names & set("<>^")) and "V" not in letters:
        letters.discard("v")
    keys = frozenset(filter(str.islower, letters))
    return {door: door.lower() for door in letters - keys if door not in _MARKERS or door.lower() in keys}, keys


@pickled_as("Locks")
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


@pickled_as("Conveyors")
@dataclass(frozen=True)
class Conveyors(Rule):
    """Leaving one of the tiles <, >, ^ and v along its arrow is free. With `one_way`, it is the only way.

    An arrow on a broken wall carries nobody. The state is True on one of those, and else None.
    """

    one_way: bool = False

    def __post_init__(self) -> None:
        as_flag(self.one_way, "one_way")

    def for_grid(self, grid: Grid) -> Rule:
        data_of(grid).refuse_body("Conveyors", "a body may stand on several arrows at once")
        _tiles_of(data_of(grid), "Conveyors")
        return self

    def step(self, state: bool | None, move: Move) -> Step | None:
        arrow = None if state else ARROWS.get(move.here)
        after = (move.into_wall and move.there in ARROWS) or None
        if arrow == move.offset[-2:] and not any(move.offset[:-2]):  # arrows lie in their layer
            return Step(after, scale=0)
        return None if self.one_way and arrow else Step(after)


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


stand_in(__name__)
