"""Knows a ROS occupancy grid by what it carries, so that unknown cells can be told from occupied ones."""

from gridwave.grid import Grid
from gridwave.grid.grid import data_of
from gridwave.grid.tiles import Tiles
from gridwave.runtime.slices import bands

UNKNOWN, FREE, OCCUPIED = -1, 0, 100


def occupancy_of(grid: Grid) -> Tiles | None:
    """The tiles, if they are as in ROS's OccupancyGrid, and hold free, occupied and unknown cells.

    That is int8 from -1 to 100, in a frame with no CRS, with 100 as a wall. Edits leave tiles and frame alone.
    A raster of percentages with -1 for no data has a CRS, or its 100s are open.
    """
    data = data_of(grid)
    tiles, frame = data.tiles, data.frame
    if tiles is None or tiles.values.dtype != "int8" or frame is None or frame.crs is not None or not frame.measured:
        return None
    values = tiles.legend
    if (values[0], values[-1]) != (UNKNOWN, OCCUPIED) or FREE not in values:
        return None
    blocks = any(((tiles.values[rows] == OCCUPIED) & ~data.open_band(rows)).any() for rows in bands(grid.shape))
    return tiles if blocks else None
