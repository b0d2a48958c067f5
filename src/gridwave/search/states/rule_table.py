"""Puts a search's questions to its rules, each once, and numbers the states that turn up."""

import math
import threading
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.core import Kernel
from gridwave.errors import InputError, TooLargeError, brief
from gridwave.grid.arrays import allocate, as_amount
from gridwave.grid.cache import Cached, kept
from gridwave.grid.cells import Cell
from gridwave.grid.grid import from_data
from gridwave.grid.tiles import Tiles
from gridwave.rules.protocol import Move, Rule, RulesLike, Step, headings
from gridwave.runtime import memory
from gridwave.runtime.slices import Progress, bands, run
from gridwave.search.graph import SearchGraph

MOST_STATES = 500_000
_UNASKED: Any = object()
_CODES: Cached[tuple[NDArray[Any] | None, list[Any]]] = Cached(kept)  # no edit changes a tile


class RuleTable:
    """Several rules as one. A state here is a number that stands for a tuple of the rules' own states."""

    def __init__(self, graph: SearchGraph, rules: list[Rule]) -> None:
        self.graph = graph
        grid = from_data(graph.map)
        self._rules = [rule.for_grid(grid) for rule in rules]
        if not all(isinstance(rule, Rule) for rule in self._rules):
            raise InputError("A rule's for_grid must return a rule: itself, or another.")
        self._compares = [type(rule).dominates is not Rule.dominates for rule in self._rules]
        # Until a step with a fraction turns up
        self.adds_integers = graph.has_integer_costs and not any(rule._adds_fractions for rule in self._rules)
        self.has_own_end = any(type(rule).done is not Rule.done for rule in self._rules)
        self.compares = any(self._compares)
        self._headings = [headings(graph.geometry.moves, line) for line in (0, 1)]
        self.codes, self._legend = graph.data.cache.value(_CODES, lambda: _number(graph.data.tiles))
        self._states: list[tuple[Any, ...]] = []
        self.states: list[Any] = []  # as users see those: the one rule's state, or a tuple of them
        self._numbers: dict[tuple[Any, ...], int] = {}
        self._groups: dict[tuple[Any, ...], int] = {}
        self._moves: dict[tuple[int, ...], tuple[Move, int]] = {}
        self._replies: dict[tuple[Any, ...], Any] = {}
        self._lock = threading.RLock()
        self._has_one_state = False

    @property
    def codes_in_use(self) -> list[int]:
        tiles = self.graph.data.tiles
        if tiles is not None and self.codes is tiles.values:
            return list(tiles.distinct.tolist())
        return list(range(len(self._legend)))

    def run(self, search: Kernel, progress: Progress | None) -> None:
        """Run a kernel that reads this table. If memory or states run out, say how far it got."""
        try:
            run(search, self.graph.cells, progress)
        except TooLargeError as error:
            count = f"{search.explored:,} pairs of a cell and a state, in {len(self._states):,} different states"
            raise TooLargeError(f"The search stopped after {count}. {error}") from None

    def start(self, cell: Cell) -> int:
        return self._start_on(self._legend[0 if self.codes is None else self.codes[cell]])

    def _start_on(self, tile: Any) -> int:
        with self._lock:
            states = [self._ask(index, "start", tile) for index in range(len(self._rules))]
            return self._number(tuple(map(_hashable, self._rules, states)))

    def keep_to_one_state(self) -> None:
        """For a search that runs backward, which can't know what state a traveller arrives in."""
        self._has_one_state = True
        for code in self.codes_in_use:
            self._start_on(self._legend[code])

    def traits(self, number: int) -> tuple[int, bool]:
        """The group within which a state can be dominated, or -1, and whether a path may end in it."""
        parts = self._states[number]
        with self._lock:
            # A list, since a generator would turn a rule's StopIteration into a RuntimeError.
            done = False not in [bool(self._ask(index, "done", part)) for index, part in enumerate(parts)]
            fixed = tuple(part for part, compares in zip(parts, self._compares, strict=True) if not compares)
            return self._groups.setdefault(fixed, len(self._groups)) if self.compares else -1, done

    def dominates(self, one: int, other: int) -> bool:
        pairs = enumerate(zip(self._states[one], self._states[other], strict=True))
        with self._lock:
            return False not in [bool(a == b or self._ask(index, "dominates", a, b)) for index, (a, b) in pairs]

    def answer(
        self, number: int, here: int, there: int, line: int, index: int, into_wall: int
    ) -> tuple[int, float, float, float] | None:
        """The next state, scale, extra and tiebreak of a move, or None if it is forbidden."""
        move, kind = self._moves.get((here, there, line, index, into_wall)) or self._move(
            here, there, line, index, into_wall
        )
        parts: list[Any] = []
        scale, extra, tiebreak, blocked = 1.0, 0.0, 0.0, into_wall
        with self._lock:
            for rule, state in zip(self._rules, self._states[number], strict=True):
                question = (len(parts), kind, state)
                step = self._replies.get(question, _UNASKED)
                if step is _UNASKED:
                    step = self._replies[question] = _checked(rule, rule.step(state, move))
                    self._watch_memory()
                if step is None:
                    return None
                parts.append(step.state)
                scale, extra, tiebreak = scale * step.scale, extra + step.extra, tiebreak + step.tiebreak
                blocked = blocked and not step.breaks_wall
            return None if blocked else (self._number(tuple(parts)), scale, extra, tiebreak)

    def _move(self, here: int, there: int, line: int, index: int, into_wall: int) -> tuple[Move, int]:
        """A move as the rules see it, and a number that stands for it."""
        offsets = self.graph.geometry.offsets[line]
        offset = (0,) * len(offsets[0]) if index < 0 else offsets[index]  # a link has no number
        move = Move(self._legend[here], self._legend[there], offset, bool(into_wall), self._headings[line])
        with self._lock:
            return self._moves.setdefault((here, there, line, index, into_wall), (move, len(self._moves)))

    def _ask(self, index: int, method: str, *arguments: Any) -> Any:
        question = (index, method, arguments)
        if question not in self._replies:
            self._replies[question] = getattr(self._rules[index], method)(*arguments)
            self._watch_memory()
        return self._replies[question]

    def _number(self, parts: tuple[Any, ...]) -> int:
        number = self._numbers.get(parts)
        if number is None:
            if self._has_one_state and self._states:
                raise InputError(
                    "toward=True needs rules with only one state, since a move depends on the state before it. "
                    f"These have {brief(self.states[0])} and {brief(parts[0] if len(parts) == 1 else parts)}."
                )
            if len(self._states) == MOST_STATES:
                raise TooLargeError(
                    f"A search may have {MOST_STATES:,} states at most. If a rule's never end, set max_cost."
                )
            number = self._numbers[parts] = len(self._states)
            self._states.append(parts)
            self.states.append(parts[0] if len(parts) == 1 else parts)
        return number

    def _watch_memory(self) -> None:
        if len(self._replies) % 8192 == 0:
            # The dictionaries double as they grow.
            memory.require((64 << 20) + 150 * len(self._replies), "Keeping the rules' answers")


