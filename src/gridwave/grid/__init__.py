"""The map and the ways of moving on it."""

from gridwave.grid.geo.frame import Frame
from gridwave.grid.grid import Grid
from gridwave.grid.moves import Moves

__all__ = ["Frame", "Grid", "Moves"]
