"""Lays a text picture's cells out in rows, in a maze, or layer beside layer, over its notes."""

import math
import re

from gridwave.grid.grid import data_of
from gridwave.grid.moves import stagger
from gridwave.render.model.blocks import is_projected, whole_blocks
from gridwave.render.model.lines import lone_line
from gridwave.render.scene import Scene, number
from gridwave.render.text.cells import cell_texts, unreduced
from gridwave.render.text.notes import climb_notes, lock_notes, path_notes, plan_notes, site_notes, wait_notes
from gridwave.render.text.routes import EXPANDED
from gridwave.runtime import memory

_PLAIN = "\x1b[0m"
_ESCAPES = re.compile(r"\x1b\[[0-9;]*m")
_GAP = 3  # between layers


def as_text(scene: Scene, *, colour: bool = False, until: float = math.inf, width: int = 80) -> str:
    """A route is *, a mask %, and an open cell with no number a dot. Distances past `until` are left out.

    For a plan, `until` is the tick to show, and for a trace, the number of expansions.
    A volume has as many layers side by side as fit in `width` columns.
    """
    count = math.prod(whole_blocks(scene.grid.shape).shape)
    memory.require(120 * count, "This map as text", "Save it as a .png instead.")
    grid, cells = scene.grid, cell_texts(scene, until)
    is_maze = data_of(grid).fences is not None and not any(stagger(grid.moves))
    lines = (_maze if is_maze else _rows)(scene, cells, colour, until)
    if is_projected(grid.shape):
        lines.insert(0, f"Through all {grid.shape[0]:,} layers")
    elif len(grid.shape) == 3:
        lines = _side_by_side(lines, grid.shape[1], width)
    return "\n".join(lines + _notes(scene, cells, until))


def _notes(scene: Scene, cells: list[list[str]], until: float) -> list[str]:
    grid, data = scene.grid, data_of(scene.grid)
    links, fences, marks = [], [], []
    if data.links or data.fences is not None or grid.marks:
        from gridwave.render.text.features import fence_notes, link_notes, mark_notes

        links, marks = link_notes(grid), mark_notes(grid)
        fences = fence_notes(grid) if data.fences is not None and any(stagger(grid.moves)) else []
    notes = []
    if scene.trace is not None:
        notes.append(f"{EXPANDED} {scene.caption(until)}")
    elif until < math.inf and scene.caption():
        notes.append(scene.caption())
    notes += links
    if scene.shows_heights:
        notes.append("Heights run from {} (0) to {} (9)".format(*map(number, unreduced(scene).height_span)))
    notes += fences + site_notes(scene)
    if (line := lone_line(scene, by_layers=True)) is not None:
        notes += climb_notes(line.cells)
    return notes + lock_notes(scene, cells) + wait_notes(scene) + path_notes(scene) + plan_notes(scene, until) + marks


def _side_by_side(lines: list[str], rows: int, width: int) -> list[str]:
    panels = [[f"Layer {top // rows}", *lines[top : top + rows]] for top in range(0, len(lines), rows)]

    def length(line: str) -> int:
        return len(_ESCAPES.sub("", line))

    pitch = max(length(line) for panel in panels for line in panel) + _GAP
    across, joined = max(1, (width + _GAP - 1) // pitch), []
    for first in range(0, len(panels), across):
        for beside in zip(*panels[first : first + across], strict=True):
            joined.append("".join(line + " " * (pitch - length(line)) for line in beside).rstrip())
        joined.append("")
    return joined[:-1]


def _maze(scene: Scene, cells: list[list[str]], colour: bool, until: float) -> list[str]:
    from gridwave.render.text import maze

    if not (scene.field or scene.regions):
        cells = [[" " if cell == "." else cell for cell in row] for row in cells]
    cells = maze.padded(cells)
    width = len(cells[0][0])
    if colour:
        cells = [[cell + _PLAIN for cell in row] for row in _coloured(scene, cells, until)]
    return maze.maze_lines(scene.grid, cells, width)


def _rows(scene: Scene, cells: list[list[str]], colour: bool, until: float) -> list[str]:
    by_rows, shifts = stagger(scene.grid.moves)[0], scene.shifts
    width = max(len(cell) for row in cells for cell in row)
    is_spaced = width > 1 or by_rows or (scene.field or scene.regions) is not None
    width += by_rows and width % 2 == 0  # so that half a cell is a whole number of spaces
    cells = [[cell.rjust(width) + " " * is_spaced for cell in row] for row in cells]
    if colour:
        cells = [[*row, _PLAIN] for row in _coloured(scene, cells, until)]
    indents = [" " * int((width + 1) * shifts[row % 2] * by_rows) for row in range(len(cells))]
    return [(indent + "".join(row)).rstrip() for indent, row in zip(indents, cells, strict=True)]


def _coloured(scene: Scene, cells: list[list[str]], until: float) -> list[list[str]]:
    from gridwave.render.text.terminal import coloured  # here, to keep start-up quick

    return coloured(scene, cells, until)
