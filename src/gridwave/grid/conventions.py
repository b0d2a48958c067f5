"""What a map's file says of it, beyond its cells."""

from dataclasses import dataclass

from gridwave.grid.cells import CellArray
from gridwave.grid.planes import Plane
from gridwave.pickling import Pickled

UNKNOWN, FREE, OCCUPIED = -1, 0, 100  # the occupancies of ROS's OccupancyGrid


@dataclass(frozen=True, eq=False, repr=False)
class Conventions(Pickled, pickled_as="Conventions"):
    """How to find a map's ends and how to draw it. The defaults are those of a grid that came from no file."""

    letters_mark_ends: bool = True  # S, @, G and E, which in a Moving AI map are terrain
    openings: tuple[CellArray, ...] | None = None  # the gaps in a maze's outer wall, in row order, if they are known
    is_picture: bool = False  # whose ends are gaps in its border or its outer wall
    is_occupancy: bool = False  # its tiles run from FREE to OCCUPIED, or are UNKNOWN
    outside: Plane | None = None  # the floor round a pictured maze, which was made wall


PLAIN = Conventions()
