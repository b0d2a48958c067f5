"""The map: which cells are open, what they cost and what they are drawn as."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave.errors import InputError, brief
from gridwave.grid import planes
from gridwave.grid.arrays import as_flag, as_map, as_numbers, as_values, frozen, is_masked, shape_text
from gridwave.grid.cache import Edit
from gridwave.grid.cells import (
    Cell,
    CellArray,
    CellLike,
    CellsLike,
    Shape,
    as_cell,
    as_cell_pairs,
    as_cells,
    listed,
    no_cells,
)
from gridwave.grid.costs import read_costs
from gridwave.grid.data import GridData
from gridwave.grid.edits import with_closed_cells, with_open_cells, with_prices
from gridwave.grid.fences import with_more_fences
from gridwave.grid.geo.frame import Frame, Spacing, fitted, frame_or_spacing
from gridwave.grid.geo.xarrays import read_given, read_moves_table, read_terrain
from gridwave.grid.heights import Pace, read_friction, read_heights
from gridwave.grid.links import with_more_links
from gridwave.grid.misnamed_tiles import check_names
from gridwave.grid.move_costs import read_move_costs
from gridwave.grid.moves import Moves, MovesLike, as_moves, axes_of, check_fit, moves_for, moves_or_default
from gridwave.grid.nearest import nearest_cells
from gridwave.grid.slopes import paced_moves
from gridwave.grid.tile_costs import interpret
from gridwave.grid.tiles import CostsLike, Tile, Tiles, WallsLike, read_tiles
from gridwave.pickling import Pickled, stand_in
from gridwave.runtime.memory import guarded


class Grid(Pickled, pickled_as="Grid"):
    """An immutable map. `passable` is a boolean array or list, in which True is open: 2-D, or 3-D for a volume.

    `moves` is 4 by default, or 6 in a volume. `spacing` is a cell's size along each axis, in place of a `frame`.
    In every constructor, an xarray brings its own frame and nodata.

    >>> grid = Grid([[True, False, True], [True, True, True]], moves=8)
    >>> grid.with_walls((1, 1)).passable
    array([[ True, False,  True],
           [ True, False,  True]])
    """

    _data: GridData
    _views: dict[object, Any]

    @guarded
    def __init__(
        self,
        passable: ArrayLike,
        *,
        moves: MovesLike | None = None,
        frame: Frame | None = None,
        spacing: ArrayLike | None = None,
    ) -> None:
        moves = _optional_moves(moves)
        is_volume = says_volume(moves, spacing)
        passable, frame, _ = read_given(passable, frame, spacing, says_volume=is_volume)
        mask = as_map(passable, "The grid", says_volume=is_volume)
        if mask.dtype != bool:
            raise InputError(
                f"A grid must be booleans, with True for open; got {mask.dtype}, and tools disagree on what "
                "0 means. Use Grid.from_tiles(a, walls=[1]) to name the walls, or Grid.from_cost(a) for costs."
            )
        shape = mask.shape
        plane = planes.pack(shape, lambda rows: np.ma.filled(mask[rows], False) if is_masked(mask) else mask[rows])
        self._data = data_of(assemble(shape, plane, moves, frame_or_spacing(frame, spacing, shape)))
        self._views = {}

    @classmethod
    @guarded
    def from_cost(
        cls,
        cost: ArrayLike,
        *,
        charge: str = "enter",
        nodata: float | None = None,
        moves: MovesLike | None = None,
        frame: Frame | None = None,
        spacing: ArrayLike | None = None,
    ) -> Grid:
        """A grid from each cell's cost. Cells that are inf, NaN, masked or `nodata` are walls.

        A step costs its length times the cost of the cell entered, or with `charge="mean"`, times the
        mean of its two cells.
        """
        moves = _optional_moves(moves)
        is_volume = says_volume(moves, spacing)
        cost, frame, nodata = read_given(cost, frame, spacing, nodata, says_volume=is_volume)
        source = as_map(cost, "cost", says_volume=is_volume)
        frame = frame_or_spacing(frame, spacing, source.shape)
        plane, costs = read_costs(source, charge, nodata)
        return assemble(source.shape, plane, moves, frame, costs=costs)

    @classmethod
    @guarded
    def from_tiles(
        cls,
        tiles: ArrayLike,
        *,
        walls: WallsLike = None,
        costs: CostsLike = None,
        moves: MovesLike | None = None,
        frame: Frame | None = None,
        spacing: ArrayLike | None = None,
    ) -> Grid:
        """A grid from rows of text, or an array or list of characters or numbers.

        `walls` names the blocked tiles, by default "#". `costs` maps tiles to costs, or is "values" to
        take each number or digit as its own cost. With 3-D moves, a list of layers of rows of text is a volume.

        >>> Grid.from_tiles(["S~", "#."], costs={"~": 5}).cost
        array([[ 1.,  5.],
               [inf,  1.]])
        """
        moves = _optional_moves(moves)
        is_volume = says_volume(moves, spacing)
        tiles, frame, _ = read_given(tiles, frame, spacing, says_volume=is_volume)
        read = read_tiles(tiles, says_volume=is_volume)
        return of_tiles(read, walls, costs, moves, frame_or_spacing(frame, spacing, read.shape))

    @classmethod
    @guarded
    def from_heights(
        cls,
        heights: ArrayLike,
        *,
        pace: Pace = "tobler",
        friction: ArrayLike | None = None,
        max_slope: float | None = None,
        nodata: float | None = None,
        moves: MovesLike = "octile",
        frame: Frame | None = None,
        spacing: ArrayLike | None = None,
    ) -> Grid:
        """A grid of terrain. A step costs its length, times `pace` at its slope, times its cells' mean `friction`.

        `pace` is "tobler" or "naismith", which give seconds, or a function from an array of slopes to an array.
        A named pace works in metres, and a function in the map's own units. A function is asked at once about every
        move of the map, which takes 8 bytes a move, and it must pickle if the grid is to.
        No step is steeper than `max_slope`. Cells that are NaN, masked or `nodata` are walls.

        >>> from gridwave import shortest_path
        >>> hill = Grid.from_heights([[0, 10]], pace="naismith", frame=Frame((100, 0, 0, 0, -100, 0)))
        >>> round(shortest_path(hill, (0, 0), (0, 1)).cost), round(shortest_path(hill, (0, 1), (0, 0)).cost)
        (132, 52)
        """
        (heights, frame, nodata), friction = read_terrain(heights, friction, frame, spacing, nodata, pace)
        plane, terrain = read_heights(heights, pace, max_slope, nodata)
        shape, costs = terrain.values.shape, None
        if friction is not None:
            plane, costs = read_friction(friction, terrain, shape)
        grid = assemble(shape, plane, moves, frame_or_spacing(frame, spacing, shape), costs=costs, heights=terrain)
        grid._data.check_moves(grid.moves)
        if callable(pace):  # so that a bad answer is refused now
            paced_moves(grid._data, grid.moves)
        return grid

    @classmethod
    @guarded
    def from_move_costs(
        cls,
        costs: ArrayLike,
        *,
        moves: MovesLike | None = None,
        frame: Frame | None = None,
        spacing: ArrayLike | None = None,
    ) -> Grid:
        """A grid on which `costs[row, col, k]` is the whole cost of move k, as `Moves.offsets` lists them, from a cell.

        inf or NaN forbids a move. Every cell is open. For a volume, it is `costs[layer, row, col, k]`.

        >>> from gridwave import distance_field
        >>> river = Grid.from_move_costs(np.tile([2, 2, 1, 5], (1, 3, 1)))  # down, up, right and left
        >>> distance_field(river, (0, 1)).distance
        array([[5., 0., 1.]])
        """
        costs, frame = read_moves_table(costs, frame, spacing)
        table, moves = read_move_costs(costs, moves)
        shape = table.values.shape[:-1]
        plane = planes.pack(shape, lambda rows: np.ones((rows.stop - rows.start, *shape[1:]), bool))
        return assemble(shape, plane, moves, frame_or_spacing(frame, spacing, shape), move_costs=table)

    @property
    def shape(self) -> Shape:
        return self._data.shape

    @property
    def moves(self) -> Moves:
        return self._data.moves

    @property
    def frame(self) -> Frame | None:
        frame = self._data.frame
        return None if isinstance(frame, Spacing) else frame

    @property
    def spacing(self) -> tuple[float, ...] | None:
        """A cell's size along each axis, if that was given."""
        frame = self._data.frame
        return frame.sizes if isinstance(frame, Spacing) else None

    @property
    @guarded
    def tiles(self) -> NDArray[Any] | None:
        """Each cell's character or number."""
        return self._data.tiles.array if self._data.tiles else None

    @property
    def marks(self) -> Mapping[str, CellArray]:
        """The places that the map's file names, such as a level's objects, each as an array of cells."""
        return MappingProxyType({name: frozen(cells.view()) for name, cells in self._data.marks.items()})

    @property
    @guarded
    def passable(self) -> planes.Mask:
        """True for each open cell."""
        return self._data.passable

    @property
    @guarded
    def cost(self) -> NDArray[np.float64] | None:
        """Each cell's cost, or on heights its friction, with inf for the walls."""
        return self._data.cost

    @guarded
    def find_all(self, tile: Tile) -> CellArray:
        """Every cell that holds a tile, row by row; or if none does, those of the mark with that name."""
        tiles, marks = self._data.tiles, self._data.marks
        if tiles is None and not marks:
            raise InputError(f"This grid has no tiles in which to find {brief(tile)}; give cells by their numbers.")
        found = tiles.find_all(tile) if tiles else no_cells(self.shape)
        return marks[tile].copy() if not len(found) and isinstance(tile, str) and tile in marks else found

    def find(self, tile: Tile) -> Cell:
        """The one cell that holds a tile, or has a mark. It is an error if none does, or several."""
        found = self.find_all(tile)
        if not len(found):
            marks = f" Its marks are {', '.join(map(brief, list(self.marks)[:20]))}." if self.marks else ""
            raise InputError(f"The map has no {brief(tile)}.{marks}")
        if len(found) > 1:
            first = " and ".join(map(str, listed(found[:2])))
            raise InputError(
                f"The map has {len(found)} of {brief(tile)}, the first at {first}, where one was expected. "
                "find_all gives them all."
            )
        return listed(found[:1])[0]

    @guarded
    def nearest_open(self, cell: CellLike) -> Cell:
        """The open cell nearest to `cell` in a straight line. If several are, the first in row order wins."""
        here = as_cell(cell, self._data.shape)
        _, found = nearest_cells(self._data.shape, self._data.frame, self._data.moves, here, self._data.open_band)
        if not len(found):
            raise InputError("The map has no open cell.")
        return listed(found[:1])[0]

    @guarded
    def with_walls(self, cells: CellsLike) -> Grid:
        """A copy in which these cells are blocked."""
        return from_data(with_closed_cells(self._data, as_cells(cells, self.shape)))

    @guarded
    def without_walls(self, cells: CellsLike) -> Grid:
        """A copy in which these cells are open, at the cost that they had, or at 1."""
        return from_data(with_open_cells(self._data, as_cells(cells, self.shape)))

    @guarded
    def with_cost(self, cells: CellsLike, cost: ArrayLike) -> Grid:
        """A copy in which these cells have a new cost, or on heights a new friction. inf blocks a cell.

        `cost` is one number, one for each cell, or an array of the grid's shape.
        """
        data, given = self._data, as_cells(cells, self.shape)
        data.refuse("with_cost", "move_costs")
        return from_data(with_prices(data, given, as_values(cost, given, data.shape, "cost").astype(float)))

    @guarded
    def with_links(self, a: CellsLike, b: CellsLike, cost: ArrayLike = 1, *, one_way: bool = False) -> Grid:
        """A copy in which one step leads from each cell of `a` to its cell of `b`, and unless `one_way`, back.

        `cost` is one number, or one for each link. A link that ends on a wall can't be used.

        >>> from gridwave import shortest_path
        >>> shortest_path(Grid([[True, False, True]]).with_links((0, 0), (0, 2), 3), (0, 0), (0, 2))
        <Path (0, 0) to (0, 2): 1 step, cost 3>
        """
        data = self._data
        a, b = as_cell_pairs(a, b, data.shape)
        links = with_more_links(data.links, data.shape, a, b, cost, as_flag(one_way, "one_way"))
        return from_data(data.edited(Edit(opens=True, cells=no_cells(data.shape)), links=links))

    @guarded
    def with_fences(self, a: CellsLike, b: CellsLike, *, one_way: bool = False) -> Grid:
        """A copy with a fence between each cell of `a` and its cell of `b`, which must share a side.

        With `one_way`, a fence stops only the move from a to b. A diagonal has two ways round, each of two straight
        moves. `corners` counts the ways that no wall or fence stops, and even under "allow" one must be free of
        fences. Longer offsets jump fences.

        >>> from gridwave import shortest_path
        >>> shortest_path(Grid([[True] * 2] * 2).with_fences((0, 0), (0, 1)), (0, 0), (0, 1)).cost
        3
        """
        data = self._data
        data.refuse_body("with_fences", "a body would pass over them", "Make the wall a cell thick, with with_walls.")
        data.refuse_volume("with_fences", "make the wall a cell thick, or forbid its moves with from_move_costs")
        a, b = as_cell_pairs(a, b, data.shape)
        fences = with_more_fences(data.fences, data.shape, data.moves, a, b, as_flag(one_way, "one_way"))
        return from_data(data.edited(Edit(opens=False, cells=no_cells(data.shape)), fences=fences))

    def _parts(self) -> dict[str, Any]:
        return {"data": self._data}

    @classmethod
    def _from_parts(cls, parts: dict[str, Any]) -> Grid:
        return from_data(parts["data"])

    def __repr__(self) -> str:
        data = self._data
        parts = [shape_text(data.shape), f"{data.open_count} open", repr(data.moves)]
        names = "costs", "heights", "move_costs", "links", "fences", "landmarks"
        parts += [name.replace("_", " ") for name in names if getattr(data, name)]
        parts += [name for name in ("frame", "spacing") if getattr(self, name)]
        return f"<Grid {', '.join(parts)}>"


