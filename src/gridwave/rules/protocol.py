"""What a rule is asked, and what it answers."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeAlias

from gridwave.errors import InputError
from gridwave.grid import Grid, Moves
from gridwave.grid.moves import Offset, axes_of, displacements, offsets_by_line, stagger
from gridwave.grid.nearest import HEX_SPACING
from gridwave.pickling import pickled_as


class _Watched:
    """A search may leave a move's `here` and `there` unset and put them in `_tiles`, to learn whether they are read."""

    __slots__ = ("_tiles", "_was_read")

    if not TYPE_CHECKING:  # or any name would pass for an attribute

        def __getattr__(self, name: str) -> Any:
            if name not in ("here", "there"):
                return object.__getattribute__(self, name)
            object.__setattr__(self, "_was_read", True)
            return self._tiles[name == "there"]


@pickled_as("Move")
@dataclass(frozen=True, slots=True)
class Move(_Watched):
    """One move, as a rule sees it. `here` and `there` are tiles, or None on a grid without them."""

    here: Any
    there: Any
    offset: Offset
    into_wall: bool
    _headings: Mapping[Offset, float] = field(default_factory=dict, repr=False, compare=False)

    @property
    def is_link(self) -> bool:
        """Whether this step takes a link. Its offset is then all zeros."""
        return not any(self.offset)

    def heading(self, offset: Offset | None = None) -> float:
        """The compass direction in degrees of this move, or of another offset from the same cell.

        On hexes a straight line alternates between two offsets, but keeps one heading.
        """
        if len(self.offset) == 3:
            raise InputError("A move in a volume has no compass heading. Read move.offset instead.")
        down, right = offset or self.offset
        known = self._headings.get((down, right))
        return _compass(down, right) if known is None else known


@pickled_as("Step")
class Step(NamedTuple):
    """A rule's answer: the move leads to `state`, and costs `scale` × its ordinary cost + `extra`.

    Among paths of equal cost, the least total `tiebreak` wins. A wall is entered only if some rule
    answers with `breaks_wall`.
    """

    state: Any
    scale: float = 1
    extra: float = 0
    tiebreak: float = 0
    breaks_wall: bool = False


class Rule(ABC):
    """The base of every rule. A state is any hashable value.

    Each distinct question is asked once, and the search reads the answers at compiled speed, so the
    methods must be pure.
    """

    # It reads no tile, even in `start`, so the map's needn't be numbered. This counts only for the class that says so,
    # since a subclass may read them.
    _is_blind: ClassVar[bool] = False

    @property
    def _adds_fractions(self) -> bool:
        """Whether that is known beforehand. If not, costs are integers until a step with a fraction turns up."""
        return False

    @abstractmethod
    def step(self, state: Any, move: Move) -> Step | None:
        """What a move does from this state. None forbids it."""

    def start(self, tile: Any) -> Any:
        """The state at the start, which stands on `tile`."""
        return None

    def done(self, state: Any) -> bool:
        """Whether a path may end in this state."""
        return True

    def dominates(self, a: Any, b: Any) -> bool:
        """Whether state a can do whatever b can, as cheaply. The search then drops b where a came first.

        That saves work, and never changes the cost.
        """
        return False

    def for_grid(self, grid: Grid) -> Rule:
        """The rule to use on this grid: a chance to look at the map first."""
        return self


RulesLike: TypeAlias = Rule | Iterable[Rule] | None


def any_reads_tiles(rules: Iterable[Rule]) -> bool:
    return not all(vars(type(rule)).get("_is_blind") for rule in rules)


def headings(moves: Moves, line: int) -> dict[Offset, float]:
    """The heading of each offset from an even or an odd line. A volume has no compass."""
    if axes_of(moves) == 3:
        return {}
    by_rows, by_cols = stagger(moves)
    return {
        offset: _compass(down * (HEX_SPACING if by_rows else 1), right * (HEX_SPACING if by_cols else 1))
        for offset, (down, right) in zip(offsets_by_line(moves)[line], displacements(moves, line), strict=True)
    }


def _compass(down: float, right: float) -> float:
    # Rounded, so that one direction is one number however it was reached.
    return round(math.degrees(math.atan2(right, -down)) % 360, 11)
