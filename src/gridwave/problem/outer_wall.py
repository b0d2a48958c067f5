"""A pictured maze's outer wall: what lies outside it, and its openings.

The outside is all that a ball sweeps as it rolls round the maze. The ball is several corridors wide, so it
follows a wall of any shape, and rolls over an opening without falling in.
"""

from dataclasses import dataclass

import numpy as np

from gridwave.geometry.clearance import clearance
from gridwave.grid import Grid, planes
from gridwave.grid.cells import CellArray
from gridwave.grid.grid import data_of
from gridwave.grid.planes import Mask
from gridwave.regions.flooding import flood
from gridwave.regions.labelling import label
from gridwave.runtime import memory

_BALL_RADIUS = 4  # in corridors
_SAMPLED_LINES = 256
_MANY = 12  # squares of corridor, in the smallest maze
_FEW_BENDS = 9  # such as an opening and a caption make
_QUICKLY_SEARCHED = 250_000  # pixels


@dataclass(frozen=True)
class OuterWall:
    outside: Mask  # the open pixels beyond it
    openings: list[CellArray]  # the pixels across each gap, in row order
    is_solid: bool  # it is mostly wall, unlike the outline of scattered obstacles
    is_maze: bool  # it has two openings, round many corridors that are about as narrow as those

    def outside_plane(self) -> planes.Plane:
        return planes.pack(self.outside.shape, self.outside.__getitem__)


def find_outer_wall(grid: Grid) -> OuterWall | None:
    """None if the walls enclose nothing."""
    return _outer_wall(_open_pixels(grid))


def find_maze_wall(grid: Grid) -> OuterWall | None:
    """The outer wall, if the picture is a maze. Rolling the ball is slow, so a large picture is glanced at first."""
    is_open = _open_pixels(grid)
    if is_open.size > _QUICKLY_SEARCHED and not _may_be_maze(is_open):
        return None
    wall = _outer_wall(is_open)
    return wall if wall and wall.is_maze else None


def _open_pixels(grid: Grid) -> Mask:
    memory.require(grid.shape[0] * grid.shape[1], "Finding the outer wall")
    return planes.unpack(data_of(grid).plane, grid.shape)


def _may_be_maze(is_open: Mask) -> bool:
    corridor = usual_run(is_open)
    if not corridor or is_open.size < (2 * corridor) ** 2:
        return False
    step = max(corridor, max(is_open.shape) // _SAMPLED_LINES)
    sides = (lines[:, ::way] for lines in (is_open[::step], is_open[:, ::step].T) for way in (1, -1))
    if not any(_is_smooth(lines, corridor) for lines in sides):
        return False
    if (factor := corridor // 10) < 2:
        return True
    for _ in range(2):  # a smaller copy, which keeps every wall
        whole = len(is_open) // factor * factor
        is_open = np.transpose(is_open[:whole].reshape(-1, factor, is_open.shape[1]).all(axis=1))
        if not is_open.size:
            return True
    wall = _outer_wall(np.ascontiguousarray(is_open))
    return bool(wall and wall.is_solid and 2 <= len(wall.openings) <= 4)


def _is_smooth(lines: Mask, corridor: int) -> bool:
    """Whether the walls that these lines first meet make an even face, as scattered obstacles don't."""
    depths, passes = lines.argmin(axis=1), lines.all(axis=1)
    if not depths.any():
        return False
    first, last = np.flatnonzero(depths)[[0, -1]]
    depths = np.where(passes, lines.shape[1], depths)[first : last + 1]
    bends = np.abs(np.diff(depths[depths > 0], 2)) > corridor
    return bool(np.count_nonzero(bends) <= max(_FEW_BENDS, len(bends) / 5))


def _outer_wall(is_open: Mask) -> OuterWall | None:
    corridor, (rows, cols) = usual_run(is_open), is_open.shape
    if not corridor:
        return None
    radius = min(_BALL_RADIUS * corridor, max(rows, cols))
    margin = radius + 1
    memory.require(10 * (rows + 2 * margin) * (cols + 2 * margin), "Finding the outer wall")
    centres = flood(_near(np.pad(_maze_walls(~is_open, corridor), margin), radius), (0, 0))
    # One pixel is kept all round, since a maze with no margin opens on what lies past the picture.
    swept = _near(centres, radius)[radius:-radius, radius:-radius]
    outline = (swept[:-2, 1:-1] | swept[2:, 1:-1] | swept[1:-1, :-2] | swept[1:-1, 2:]) & ~swept[1:-1, 1:-1]
    inside = _without_dents(is_open & ~swept[1:-1, 1:-1], outline, corridor)
    if not inside.any():
        return None
    gaps = outline & inside
    is_solid, openings = bool(3 * np.count_nonzero(gaps) < np.count_nonzero(outline)), _openings(gaps, corridor)
    is_maze = is_solid and len(openings) == 2 and _has_corridors(inside, openings)
    return OuterWall(is_open & ~inside, openings, is_solid, is_maze)


def _has_corridors(inside: Mask, openings: list[CellArray]) -> bool:
    """A house has few rooms, or rooms that are wider than its doors. A maze may have one hall."""
    area = np.count_nonzero(inside)
    perimeter = np.count_nonzero(inside[1:] != inside[:-1]) + np.count_nonzero(inside[:, 1:] != inside[:, :-1])
    width = 2 * area / max(int(perimeter), 1)
    door = max(float(np.linalg.norm(np.ptp(cells, axis=0))) + 1 for cells in openings)
    if area < _MANY * width**2 or door < 0.7 * width:
        return False
    middles = label(inside & ~_near(~inside, int(0.75 * max(door, width)) + 2)).areas  # of the rooms
    hall = middles.max(initial=0)
    return bool(hall < 0.2 * area and middles.sum() - hall < 0.03 * area)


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
    return pieces.mask(is_among.all(axis=1))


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
    return regions.mask(regions.areas > widths * max(1.5, corridor))


def _openings(gaps: Mask, corridor: int) -> list[CellArray]:
    cells = np.argwhere(gaps)
    if not len(cells):
        return []
    numbers = label(gaps, connectivity=8).labels[gaps]
    groups = np.split(cells[np.argsort(numbers, kind="stable")], np.cumsum(np.bincount(numbers)[1:-1]))
    # A chink, such as one between the letters of a label, is no way in.
    least = min(corridor, max(map(len, groups))) / 4
    return [group for group in groups if len(group) >= least]
