"""What each cell of a text picture says: its tile or its number, or a mark laid over that."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.cells import CellArray, listed
from gridwave.grid.conventions import UNKNOWN
from gridwave.grid.grid import data_of
from gridwave.render.model.blocks import is_projected, whole_blocks
from gridwave.render.scene import Scene, ends_of, number, unit_of_work
from gridwave.render.text.routes import EXPANDED, mark_other_routes, mark_path

if TYPE_CHECKING:
    from gridwave.render.model.overview import Overview

_ARROWS = "↑↗→↘↓↙←↖"


def cell_texts(scene: Scene, until: float) -> list[list[str]]:
    """Row by row, and in a volume, layer after layer."""
    grid = scene.grid
    if is_projected(grid.shape):
        table = _projection(unreduced(scene), until)
        # Every layer is the one table, so what is marked in any of them shows.
        cells = np.broadcast_to(table, grid.shape)
        cells.flags.writeable = True
    else:
        cells = _values(scene, until)
        table = cells.reshape(-1, grid.shape[-1])
    trail = "+" if (table == "*").any() else "*"
    if scene.trace is not None:
        _mark_trace(scene, table, cells, until)
    if scene.path is not None and until == math.inf:
        mark_path(scene, cells, trail)
    elif until == math.inf:
        mark_other_routes(scene, cells, trail)
    if data_of(grid).links or grid.marks:
        from gridwave.render.text.features import mark_features

        mark_features(scene, cells)
    if scene.points is not None:
        points = tuple(scene.points.T)
        cells[points] = "!" + cells[points] if scene.field or scene.regions else "!"
    if scene.plan is not None:
        _mark_agents(scene.plan.cells, cells, trail, until)
    return list(table.tolist())


def unreduced(scene: Scene) -> "Overview":
    from gridwave.render.model.overview import Overview

    return Overview(scene, whole_blocks(scene.grid.shape))


def _arrow(*move: int) -> str:
    """A move to a later layer has a plus sign, and one to an earlier layer a minus."""
    down, right = move[-2:]
    sign = "" if len(move) == 2 or not move[0] else "+" if move[0] > 0 else "-"
    return _ARROWS[round(math.atan2(right, -down) / (math.pi / 4)) % 8] + sign if down or right else sign or "o"


def _values(scene: Scene, until: float) -> NDArray[Any]:
    """Each cell's tile, or what was found there."""
    grid, tiles = scene.grid, data_of(scene.grid).tiles
    cells: NDArray[Any] = np.where(grid.passable, ".", "#").astype(object)
    if tiles is not None and tiles.characters:
        shown = np.array([str(tile) if str(tile).isprintable() else "?" for tile in tiles.legend], object)
        codes = tiles.codes(slice(None))
        # An edit leaves the tiles alone, so a tile is shown only where it is what most of its kind are.
        share_open = np.bincount(codes.ravel(), grid.passable.ravel()) / np.bincount(codes.ravel())
        blocks = (shown == "#") | (shown == "█") | ((share_open == 0) & (shown != ".") & (shown != " "))
        keep = blocks[codes] != grid.passable
        if scene.field or scene.regions:
            keep &= ~grid.passable
        cells[keep] = shown[codes[keep]]
    if occupancy := data_of(grid).occupancy:
        unknown = occupancy.values == UNKNOWN
        cells[unknown] = np.where(grid.passable[unknown], ":", "?")
    if scene.shows_heights:
        cells[grid.passable] = np.minimum(unreduced(scene).altitude[grid.passable] * 10, 9).astype(int).astype(str)
    if scene.regions is not None:
        inside = scene.regions.labels > 0
        cells[inside] = list(map(str, scene.regions.labels[inside].tolist()))
    elif (field := scene.field) is not None:
        inside = field.reached & (field.distance <= until)
        if scene.part == "flow":
            cells[inside] = [_arrow(*move) for move in field.flow[inside].tolist()]
        else:
            cells[inside] = list(map(number, scene.numbers[inside].tolist()))
    if scene.mask is not None:
        marked = scene.mask.copy()
        if scene.path is not None:
            marked[tuple(scene.path.cells.T)] = False
        cells[marked] = "%" + cells[marked] if scene.field or scene.regions else "%"
    return cells


def _projection(overview: "Overview", until: float) -> NDArray[Any]:
    """A colon is a line of cells of which only some are walls."""
    cells: NDArray[Any] = np.where(overview.open == 1, ".", np.where(overview.open > 0, ":", "#")).astype(object)
    values, inside = overview.labels, None if overview.labels is None else overview.labels > 0
    if (field := overview.scene.field) is not None and overview.distance is not None:
        values = (
            overview.blocks.reduce(field.nearest.__getitem__) if overview.scene.part == "nearest" else overview.distance
        )
        values = values if overview.traffic is None else overview.traffic
        inside = overview.reached & (overview.distance <= until)
    if values is not None:
        cells[inside] = list(map(number, values[inside].tolist()))
    if overview.mask is not None:
        cells[overview.mask] = "%" if values is None else "%" + cells[overview.mask]
    return cells


def _mark_trace(scene: Scene, table: NDArray[Any], cells: NDArray[Any], until: float) -> None:
    """Walls stay, and so do the letters that rules may read. Until a path shows them, the ends are marked."""
    overview, search = unreduced(scene), scene.search
    assert overview.turns is not None
    assert search is not None
    is_shaded = (overview.turns > 0) & (overview.turns <= until) & (overview.open > 0)
    if unit_of_work(search) == "state":
        is_shaded &= ~np.char.isalpha(table.astype(str))
    is_shaded &= table != "@"
    table[is_shaded] = EXPANDED
    starts, goals = ends_of(search)
    for ends, letter in ((goals, "G"), (starts, "S")) if until < math.inf or scene.failure else ():
        for end in listed(ends):
            if not (cells[end].isalpha() or cells[end] == "@"):
                cells[end] = letter


def _mark_agents(plan: CellArray, cells: NDArray[Any], trail: str, tick: float) -> None:
    """A goal is G. An agent is its number, or o in a large fleet. A small fleet's whole plan shows trails too."""
    from gridwave.render.model.fleet import FEW_AGENTS

    count = plan.shape[1]
    if tick == math.inf and count <= FEW_AGENTS:
        visited = tuple(plan.reshape(-1, plan.shape[2]).T)
        under = cells[visited]  # np.isin would load numpy.ma, which delays start-up
        cells[visited] = np.where((under == "=") | (under == "!") | (under == "&"), under, trail)
    cells[tuple(plan[-1].T)] = "G"
    cells[tuple(plan[0 if tick == math.inf else int(tick)].T)] = (
        list(map(str, range(count))) if count <= FEW_AGENTS else "o"
    )