def as_rule_list(rules: RulesLike) -> list[Rule]:
    listed = [] if rules is None else list(rules) if isinstance(rules, Iterable) else [rules]
    for rule in listed:
        if not isinstance(rule, Rule):
            hint = f" Call it: {rule.__name__}(...)." if isinstance(rule, type) else ""
            raise InputError(f"rules must be a gridwave.rules.Rule or a list of them; got {brief(rule)}.{hint}")
    return listed


def rule_table_of(graph: SearchGraph, rules: RulesLike) -> RuleTable | None:
    listed = as_rule_list(rules)
    return RuleTable(graph, listed) if listed else None


def _checked(rule: Rule, step: Step | None) -> Step | None:
    if step is None:
        return None
    if not isinstance(step, Step):
        raise InputError(f"{type(rule).__name__}.step must return a Step or None; got {brief(step)}.")
    _hashable(rule, step.state)
    if type(step.scale) is type(step.extra) is type(step.tiebreak) is int and step[1:4] == (1, 0, 0):
        return step
    for name, amount in zip(("scale", "extra", "tiebreak"), step[1:4], strict=True):
        if type(amount) not in (int, float, bool, np.bool_) or not 0 <= amount < math.inf:
            as_amount(amount, f"A cost can't be negative: the {name} from {type(rule).__name__}.step", finite=True)
    return Step(step.state, float(step.scale), float(step.extra), float(step.tiebreak), step.breaks_wall)


def _hashable(rule: Rule, state: Any) -> Any:
    try:
        hash(state)
    except TypeError:
        raise InputError(
            f"A state must be hashable, but {type(rule).__name__} gave {brief(state)}. Use a tuple or a frozenset."
        ) from None
    return state


def _number(tiles: Tiles | None) -> tuple[NDArray[Any] | None, list[Any]]:
    """A code for each cell's tile, and the tile of each code."""
    if tiles is None:
        return None, [None]
    if tiles.values.dtype == np.uint8:
        return tiles.values, [chr(code) if tiles.characters else code for code in range(256)]
    codes = allocate(tiles.shape, np.uint8 if len(tiles.distinct) <= 256 else np.uint32, "Numbering the tiles")
    for rows in bands(tiles.shape):
        codes[rows] = tiles.codes(rows)
    return codes, tiles.legend
