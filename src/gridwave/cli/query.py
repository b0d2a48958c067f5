"""What every search command begins with: a map, the room that a unit needs on it, the ends and the rules."""

from typing import Any

import numpy as np

import gridwave as gw
from gridwave.cli import ends, options, output
from gridwave.errors import InputError
from gridwave.grid.cells import CellArray
from gridwave.render.scene import Scene


class Query:
    """`drawn` is the map as it was read, and `grid` is the one to search, after --radius or --size."""

    def __init__(self, map_file: str, given: options.Options, out: str | None, formats: tuple[str, ...]) -> None:
        if given["radius"] is not None and given["size"]:
            raise InputError("A unit is a disc or a block: pass --radius or --size, not both.")
        self.given = given
        self.rules = options.chosen_rules(given)
        self.drawn, self._source = options.load_map(map_file, given)
        output.check_out(out, formats, self._source)
        self.grid = self.drawn
        if given["radius"] is not None or given["size"]:
            with output.progress_bar("Making room") as progress:
                self.grid = gw.inflate(self.drawn, given["radius"], size=given["size"], progress=progress)

    def starts(self) -> CellArray:
        starts = self._cells(ends.START, needed=True)
        assert starts is not None
        return starts

    def goals(self) -> CellArray | None:
        """None if the search is over once every key is picked up."""
        return self._cells(ends.GOAL, needed=not self.given["collect_all"])

    def names(self, end: tuple[str, str]) -> bool:
        """Whether an option gives this end, which is otherwise left to the map's markers."""
        return any(self._flags(end))

    def scene(self, **shown: Any) -> Scene:
        return Scene(self.drawn, title=output.title_of(self._source), **shown)

    def _flags(self, end: tuple[str, str]) -> list[Any]:
        return [self.given.get(end[0].lstrip("-") + suffix, ()) for suffix in ("", "_xy", "_tile")]

    def _cells(self, end: tuple[str, str], *, needed: bool) -> CellArray | None:
        flag, (listed, points, tiles) = end[0], self._flags(end)
        cells = ends.given_cells(self.grid, flag, listed, points)
        if not self.names(end):
            has_doors = self.given["keys"] or self.given["collect_all"]
            marked = ends.default_end(self.drawn, self._source, end, has_doors, needed)
            if marked is None:
                return None
            cells = [marked]
        tiled = [ends.tile_cells(self.grid, f"{flag}-tile", tile) for tile in tiles]
        found = np.concatenate([np.array(cells, np.int64).reshape(-1, 2), *tiled])
        return np.array([self.grid.nearest_open(cell) for cell in found]) if self.given["snap"] else found
