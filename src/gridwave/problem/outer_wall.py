"""A pictured maze's outer wall: what lies outside it, and its openings.

The outside is all that a ball sweeps as it rolls round the maze. The ball is several corridors wide, so it
follows a wall of any shape, and rolls over an opening without falling in.
"""

from dataclasses import dataclass, replace

import numpy as np

from gridwave.geometry.clearance import clearance
from gridwave.grid import Grid, planes
from gridwave.grid.cells import CellArray
from gridwave.grid.grid import data_of, from_data
from gridwave.grid.planes import Mask
from gridwave.regions.flooding import flood
from gridwave.regions.labelling import label
from gridwave.runtime import memory
from gridwave.runtime.slices import bands

_BALL_RADIUS = 4  # in corridors
_SAMPLED_LINES = 256


@dataclass(frozen=True)
class OuterWall:
    outside: Mask  # the open pixels beyond it
    openings: list[CellArray]  # the pixels across each gap, in row order
    corridor: int  # the usual width of a corridor
    is_solid: bool  # it is mostly wall, unlike the outline of scattered obstacles

    def close(self, grid: Grid) -> Grid:
        """The grid with the outside made wall."""
        data = data_of(grid)
        plane = planes.pack(grid.shape, lambda rows: data.open_band(rows) & ~self.outside[rows])
        return from_data(replace(data, plane=plane))


def find_outer_wall(grid: Grid) -> OuterWall | None:
    """None if the walls enclose nothing."""
    is_open = planes.unpack(data_of(grid).plane, grid.shape)
    corridor = usual_run(is_open)
    if not corridor:
        return None
    radius = min(_BALL_RADIUS * corridor, max(grid.shape))
    margin = radius + 1
    memory.require(10 * (grid.shape[0] + 2 * margin) * (grid.shape[1] + 2 * margin), "Finding the outer wall")
    centres = flood(_near(np.pad(_maze_walls(~is_open, corridor), margin), radius), (0, 0))
    # One pixel is kept all round, since a maze with no margin opens on what lies past the picture.
    swept = _near(centres, radius)[radius:-radius, radius:-radius]
    outline = (swept[:-2, 1:-1] | swept[2:, 1:-1] | swept[1:-1, :-2] | swept[1:-1, 2:]) & ~swept[1:-1, 1:-1]
    inside = _without_dents(is_open & ~swept[1:-1, 1:-1], outline, corridor)
    if not inside.any():
        return None
    gaps = outline & inside
    is_solid = 3 * np.count_nonzero(gaps) < np.count_nonzero(outline)
    return OuterWall(is_open & ~inside, _openings(gaps, corridor), corridor, bool(is_solid))


def usual_run(mask: Mask) -> int:
    """The median length of the runs, across and down, that end within the picture. It is 0 if there are none."""
    lengths = []
    for lines in (mask, mask.T):
        sample = lines[:: len(lines) // _SAMPLED_LINES + 1]
        line, place = np.nonzero(sample[:, 1:] != sample[:, :-1])
        is_run = (line[:-1] == line[1:]) & sample[line[:-1], place[:-1] + 1]
        lengths.append(np.diff(place)[is_run])
    found = np.concatenate(lengths)
    return int(np.median(found)) if len(found) else 0


def _maze_walls(walls: Mask, corridor: int) -> Mask:
    """The long walls and whatever lies among them, without the captions, arrows and specks around."""
    pieces = label(walls, connectivity=8)
    first, last = pieces.boxes[:, :2], pieces.boxes[:, 2:]
    spans = (last - first).max(axis=1)
    is_long = 3 * spans >= spans.max()
    # An arc between two openings of a round maze stands further out than the rest.
    slack = np.where(2 * spans >= 3 * corridor, corridor, corridor // 2)[:, None]
    is_among = (first >= first[is_long].min(axis=0) - slack) & (last <= last[is_long].max(axis=0) + slack)
    kept = np.append(False, is_among.all(axis=1))
    for rows in bands(walls.shape):
        walls[rows] = kept[pieces.labels[rows]]
    return walls


def _near(mask: Mask, radius: int) -> Mask:
    """The pixels less than `radius` from one of the mask's."""
    near = np.empty_like(mask)
    height = max(512, 4 * radius)
    for top in range(0, len(mask), height):
        above = min(top, radius)
        distances = clearance(~mask[top - above : top + height + radius])
        near[top : top + height] = distances[above : above + height] < radius
    return near


def _without_dents(inside: Mask, outline: Mask, corridor: int) -> Mask:
    """The ball also misses the dents in a wall's outer face. Unlike a corridor, a dent is wider than it is deep."""
    regions = label(inside)
    widths = np.bincount(regions.labels[outline], minlength=regions.count + 1)[1:]
    kept = np.append(False, regions.areas > widths * max(1.5, corridor))
    for rows in bands(inside.shape):
        inside[rows] = kept[regions.labels[rows]]
    return inside


def _openings(gaps: Mask, corridor: int) -> list[CellArray]:
    cells = np.argwhere(gaps)
    if not len(cells):
        return []
    numbers = label(gaps, connectivity=8).labels[gaps]
    groups = np.split(cells[np.argsort(numbers, kind="stable")], np.cumsum(np.bincount(numbers)[1:-1]))
    # A chink, such as one between the letters of a label, is no way in.
    least = min(corridor, max(map(len, groups))) / 4
    return [group for group in groups if len(group) >= least]
