"""Puts a search's questions to its rules, each once, and numbers the states that turn up."""

import math
import threading
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import compress
from types import NoneType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.core import Kernel
from gridwave._kernels.states import Answers
from gridwave.errors import InputError, TooLargeError, brief, option
from gridwave.grid.arrays import allocate, as_amount
from gridwave.grid.cache import Cached, kept
from gridwave.grid.cells import Cell
from gridwave.grid.grid import from_data
from gridwave.grid.moves import refusal_of_any
from gridwave.grid.tiles import Tiles, name_of
from gridwave.rules.protocol import Move, Rule, RulesLike, Step, any_reads_tiles, headings
from gridwave.rules.terrain import Locks, rules_on
from gridwave.runtime import memory
from gridwave.runtime.slices import Progress, bands, run
from gridwave.search.graph import SearchGraph
from gridwave.search.states.keyring import MOST_KEYS, Keyring

MOST_STATES = 500_000
_CODES: Cached[tuple[NDArray[Any], list[Any]]] = Cached(kept)  # no edit changes a tile
_CODES_BY_NAME: Cached[dict[str, int]] = Cached(kept)


class RuleTable:
    """Several rules as one. A state here is a number that stands for a tuple of the rules' own states.

    If there is a `keyring`, its rule is not among those: the kernels keep the keys beside the number.
    """

    codes: NDArray[Any] | None  # of each cell's tile, if any rule reads tiles
    _legend: list[Any]  # the tile of each code

    def __init__(self, graph: SearchGraph, rules: list[Rule]) -> None:
        self.graph, given = graph, tuple(rules)
        grid = from_data(graph.map)
        self._all_rules = rules = rules_on(grid, rules)
        if not all(isinstance(rule, Rule) for rule in rules):
            raise InputError("A rule's for_grid must return a rule: itself, or another.")
        self.terms = replace(graph.terms, rules=given, fitted_rules=tuple(rules))
        # Until a step with a fraction turns up
        self.adds_integers = graph.has_integer_costs and not any(rule._adds_fractions for rule in rules)
        self.has_own_end = any(map(_has_own_end, rules))
        self.parts: list[tuple[Any, ...]] = []  # what each number stands for
        self.replies: dict[tuple[Any, ...], Any] = {}
        self.numbers: dict[tuple[Any, ...], int] = {}
        self._groups: dict[tuple[Any, ...], int] = {}
        self._lock = threading.RLock()
        self._has_one_state = False
        self._divide_rules(may_keep_keys=True)

    def _divide_rules(self, may_keep_keys: bool) -> None:
        """Settle which rules are asked, and which the kernels follow by themselves."""
        data, geometry = self.graph.data, self.graph.geometry
        self._rules = rules = list(self._all_rules)
        self.codes, self._legend = None, [None]
        if data.tiles and any_reads_tiles(rules):
            self.codes, self._legend = data.cache.value(_CODES, partial(_number, data.tiles))
        self.keyring: Keyring | None = None
        for place, rule in enumerate(rules):
            if may_keep_keys and type(rule) is Locks and len(rule.named_keys) <= MOST_KEYS:
                self.keyring = Keyring(rule, data.cache.value(_CODES_BY_NAME, self._name_codes), len(self._legend))
                self._place_of_keys = place
                del rules[place]
                break
        self._is_fixed = [type(rule).dominates is Rule.dominates for rule in rules]  # within a group
        self.compares = not all(self._is_fixed)
        self._with_own_done = [
            index for index, rule in enumerate(rules) if getattr(rule.done, "__func__", None) is not Rule.done
        ]
        offsets = [[*line, (0,) * len(line[0])] for line in geometry.offsets]
        by_line = [headings(geometry.moves, line) for line in (0, 1)]
        trusted = NoneType if data.body else Step  # with a body, every step is `checked`
        self.answers = Answers(rules, self._legend, offsets, by_line, self._lock, Move, trusted)

    def _name_codes(self) -> dict[str, int]:
        return {name_of(self._legend[code]): code for code in self.codes_in_use}

    def state(self, number: int, keys: int = 0) -> Any:
        """As users see it: the one rule's state, or a tuple of them."""
        parts = self.parts[number]
        if self.keyring:
            parts = (*parts[: self._place_of_keys], self.keyring.names(keys), *parts[self._place_of_keys :])
        return parts[0] if len(parts) == 1 else parts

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
            count = f"{search.explored:,} pairs of a cell and a state, in {len(self.parts):,} different states"
            raise TooLargeError(f"The search stopped after {count}. {error}") from None

    def start(self, cell: Cell) -> int:
        return self._start_on(self._legend[0 if self.codes is None else self.codes[cell]])

    def _start_on(self, tile: Any) -> int:
        with self._lock:
            states = [self._ask(index, "start", tile) for index in range(len(self._rules))]
            parts = tuple(map(_hashable, self._rules, states))
            return self.numbers[parts] if parts in self.numbers else self.add_state(parts)

    def keep_to_one_state(self) -> None:
        """For a search that runs backward, which can't know what state a traveller arrives in."""
        self._has_one_state = True
        self._divide_rules(may_keep_keys=False)
        for code in self.codes_in_use:
            self._start_on(self._legend[code])

    def traits(self, number: int) -> tuple[int, bool]:
        """The group within which a state can be dominated, or -1, and whether a path may end in it."""
        parts, group, done = self.parts[number], -1, True
        for index in self._with_own_done:
            with self._lock:
                done &= bool(self._ask(index, "done", parts[index]))
        if self.compares:
            with self._lock:
                group = self._groups.setdefault(tuple(compress(parts, self._is_fixed)), len(self._groups))
        return group, done

    def dominates(self, one: int, other: int) -> bool:
        with self._lock:
            for index, (a, b) in enumerate(zip(self.parts[one], self.parts[other], strict=True)):
                if not (a == b or self._ask(index, "dominates", a, b)):
                    return False
        return True

    def _ask(self, index: int, method: str, *arguments: Any) -> Any:
        question = (index, method, arguments)
        if question not in self.replies:
            return self.remember(question, getattr(self._rules[index], method)(*arguments))
        return self.replies[question]

    def remember(self, question: tuple[Any, ...], reply: Any) -> Any:
        self.replies[question] = reply
        if len(self.replies) % 8192 == 0:
            # The dictionaries double as they grow.
            memory.require((64 << 20) + 150 * len(self.replies), "Keeping the rules' answers")
        return reply

    def add_state(self, parts: tuple[Any, ...]) -> int:
        """Number a state that is new."""
        number = len(self.parts)
        if self._has_one_state and number:
            raise InputError(
                f"{option('toward', True)} needs rules with only one state, since a move depends on the last. "
                f"These have {brief(self.state(0))} and {brief(parts[0] if len(parts) == 1 else parts)}."
            )
        if number == MOST_STATES:
            raise TooLargeError(
                f"A search may have {MOST_STATES:,} states at most. To bound them, set {option('max_cost')}."
            )
        self.parts.append(parts)
        self.numbers[parts] = number
        return number

    def checked(self, rule: Rule, step: object) -> tuple[Any, ...]:
        """A step that isn't plainly right, as a plain tuple."""
        if not isinstance(step, Step):
            raise InputError(f"{type(rule).__name__}.step must return a Step or None; got {brief(step)}.")
        _hashable(rule, step.state)
        for name, amount in zip(("scale", "extra", "tiebreak"), step[1:4], strict=True):
            if type(amount) not in (int, float, bool, np.bool_) or not 0 <= amount < math.inf:
                cause = f"A cost can't be negative: the {name} from {type(rule).__name__}.step"
                as_amount(amount, cause, finite=True)
        if step.breaks_wall:
            self.graph.data.refuse_body(type(rule).__name__, "it breaks walls, and a body meets several at once")
        return step.state, float(step.scale), float(step.extra), float(step.tiebreak), step.breaks_wall


