"""Where a search starts and ends, unless the user says: at marker tiles, or at the gaps in a maze's outer wall."""

from __future__ import annotations

import numpy as np

from gridwave.errors import InputError, option
from gridwave.grid import Grid
from gridwave.grid.cells import Cell, CellArray, listed
from gridwave.grid.grid import GridLike, as_grid, data_of
from gridwave.grid.tiles import DEFAULT_WALLS, Tile
from gridwave.problem.pictured_maze import border_runs, middle, open_share_of_border, openings
from gridwave.problem.places import ask_for_cell, list_marks
from gridwave.runtime.memory import guarded

_MARKERS = {"start": "@S", "goal": "GE"}


class UnclearEndError(InputError):
    """The message says why the map doesn't give an end, and `advice` says how to name one."""

    def __init__(self, cause: str, advice: str = "") -> None:
        super().__init__(cause)
        self.advice = advice


@guarded
def find_ends(grid: GridLike) -> tuple[Cell | CellArray, Cell | CellArray]:
    """The start and the goal that a map marks. Each is a cell, or an array of them if it covers several.

    The start is the tile @ or S, and the goal is every G or E. In a maze without those, whether pictured or in
    text, they are the two gaps in its outer wall. If the map doesn't settle them, an error says why.

    >>> from gridwave import parse
    >>> find_ends(parse("S#G\\n..."))
    ((0, 0), (0, 2))
    """
    grid = as_grid(grid)
    start, goal = (default_end(grid, end) for end in _MARKERS)
    return listed(start)[0] if len(start) == 1 else start, listed(goal)[0] if len(goal) == 1 else goal


def default_end(grid: Grid, end: str, *, has_doors: bool = False, is_alone: bool = False) -> CellArray:
    """The cells of the "start" or the "goal". With `has_doors`, a capital letter is a door if the map has its key.

    `is_alone` says that the other end was named.
    """
    found, give_cell = markers(grid, end), ask_for_cell(grid, end)
    if has_doors and (doors := [marker for marker in found if is_door(grid, marker)]):
        raise UnclearEndError(f"{doors[0]} could be a marker, or the door of the key {doors[0].lower()}.", give_cell)
    if len(found) > 1:
        raise UnclearEndError("The map has both G and E.", f"Pass {option(end, 'G')} or {option(end, 'E')}")
    if not found:
        return _opening(grid, end, is_alone)
    cells = grid.find_all(found[0])
    if len(cells) > 1 and end == "start":
        cause = f"The map has {len(cells)} of {found[0]}, the first at {' and '.join(map(str, listed(cells[:2])))}."
        raise UnclearEndError(cause, f"{give_cell} to choose one, or {option(end, found[0])} for them all")
    return cells


def markers(grid: Grid, end: str) -> list[str]:
    """The tiles on this map that may mark an end."""
    found = [marker for marker in _MARKERS[end] if marker in _letters(grid)]
    found = [marker for marker in found if marker != "@" or data_of(grid).are_open(grid.find_all("@")[:1]).all()]
    return found[:1] if end == "start" else found


def is_door(grid: Grid, marker: str) -> bool:
    return marker.isalpha() and marker.lower() in _letters(grid)


def _letters(grid: Grid) -> set[Tile]:
    tiles = data_of(grid).tiles
    return set(tiles.legend) if tiles and tiles.is_text and data_of(grid).conventions.letters_mark_ends else set()


def _gaps_in_border(grid: Grid) -> list[CellArray] | None:
    """The runs of open cells in the border of a map of "#", if most of that border is wall."""
    if len(grid.shape) != 2 or min(grid.shape) < 3 or _letters(grid).isdisjoint(DEFAULT_WALLS):
        return None
    if open_share_of_border(grid) >= 0.5:
        return None
    return sorted((np.array(sorted(run.tolist())) for run in border_runs(grid)), key=lambda gap: gap[0].tolist())


def _opening(grid: Grid, end: str, is_alone: bool) -> CellArray:
    """One of the two gaps in the outer wall. If the other end is marked, it is the only gap that is free."""
    said = data_of(grid).conventions
    gaps = openings(grid) if said.is_picture else said.openings
    gaps = _gaps_in_border(grid) if gaps is None else gaps
    free = list(gaps or ())
    needed = 1 if said.is_picture and is_alone and len(free) != 2 else 2
    if others := markers(grid, "goal" if end == "start" else "start"):
        taken = set(listed(grid.find_all(others[0])))
        free, needed = [cells for cells in free if taken.isdisjoint(listed(cells))], 1
    if len(free) == needed:
        return free[-1 if end == "goal" else 0]
    letters = " or ".join(sorted(_MARKERS[end], reverse=True))
    cause = f"The map has no {letters}" if _letters(grid) else f"This map marks no {end}"
    if gaps is not None:
        cause += f", and the {'other ' * bool(others)}gaps in its outer wall number {len(free)}, not {needed}"
        if 0 < len(free) <= 6:
            cause += ": " + ", ".join(str(middle(cells)) for cells in free)
    raise UnclearEndError(f"{cause}.{list_marks(grid)}", ask_for_cell(grid, end) + ", or a mark" * bool(grid.marks))
