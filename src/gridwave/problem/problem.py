"""A search as a user states it: a map, the room that a unit needs on it, the rules, and the ends by any name."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Protocol

import numpy as np

from gridwave.errors import InputError, option, warn
from gridwave.geometry.clearance import centered
from gridwave.grid import Grid
from gridwave.grid.cells import Cell, CellArray, listed
from gridwave.grid.conventions import UNKNOWN
from gridwave.grid.grid import data_of
from gridwave.grid.planes import Mask
from gridwave.grid.sites import Places
from gridwave.problem import ends, no_path, places
from gridwave.problem.pictured_maze import moved_inside, with_outside
from gridwave.problem.places import Place
from gridwave.rules.protocol import Rule
from gridwave.rules.terrain import Keys
from gridwave.runtime.cached import cached_property
from gridwave.runtime.slices import Progress


class Palette(Protocol):
    """The strong colours of a picture, which its grid doesn't keep."""

    def colours(self) -> list[str]: ...
    def colour_at(self, cell: Cell) -> str | None: ...
    def with_open(self, colours: list[str], is_open: Mask) -> Mask: ...


class Problem:
    """`drawn` is the map as it was read, and `grid` is what is searched.

    `named` has the places given for the "start" and, if the search has one, the "goal". An end with none is the map's.
    """

    def __init__(
        self,
        drawn: Grid,
        named: Mapping[str, Sequence[Place]],
        *,
        rules: Sequence[Rule] = (),
        max_cost: float | None = None,
        radius: float | None = None,
        size: tuple[int, ...] | None = None,
        center: bool = False,
        snap: bool = False,
        palette: Palette | None = None,
        read_sites: places.SitesReader | None = None,
        progress: Progress | None = None,
    ) -> None:
        drawn = with_outside(drawn, is_open=True)
        self.drawn, self.named, self.rules, self.max_cost, self._snap = drawn, named, rules, max_cost, snap
        self._room = {name: room for name, room in (("radius", radius), ("size", size)) if room is not None}
        self._palette = palette if data_of(drawn).conventions.is_picture else None
        self._roomy, self._read_sites = drawn, read_sites
        if self._room:
            from gridwave.geometry.inflation import inflate  # here, to keep start-up quick

            self._roomy = inflate(drawn, radius, size=size, progress=progress)
        # The outside is closed only after inflating, since a unit needn't keep clear of it.
        self.grid = self._inner = with_outside(self._roomy, is_open=False)
        if center:
            self.grid = centered(self.grid, progress=progress)

    @cached_property
    def starts(self) -> CellArray:
        return self.places("start").cells

    @cached_property
    def goals(self) -> CellArray | None:
        """None if the search is over once every key is picked up."""
        is_marked = not all(ends.is_door(self.drawn, marker) for marker in ends.markers(self.drawn, "goal"))
        is_needed = self.named["goal"] or is_marked or not no_path.collects_all(self.rules)
        return self.places("goal").cells if is_needed else None

    def places(self, end: str) -> Places:
        """The cells of an end, each with the label of the place that it belongs to."""
        given = (places.find(self.grid, place, end, self._read_sites) for place in self.named[end])
        groups = [self._moved_inside(place, end) for place in given]
        found = places.joined(groups) if groups else places.as_one(self._default(end))
        if not self._snap:
            return found
        from gridwave.problem.snapping import snapped  # here, to keep start-up quick

        return snapped(self.grid, found, partial(self._floor, found))

    def _floor(self, found: Places) -> Mask | None:
        """The cells that are no wall, where some are closed: too tight, unknown, or under an end's coloured marker."""
        data = data_of(self.drawn)
        if data.conventions.is_occupancy and data.tiles:
            return self.drawn.passable | data.tiles.mask([UNKNOWN], slice(None))
        if self._palette:
            is_closed = ~data.are_open(found.cells)
            firsts = found.cells[is_closed][np.unique(found.labels[is_closed], return_index=True)[1]]
            if colours := sorted(set(filter(None, map(self._palette.colour_at, listed(firsts))))):
                return self._palette.with_open(colours, self.drawn.passable)
        return self.drawn.passable if self._room else None

    def why_no_path(self, progress: Progress | None = None) -> str:
        """Why the search failed, as a clause to go in a sentence."""
        hint = ""
        if colours := self._other_colours():
            either = f"{option('start')} or {option('goal')}"
            hint = f"; the picture has {', '.join(colours)}, and a dark colour is wall unless {either} names it"
        search = self.grid, self.starts, self.goals, self.rules, self.max_cost
        limits = [option(*room) for room in self._room.items()]
        return no_path.reason(*search, why_closed=self.why_closed, limits=limits, hint=hint, progress=progress)

    def why_closed(self, end: str, cells: CellArray) -> str:
        """Why an end has no open cell, as a clause to go in a sentence."""
        if advice := self._colour_advice(end, cells):
            return f"{no_path.closed_end(end, cells, 'is closed')}: {advice}"
        if not data_of(self.drawn).are_open(cells[:1]).all():
            fault = "is on a wall"
        elif data_of(self._roomy).are_open(cells[:1]).all():
            fault = "is outside the outer wall"
        else:
            size = self._room.get("size")
            fault = f"has no room for {option('size', size)}" if size else f"is within {option('radius')} of a wall"
        snap = f"{option('snap', True)} moves it to the nearest open cell"
        return f"{no_path.closed_end(end, cells, fault)}; {'no room can be reached from it' if self._snap else snap}"

    def closures(self) -> dict[str, Callable[[slice], Mask]]:
        """Each reason for a cell to be closed, other than a wall, and a band of the cells that it holds for."""
        drawn, roomy, inner = (data_of(grid).open_band for grid in (self.drawn, self._roomy, self._inner))
        closures: dict[str, Callable[[slice], Mask]] = {}
        for name in self._room:
            closures[f"too near a wall for the {name}"] = lambda rows: drawn(rows) & ~roomy(rows)
        if self._inner is not self._roomy:
            closures["outside the maze"] = lambda rows: roomy(rows) & ~inner(rows)
        return closures

    def _moved_inside(self, place: Places, end: str) -> Places:
        if (cells := moved_inside(self.drawn, place.cells)) is place.cells:
            return place
        stay = f"{option('inside', False)} leaves it there"
        warn(f"{option(end)} lies outside the maze, so it moves to the opening at {listed(cells)[0]}; {stay}.")
        return places.as_one(cells)._replace(names=place.names and place.names[:1])

    def _default(self, end: str) -> CellArray:
        try:
            has_doors = any(isinstance(rule, Keys) for rule in self.rules)
            is_alone = any(self.named.values())
            return ends.default_end(self.drawn, end, has_doors=has_doors, is_alone=is_alone)
        except ends.UnclearEndError as error:
            advice = error.advice
            if colours := self._other_colours():
                advice += f". Or name a colour, as in {option(end, colours[0])}: the picture has {', '.join(colours)}"
            raise InputError(f"{error} {advice}.") from None

    def _colour_advice(self, end: str, cells: CellArray) -> str | None:
        """What to do about an end that is closed because it lies on a coloured marker."""
        if not self._palette or not len(cells) or data_of(self.drawn).are_open(cells).any():
            return None
        colour = self._palette.colour_at(listed(cells[:1])[0])
        return colour and f"it lies on {colour}, which is read as wall; pass {option(end, colour)}"

    def _other_colours(self) -> list[str]:
        return [name for name in self._palette.colours() if name not in self.drawn.marks] if self._palette else []
