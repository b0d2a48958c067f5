"""The map: which cells are open, what they cost and what they are drawn as."""

import math
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridwave._kernels import core
from gridwave.errors import InputError, brief
from gridwave.grid import planes
from gridwave.grid.arrays import allocate, as_numbers, as_table, frozen, is_masked
from gridwave.grid.cells import Cell, CellArray, CellLike, CellsLike, Shape, as_cell, as_cells
from gridwave.grid.costs import Costs, read_costs, repriced
from gridwave.grid.frame import Frame, fitted
from gridwave.grid.moves import Moves, MovesLike, as_moves, check_fit
from gridwave.grid.nearest import nearest_cells
from gridwave.grid.tiles import CostsLike, Tile, Tiles, WallsLike, interpret, read_tiles
from gridwave.runtime import memory
from gridwave.runtime.slices import bands


class Grid:
    """An immutable map. `passable` is a 2-D boolean array or list, in which True is open.

    >>> grid = Grid([[True, False, True], [True, True, True]], moves=8)
    >>> grid.with_walls((1, 1)).passable
    array([[ True, False,  True],
           [ True, False,  True]])
    """

    _shape: Shape
    _plane: planes.Plane
    _costs: Costs | None
    _tiles: Tiles | None
    _moves: Moves
    _frame: Frame | None
    # What searches have worked out about this grid. It speeds them up, and never changes a result.
    _cache: dict[object, Any]

    def __init__(self, passable: ArrayLike, *, moves: MovesLike = 4, frame: Frame | None = None) -> None:
        mask = as_table(passable, "The grid")
        if mask.dtype != bool:
            raise InputError(
                f"A grid must be booleans, with True for open; got {mask.dtype}, and tools disagree on what "
                "0 means. Use Grid.from_tiles(a, walls=[1]) to name the walls, or Grid.from_cost(a) for costs."
            )
        shape = mask.shape[0], mask.shape[1]
        plane = planes.pack(shape, lambda rows: np.ma.filled(mask[rows], False) if is_masked(mask) else mask[rows])
        self.__dict__ = assemble(shape, plane, None, None, moves, frame).__dict__

    @classmethod
    def from_cost(
        cls,
        cost: ArrayLike,
        *,
        charge: str = "enter",
        nodata: float | None = None,
        moves: MovesLike = 4,
        frame: Frame | None = None,
    ) -> "Grid":
        """A grid from each cell's cost. Cells that are inf, NaN, masked or `nodata` are walls.

        A step costs its length times the cost of the cell entered, or with `charge="mean"`, times the
        mean of its two cells.
        """
        plane, costs = read_costs(cost, charge, nodata)
        return assemble((costs.values.shape[0], costs.values.shape[1]), plane, costs, None, moves, frame)

    @classmethod
    def from_tiles(
        cls, tiles: ArrayLike, *, walls: WallsLike = None, costs: CostsLike = None, moves: MovesLike = 4
    ) -> "Grid":
        """A grid from rows of text, or a 2-D array or list of characters or numbers.

        `walls` names the blocked tiles, by default "#". `costs` maps tiles to costs, or is "values" to
        take each number or digit as its own cost.

        >>> Grid.from_tiles(["S~", "#."], costs={"~": 5}).cost
        array([[ 1.,  5.],
               [inf,  1.]])
        """
        return of_tiles(read_tiles(tiles), walls, costs, moves)

    @property
    def shape(self) -> Shape:
        return self._shape

    @property
    def moves(self) -> Moves:
        return self._moves

    @property
    def frame(self) -> Frame | None:
        return self._frame

    @property
    def tiles(self) -> NDArray[Any] | None:
        """Each cell's character or number."""
        return self._tiles.array if self._tiles else None

    @property
    def passable(self) -> planes.Mask:
        """True for each open cell."""
        return self._passable

    @property
    def cost(self) -> NDArray[np.float64] | None:
        """Each cell's cost, with inf for the walls."""
        return self._cost

    @cached_property
    def _passable(self) -> planes.Mask:
        return frozen(planes.unpack(self._plane, self._shape))

    @cached_property
    def _cost(self) -> NDArray[np.float64] | None:
        if self._costs is None:
            return None
        cost = allocate(self._shape, np.float64, "The costs of this map")
        for rows in bands(self._shape):
            cost[rows] = np.where(open_band(self, rows), self._costs.values[rows], math.inf)
        return frozen(cost)

    def find_all(self, tile: Tile) -> CellArray:
        """Every cell that holds a tile, row by row."""
        if self._tiles is None:
            raise InputError(f"This grid has no tiles in which to find {brief(tile)}; give cells as (row, col).")
        return self._tiles.find_all(tile)

    def find(self, tile: Tile) -> Cell:
        """The one cell that holds a tile. It is an error if none does, or several."""
        found = self.find_all(tile)
        if not len(found):
            raise InputError(f"The map has no {brief(tile)}.")
        if len(found) > 1:
            first = " and ".join(f"({row}, {col})" for row, col in found[:2].tolist())
            raise InputError(
                f"The map has {len(found)} of {brief(tile)}, the first at {first}, where one was expected. "
                "find_all gives them all."
            )
        return int(found[0, 0]), int(found[0, 1])

    def nearest_open(self, cell: CellLike) -> Cell:
        """The open cell nearest to `cell` in a straight line; of equals, the first in row order."""
        here = as_cell(cell, self._shape)
        _, found = nearest_cells(self._shape, self._frame, self._moves, here, lambda rows: open_band(self, rows))
        if not len(found):
            raise InputError("The map has no open cell.")
        return int(found[0, 0]), int(found[0, 1])

    def with_walls(self, cells: CellsLike) -> "Grid":
        """A copy in which these cells are blocked."""
        edited = self._edited(as_cells(cells, self._shape), False, self._costs)
        if "parts" in self._cache:  # new walls only split regions, so cells that were apart still are
            edited._cache["parts"] = self._cache["parts"]
        return edited

    def without_walls(self, cells: CellsLike) -> "Grid":
        """A copy in which these cells are open, at the cost that they had, or at 1."""
        opened, costs = as_cells(cells, self._shape), self._costs
        if costs is not None:
            unpriced = opened[costs.values[opened[:, 0], opened[:, 1]] == math.inf]
            costs = repriced(costs, self._plane, self._shape, unpriced, np.ones(1)) if len(unpriced) else costs
        return self._edited(opened, True, costs)

    def with_cost(self, cells: CellsLike, cost: ArrayLike) -> "Grid":
        """A copy in which these cells have a new cost: one for all, or one each. inf blocks a cell."""
        changed, prices = as_cells(cells, self._shape), as_numbers(cost)
        if prices.dtype.kind not in "iuf" or prices.shape not in ((), (len(changed),)):
            raise InputError(f"cost must be a number, or one for each of {len(changed)} cells; got {brief(cost)}.")
        prices = np.broadcast_to(prices.astype(float), len(changed))
        if (prices < 0).any():
            raise InputError(f"A cost can't be negative; got {brief(cost)}.")
        # The last price given for a cell stands.
        last = len(changed) - 1 - np.unique((changed @ (self._shape[1], 1))[::-1], return_index=True)[1]
        closed = np.isnan(prices[last]) | (prices[last] == math.inf)
        opened = last[~closed]
        costs = repriced(self._costs, self._plane, self._shape, changed[opened], prices[opened])
        return self._edited(changed[opened], True, costs).with_walls(changed[last[closed]])

    def _edited(self, cells: CellArray, is_open: bool, costs: Costs | None) -> "Grid":
        memory.require(2 * self._plane.nbytes, "An edited copy of this map")
        plane = core.with_bits(self._plane, cells, is_open, False)
        costs = costs and costs.edited(plane, cells, is_open)
        edited = _restore(self._shape, plane, costs, self._tiles, self._moves, self._frame)
        if "turned" in self._cache:
            edited._cache["turned"] = core.with_bits(self._cache["turned"], cells, is_open, True)
        return edited

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self._shape, self._plane, self._costs, self._tiles, self._moves, self._frame)

    def __repr__(self) -> str:
        parts = [
            f"{self._shape[0]} × {self._shape[1]}",
            f"{planes.count(self._plane)} open",
            repr(self._moves),
        ]
        return f"<Grid {', '.join(parts + ['costs'] * bool(self._costs) + ['frame'] * bool(self._frame))}>"


