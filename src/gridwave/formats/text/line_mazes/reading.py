"""Tells a maze from a map of characters, and reads it."""

from gridwave.errors import InputError
from gridwave.formats.request import Found, Request
from gridwave.formats.text import headings
from gridwave.formats.text.line_mazes.cells import NotCellsError, read_cells
from gridwave.formats.text.line_mazes.drawing import Drawing, find_drawing
from gridwave.formats.text.line_mazes.glyphs import LINES
from gridwave.formats.text.line_mazes.lattice import find_lattice
from gridwave.grid.moves import as_moves, stagger
from gridwave.grid.tiles import DEFAULT_WALLS


def read_maze(text: str, request: Request) -> Found | None:
    """The maze in a text, or None if it is a map in which each character is a cell. A broken maze is an error."""
    drawing = find_drawing(text)
    if drawing is None:
        return None
    try:
        drawing.check_outline()
        cells = read_cells(find_lattice(drawing))
    except InputError as error:
        is_crowded = isinstance(error, NotCellsError) and not drawing.is_compact
        if (is_crowded and not any(wall in text for wall in DEFAULT_WALLS)) or _is_of_characters(drawing):
            return None
        raise
    if drawing.is_in_a_map and cells.tiles.shape == (1, 1):  # just a room
        return None
    if any(stagger(as_moves(request.get("moves", 4)))):
        raise InputError("A maze drawn with lines has square cells, so it can't take hex moves.")
    for number, words in drawing.headings:
        headings.warn_of(number, words, "a caption of the maze")
    return cells.found(request)


def is_maze(text: str) -> bool:
    drawing = find_drawing(text)
    return drawing is not None and not _is_of_characters(drawing)


def _is_of_characters(drawing: Drawing) -> bool:
    """Whether lines only frame a map that has walls or a floor of its own."""
    text = "\n".join(drawing.rows)
    if drawing.is_in_a_map or (not drawing.is_underscored and text.count(".") > text.count(" ")):
        return True
    blocks = sum(map(text.count, DEFAULT_WALLS))
    inside = "".join(row.strip()[1:-1] for row in drawing.rows[1:-1])
    return blocks > 0 and 2 * blocks >= sum(map(inside.count, LINES))
