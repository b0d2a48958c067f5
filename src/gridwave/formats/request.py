"""What a reader is asked, and what it answers when the file is more than an array of values."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from gridwave.formats.files import Source
from gridwave.grid import Grid
from gridwave.grid.conventions import PLAIN, Conventions

BESIDE_A_MAP = ("friction", "weights", "layer")  # what a second file may hold, whose band no option names


@dataclass(frozen=True)
class Request:
    source: Source
    options: Mapping[str, Any]  # those that were given, none of which is None
    holds: str = "costs"  # what its numbers are taken for, or "heights", or one of BESIDE_A_MAP
    says_volume: bool = False  # so a third axis is layers, and not bands or colours
    needs_walls: bool = True  # or else a map that doesn't say which tiles they are has none
    needs_frame: bool = True  # or else the file's own isn't used, so it may be faulty

    def get(self, name: str, default: Any = None) -> Any:
        return self.options.get(name, default)

    def has(self, *names: str) -> bool:
        """Whether any of these options was given."""
        return any(name in self.options for name in names)


@dataclass(frozen=True)
class Found:
    """A map whose format has its own rule for what a wall is. Its moves and spacing are yet to be set."""

    grid: Grid
    conventions: Conventions = PLAIN
    unknown: int = 0  # how many cells have a state that the file doesn't give
    files: tuple[str, ...] = ()  # the other files that were read
