"""Where a search starts and ends, unless an option says: at marker tiles, or at the gaps in a maze's wall."""

import numpy as np

from gridwave.cli.output import cell_form, typed
from gridwave.errors import InputError, brief
from gridwave.formats.files import Source
from gridwave.grid import Grid
from gridwave.grid.cells import Cell, CellArray, listed
from gridwave.grid.grid import data_of
from gridwave.grid.tiles import Tile

START, GOAL = ("--from", "@S"), ("--to", "GE")


def is_open(grid: Grid, cell: Cell) -> bool:
    return bool(data_of(grid).are_open(np.array([cell], np.int64))[0])


def tile_cells(grid: Grid, flag: str, tile: str) -> CellArray:
    if data_of(grid).tiles is None:
        raise InputError(f"{flag}: this map has no tiles. Give cells, with {flag.removesuffix('-tile')}.")
    cells = grid.find_all(tile)
    if not len(cells):
        raise InputError(f"{flag}: the map has no {brief(tile)}.")
    return cells


def default_end(
    grid: Grid, source: Source, end: tuple[str, str], has_doors: bool, needed: bool = True
) -> CellArray | None:
    """The cells of an end that no option gives: those of its marker tile, or else an opening in a maze's wall."""
    (flag, markers), form = end, cell_form(grid)
    tiles, found = _letters(grid, source), _markers(grid, source, end)
    doors = [marker for marker in found if has_doors and marker.isalpha() and marker.lower() in tiles]
    if not needed and found == doors:
        return None
    if doors:
        raise InputError(
            f"{doors[0]} could be a marker, or the door of the key {doors[0].lower()}. Pass {flag} {form}."
        )
    if len(found) > 1:
        raise InputError(f"The map has both G and E. Say which is the goal, with {flag} G or {flag} E.")
    if not found and (opening := _opening(grid, source, end)) is not None:
        return opening
    if not found:
        marked = f"The map has no {' or '.join(sorted(markers, reverse=True))}" if tiles else "This map marks no ends"
        if source.openings is not None:
            marked += f", and the gaps in its outer wall number {len(source.openings)}, not two"
        marks = f", or one of its marks ({', '.join(map(brief, list(grid.marks)[:20]))})," if grid.marks else ""
        raise InputError(f"{marked}. Pass {flag} {form}{marks} to say where to {'start' if end == START else 'go'}.")
    cells = grid.find_all(found[0])
    if len(cells) > 1 and end == START:
        first = " and ".join(map(typed, cells[:2].tolist()))
        raise InputError(
            f"The map has {len(cells)} of {found[0]}, the first at {first}. "
            f"Pass {flag} {form} to choose one, or {flag} {found[0]} for them all."
        )
    return cells


def _letters(grid: Grid, source: Source) -> set[Tile]:
    tiles = data_of(grid).tiles
    # In a Moving AI map, the markers' letters are terrain.
    return set(tiles.legend) if tiles and tiles.is_text and source.format != "Moving AI" else set()


def _markers(grid: Grid, source: Source, end: tuple[str, str]) -> list[str]:
    found = [marker for marker in end[1] if marker in _letters(grid, source)]
    found = [marker for marker in found if marker != "@" or is_open(grid, tuple(grid.find_all("@")[0].tolist()))]
    return found[:1] if end == START else found


def _opening(grid: Grid, source: Source, end: tuple[str, str]) -> CellArray | None:
    """One of two; or if the other end has a marker, the only one at which that doesn't stand."""
    openings, others = source.openings or [], _markers(grid, source, GOAL if end == START else START)
    if not others:
        return openings[end == GOAL] if len(openings) == 2 else None
    taken = set(listed(grid.find_all(others[0])))
    free = [cells for cells in openings if taken.isdisjoint(listed(cells))]
    return free[0] if len(free) == 1 else None
