"""Why cells are closed to a search, where that isn't a wall."""

import numpy as np
from numpy.typing import NDArray

from gridwave.grid.grid import data_of
from gridwave.render.model.overview import Overview


def closures_of(overview: Overview) -> tuple[list[str], NDArray[np.uint8] | None]:
    """Reasons for a cell to be closed, other than a wall, and each block's among them, counted from 1.

    A block that the search couldn't enter anywhere takes the reason of one of its cells.
    """
    scene, closures = overview.scene, overview.scene.why_closed
    if not closures:
        return [], None
    searched, none = data_of(scene.searched or scene.grid), np.uint8(255)

    def codes_in(rows: slice) -> NDArray[np.uint8]:
        codes = np.select([closed(rows) for closed in closures.values()], np.arange(len(closures), dtype=np.uint8) + 1)
        return np.where(searched.open_band(rows), none, codes)

    codes = overview.blocks.reduce(codes_in)
    codes[codes == none] = 0
    return (list(closures), codes) if codes.any() else ([], None)