def as_rule_list(rules: RulesLike) -> list[Rule]:
    listed = [] if rules is None else list(rules) if isinstance(rules, Iterable) else [rules]
    for rule in listed:
        if not isinstance(rule, Rule):
            hint = f" Call it: {rule.__name__}(...)." if isinstance(rule, type) else ""
            raise InputError(f"rules must be a gridwave.rules.Rule or a list of them; got {brief(rule)}.{hint}")
    return listed


def rule_table_of(graph: SearchGraph, rules: RulesLike) -> RuleTable | None:
    listed = as_rule_list(rules)
    if listed and graph.goes_any_way:
        raise refusal_of_any("rules, which judge a route move by move")
    return RuleTable(graph, listed) if listed else None


def _has_own_end(rule: Rule) -> bool:
    return rule.wants_all if type(rule) is Locks else type(rule).done is not Rule.done


def _hashable(rule: Rule, state: Any) -> Any:
    try:
        hash(state)
    except TypeError:
        raise InputError(
            f"A state must be hashable, but {type(rule).__name__} gave {brief(state)}. Use a tuple or a frozenset."
        ) from None
    return state


def _number(tiles: Tiles) -> tuple[NDArray[Any], list[Any]]:
    """A code for each cell's tile, and the tile of each code."""
    if tiles.values.dtype == np.uint8:
        return tiles.values, [chr(code) if tiles.characters else code for code in range(256)]
    codes = allocate(tiles.shape, np.uint8 if len(tiles.distinct) <= 256 else np.uint32, "Numbering the tiles")
    for rows in bands(tiles.shape):
        codes[rows] = tiles.codes(rows)
    return codes, tiles.legend
