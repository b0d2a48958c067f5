"""Mazes drawn with lines, read as cells with fences.

`drawing` finds the maze in a text, `lattice` works out where its posts lie, and `cells` reads what is between them.
"""

import re

from gridwave.errors import InputError
from gridwave.formats import captions
from gridwave.formats.line_mazes.cells import Maze, NotCellsError, read_cells
from gridwave.formats.line_mazes.drawing import Drawing, find_drawing
from gridwave.formats.line_mazes.lattice import find_lattice
from gridwave.grid.moves import MovesLike


def read_maze(text: str, moves: MovesLike) -> Maze | None:
    """The maze in a text, or None if it is a map in which each character is a cell. A broken maze is an error."""
    drawing = find_drawing(text)
    if drawing is None:
        return None
    try:
        drawing.check_outline()
        maze = read_cells(find_lattice(drawing), moves)
    except InputError as error:
        if (isinstance(error, NotCellsError) and not drawing.is_compact) or _is_of_characters(drawing):
            return None
        raise
    for number, words in drawing.captions:
        captions.warn_of(number, words, "a caption of the maze")
    return maze


def _is_of_characters(drawing: Drawing) -> bool:
    """Whether lines only frame a map that has walls or a floor of its own."""
    text = "\n".join(drawing.rows)
    if blocks := re.findall("[#█]+", text):
        # A printed maze fills a cell that is a wall from post to post.
        return min(map(len, blocks)) < 3 or len(re.findall("[+┬]", drawing.rows[0])) < 3
    return not drawing.is_underscored and text.count(".") > text.count(" ")
