"""What every search command begins with: a map, the room that a unit needs on it, the ends and the rules."""

import math
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import gridwave as gw
from gridwave.cli import ends, options, out_file, output, places
from gridwave.errors import InputError
from gridwave.formats.files import naming
from gridwave.geometry.clearance import centered
from gridwave.grid.cells import CellArray
from gridwave.grid.grid import data_of
from gridwave.grid.planes import Mask
from gridwave.render.scene import Scene

if TYPE_CHECKING:
    from gridwave.cli.pictured_maze import PicturedMaze


class Query:
    """`drawn` is the map as it was read, and `grid` is searched, after --inside, --radius, --size or --center."""

    def __init__(self, map_file: str, given: options.Options, out: str | None, formats: tuple[str, ...]) -> None:
        if given["radius"] is not None and given["size"]:
            raise InputError("A unit is a disc or a block: pass --radius or --size, not both.")
        if given["lonlat"] and not (given["from_xy"] or given.get("to_xy")):
            raise InputError("--lonlat says what --from-xy and --to-xy are, and neither is given.")
        self.given = given
        self.rules = options.chosen_rules(given)
        # The outside is closed below, and not by the reader, so that the map is drawn as it is.
        reading = given | {"inside": False} if given["inside"] else given
        self.drawn, self._source = options.load_map(map_file, reading)
        out_file.check_out(out, formats, self._source, len(self.drawn.shape))
        self.picture = self._pictured_maze() if self._source.format == "picture" else None
        self.grid = self.drawn
        self._is_wide = given["radius"] is not None or bool(given["size"])
        if self._is_wide:
            with output.progress_bar("Making room") as progress, naming("--size" if given["size"] else "--radius"):
                self.grid = gw.inflate(self.grid, given["radius"], size=given["size"], progress=progress)
        self._roomy = self.grid
        if self.picture:  # after making room, since the outside is no wall to keep clear of
            self.grid = self.picture.closed(self.grid)
        if given["center"]:
            with output.progress_bar("Measuring corridors") as progress:
                self.grid = centered(self.grid, progress)

    def starts(self) -> CellArray:
        return self.sources().cells

    def sources(self) -> places.Places:
        """The starts, each with the label of the place that it belongs to."""
        found = self._places(ends.START, needed=True)
        assert found is not None
        return found

    def goals(self) -> CellArray | None:
        """None if the search is over once every key is picked up."""
        found = self.targets()
        return None if found is None else found.cells

    def targets(self) -> places.Places | None:
        return self._places(ends.GOAL, needed=not self.given["collect_all"])

    def names(self, end: tuple[str, str]) -> bool:
        """Whether an option gives this end, which is otherwise left to the map's markers."""
        return any(self._flags(end))

    def scene(self, **shown: Any) -> Scene:
        search: dict[str, Any] = {"searched": self.grid, "rules": tuple(self.rules)}
        search["closures"] = tuple(self._closures().items())
        return Scene(self.drawn, title=output.title_of(self._source), **search | shown)

    def colour_advice(self, flag: str, cells: CellArray) -> str | None:
        """What to do about an end that is closed because it lies on a coloured marker."""
        if not self.picture or not len(cells) or data_of(self.drawn).are_open(cells).any():
            return None
        colour = self.picture.colour_at((int(cells[0, 0]), int(cells[0, 1])))
        return f"it lies on {colour}, which is read as wall; pass {flag} {colour}" if colour else None

    def _closures(self) -> dict[str, Callable[[slice], Mask]]:
        """Each reason for a cell to be closed, other than a wall, and a band of the cells that it holds for."""
        closures: dict[str, Callable[[slice], Mask]] = {}
        drawn, roomy, searched = (data_of(grid).open_band for grid in (self.drawn, self._roomy, self.grid))
        if self._source.unknown and self._source.format != "ROS map" and not data_of(self.drawn).heights:
            closures["no data"] = lambda rows: ~drawn(rows) & ~self._named_walls(rows)
        if self._is_wide:
            reason = f"too near a wall for the {'size' if self.given['size'] else 'radius'}"
            closures[reason] = lambda rows: drawn(rows) & ~roomy(rows)
        if self.picture and self.grid is not self._roomy:
            closures["outside the maze"] = lambda rows: roomy(rows) & ~searched(rows)
        return closures

    def _named_walls(self, rows: slice) -> Mask:
        """The cells of a raster that --walls, --costs or their own value close."""
        tiles, walls, costs = data_of(self.drawn).tiles, self.given["walls"], self.given["costs"]
        assert tiles is not None
        priced = [tile for tile, cost in costs.items() if cost == math.inf] if isinstance(costs, dict) else []
        return tiles.mask([*tiles.names(walls or []), *priced, math.inf], rows)

    def _pictured_maze(self) -> "PicturedMaze":
        from gridwave.cli.pictured_maze import PicturedMaze

        needed = [ends.START, ends.GOAL] if "to" in self.given and not self.given["collect_all"] else [ends.START]
        named, inside = sum(map(self.names, needed)), bool(self.given["inside"])
        return PicturedMaze(self.drawn, self._source, inside=inside, named_ends=named, needed_ends=len(needed))

    def _flags(self, end: tuple[str, str]) -> list[Any]:
        return [self.given.get(end[0].lstrip("-") + suffix, ()) for suffix in ("", "_xy", "_tile")]

    def _places(self, end: tuple[str, str], *, needed: bool) -> places.Places | None:
        grid, flag, (listed, points, tiles) = self.grid, end[0], self._flags(end)
        groups = [places.named(grid, flag, place) for place in listed]
        groups += [places.at_point(grid, flag, point, self.given["lonlat"]) for point in points]
        groups += [places.each_its_own(ends.tile_cells(grid, f"{flag}-tile", tile)) for tile in tiles]
        if self.picture:
            groups = [self.picture.moved_inside(group, flag) for group in groups]
        if not groups and self.picture:
            groups = [places.as_one(self.picture.default_end(end))]
        if not groups:
            has_doors = self.given["keys"] or self.given["collect_all"]
            marked = ends.default_end(self.drawn, self._source, end, has_doors, needed)
            if marked is None:
                return None
            groups = [places.as_one(marked)]
        found = places.joined(groups)
        return self._snapped(flag, found) if self.given["snap"] else found

    def _snapped(self, flag: str, found: places.Places) -> places.Places:
        from gridwave.cli.snapping import snapped

        if advice := self.colour_advice(flag, found.cells):
            warnings.warn(f"--snap may move an end through a wall: {advice}.", stacklevel=1)
        return snapped(self.grid, found, self.drawn if self._is_wide else None)