GridLike: TypeAlias = Grid | ArrayLike


def says_volume(moves: MovesLike | None, spacing: Any = None) -> bool:
    """Whether a call's moves or spacing are those of a volume."""
    has_three_sizes = spacing is not None and as_numbers(spacing).shape == (3,)
    return has_three_sizes or (moves is not None and axes_of(as_moves(moves)) == 3)


def _optional_moves(moves: MovesLike | None) -> Moves | None:
    """Offsets may come from an iterator, which can be read only once."""
    return None if moves is None else as_moves(moves)


def as_grid(grid: GridLike) -> Grid:
    return grid if isinstance(grid, Grid) else Grid(grid)


def grid_and_moves(grid: GridLike, moves: MovesLike | None) -> tuple[Grid, Moves]:
    """A call's grid, and the moves that the call is to use on it: those given, or else the grid's own.

    A `Grid` comes back as it is, with all that it has cached. An array is a volume if the moves say so.
    """
    if not isinstance(grid, Grid):
        grid = Grid(grid, moves=moves)
    elif moves is not None:
        return grid, moves_for(moves, grid.shape)
    return grid, grid.moves


def data_of(grid: GridLike) -> GridData:
    return as_grid(grid)._data


def views_of(grid: Grid) -> dict[object, Any]:
    """A cache for objects that refer to the grid's data, such as its search graphs. An edited copy starts with none.

    In the data's own cache they would make a cycle, which would keep the map from being freed at once.
    """
    return grid._views


def from_data(data: GridData) -> Grid:
    grid = object.__new__(Grid)
    grid._data = data
    grid._views = {}
    return grid


def assemble(
    shape: Shape, plane: planes.Plane, moves: MovesLike | None, frame: Frame | None = None, **parts: Any
) -> Grid:
    """A grid of these parts. They are not copied, so the caller must not change them afterwards."""
    moves = moves_or_default(moves, shape)
    check_fit(moves, shape)
    return from_data(GridData(shape, plane, moves, fitted(frame, shape), **parts))


def of_tiles(
    tiles: Tiles,
    walls: WallsLike,
    costs: CostsLike,
    moves: MovesLike | None,
    frame: Frame | None = None,
    charge: str = "enter",
    missing: planes.Mask | None = None,
) -> Grid:
    walls = None if walls is None else tiles.names(walls)  # an iterator is read only once
    plane, priced = interpret(tiles, walls, costs, charge, missing)
    check_names(tiles, walls, costs, missing)
    return assemble(tiles.shape, plane, moves, frame, costs=priced, tiles=tiles)


stand_in(__name__)