GridLike: TypeAlias = Grid | ArrayLike


def as_grid(grid: GridLike) -> Grid:
    return grid if isinstance(grid, Grid) else Grid(grid)


def assemble(
    shape: Shape,
    plane: planes.Plane,
    costs: Costs | None,
    tiles: Tiles | None,
    moves: MovesLike,
    frame: Frame | None,
) -> Grid:
    """A grid that takes over parts which nothing else will change."""
    moves = as_moves(moves)
    check_fit(moves, shape)
    return _restore(shape, plane, costs, tiles, moves, fitted(frame, shape))


def of_tiles(
    tiles: Tiles,
    walls: WallsLike,
    costs: CostsLike,
    moves: MovesLike,
    frame: Frame | None = None,
    charge: str = "enter",
    missing: planes.Mask | None = None,
) -> Grid:
    return assemble(tiles.shape, *interpret(tiles, walls, costs, charge, missing), tiles, moves, frame)


def with_moves(grid: Grid, moves: MovesLike | None, corners: Any = None, metric: Any = None, wrap: Any = None) -> Grid:
    """The grid with other moves. Whatever is None stays as it was."""
    base = grid.moves if moves is None else as_moves(moves)
    changed = Moves(
        base.kind or base.offsets,
        corners=base.corners if corners is None else corners,
        metric=base.metric if metric is None else metric,
        wrap=base.wrap if wrap is None else wrap,
    )
    return assemble(grid.shape, grid._plane, grid._costs, grid._tiles, changed, grid.frame)


def open_band(grid: Grid, rows: slice) -> planes.Mask:
    return planes.unpack_band(grid._plane, rows, grid.shape[1])


def transposed_plane(grid: Grid) -> planes.Plane:
    """The grid's plane, transposed."""
    turned: planes.Plane | None = grid._cache.get("turned")
    if turned is None:
        turned = grid._cache["turned"] = planes.transposed(grid._plane, grid.shape)
    return turned


def _restore(
    shape: Shape,
    plane: planes.Plane,
    costs: Costs | None,
    tiles: Tiles | None,
    moves: Moves,
    frame: Frame | None,
) -> Grid:
    grid = object.__new__(Grid)
    grid._shape, grid._plane, grid._costs, grid._tiles = shape, plane, costs, tiles
    grid._moves, grid._frame, grid._cache = moves, frame, {}
    return grid
