"""What the page asks, checked. Each part is a number, a cell or one of a few names, so none can name a file or code."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from gridwave.errors import InputError, brief
from gridwave.grid.cells import Cell
from gridwave.rules import Conveyors, FewestTurns, Keys, Momentum, Rule, Turns, WallBreaks
from gridwave.search.choosing.methods import METHODS

KEYS = ("a", "b", "c", "d", "e", "f")
CHOICES = {
    "moves": ("4", "8", "octile", "16", "any", "knight", "hex-odd-r", "hex-even-r", "hex-odd-q", "hex-even-q"),
    "corners": ("forbid", "one", "allow"),
    "methods": ("auto", *METHODS),
    "views": ("path", "field", "catchments", "regions", "chokepoints", "view"),
    "keys": KEYS,
}
RULES = {
    "keys": ("Doors need keys", "flag"),
    "collect_all": ("Collect every key", "flag"),
    "wall_breaks": ("Walls to break", "count"),
    "turn_cost": ("Cost of a turn", "number"),
    "fewest_turns": ("Fewest turns", "flag"),
    "min_run": ("Shortest straight run", "count"),
    "max_run": ("Longest straight run", "count"),
    "conveyors": ("Arrows are conveyors", "flag"),
}
MOST_ENDS = 1000
_LARGEST = 10**9


@dataclass(frozen=True)
class Stroke:
    cells: tuple[Cell, ...]
    tile: str
    cost: float  # inf for a wall


@dataclass(frozen=True)
class Drawing:
    """All that decides which grid is searched."""

    map: str
    strokes: tuple[Stroke, ...]
    moves: str | None
    corners: str | None


@dataclass(frozen=True)
class Question:
    drawing: Drawing
    starts: tuple[Cell, ...] | None  # None for the map's own
    goals: tuple[Cell, ...] | None
    view: str
    methods: tuple[str, ...]  # two, to put them side by side
    weight: float
    rules: tuple[Rule, ...]
    radius: float | None
    trace: bool
    what: str  # to download


def read_question(body: bytes, maps: Sequence[str]) -> Question:
    try:
        asked = json.loads(body or b"{}")
    except (ValueError, RecursionError):
        raise InputError("A request must be JSON.") from None
    asked = _object(asked, "A request")
    strokes = tuple(map(_stroke, _list(asked.get("edits", []), "edits")))
    moves, corners = (_one_of(asked, name, CHOICES[name]) for name in ("moves", "corners"))
    method, versus = (_one_of(asked, name, CHOICES["methods"]) for name in ("method", "versus"))
    weight, radius = asked.get("weight"), asked.get("radius")
    return Question(
        Drawing(_one_of(asked, "map", maps) or maps[0], strokes, moves, corners),
        starts=_ends(asked, "starts"),
        goals=_ends(asked, "goals"),
        view=_one_of(asked, "view", CHOICES["views"]) or "path",
        methods=(method or "auto", *([versus] if versus else [])),
        weight=1 if weight is None else math.inf if weight in ("inf", "Infinity") else _number(weight, "The weight"),
        rules=_rules(_object(asked.get("rules") or {}, "rules")),
        radius=None if radius is None else _number(radius, "The radius"),
        trace=bool(asked.get("trace")),
        what=_one_of(asked, "what", ("map", "result")) or "map",
    )


def _stroke(given: Any) -> Stroke:
    edit = _object(given, "An edit")
    cells, paint = _cells(edit.get("cells"), "An edit's cells"), edit.get("paint")
    if paint in ("wall", "open"):
        return Stroke(cells, "#", math.inf) if paint == "wall" else Stroke(cells, ".", 1)
    if paint == "cost":
        return Stroke(cells, ".", _number(edit.get("value"), "A cost"))
    if paint in ("key", "door"):
        key = _one_of(edit, "value", KEYS) or KEYS[0]
        return Stroke(cells, key.upper() if paint == "door" else key, 1)
    raise InputError(f"An edit paints wall, open, cost, key or door; got {brief(paint)}.")


def _rules(given: dict[str, Any]) -> tuple[Rule, ...]:
    chosen = {name: value for name, value in given.items() if value}
    for name, value in chosen.items():
        if name not in RULES:
            raise InputError(f"The rules are {', '.join(RULES)}; got {brief(name)}.")
        if RULES[name][1] != "flag":
            _number(value, RULES[name][0])
    rules: list[Rule] = []
    if "wall_breaks" in chosen:
        rules.append(WallBreaks(chosen["wall_breaks"]))
    if "keys" in chosen or "collect_all" in chosen:
        rules.append(Keys(collect_all="collect_all" in chosen))
    if "turn_cost" in chosen:
        rules.append(Turns(chosen["turn_cost"]))
    if "fewest_turns" in chosen:
        rules.append(FewestTurns())
    if "min_run" in chosen or "max_run" in chosen:
        rules.append(Momentum(chosen.get("min_run", 1), chosen.get("max_run")))
    if "conveyors" in chosen:
        rules.append(Conveyors())
    return tuple(rules)


def _ends(asked: dict[str, Any], name: str) -> tuple[Cell, ...] | None:
    cells = None if asked.get(name) is None else _cells(asked[name], name)
    if cells and len(cells) > MOST_ENDS:
        raise InputError(f"There may be {MOST_ENDS:,} {name} at most; got {len(cells):,}.")
    return cells


def _cells(given: Any, name: str) -> tuple[Cell, ...]:
    for cell in _list(given, name):
        if not (type(cell) is list and len(cell) == 2 and all(type(at) is int and abs(at) < _LARGEST for at in cell)):
            raise InputError(f"A cell is a row and a column, in whole numbers; got {brief(cell)}.")
    return tuple(map(tuple, given))


def _one_of(asked: dict[str, Any], name: str, choices: Sequence[str]) -> str | None:
    value: str | None = asked.get(name)
    if value is not None and value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}; got {brief(value)}.")
    return value


def _number(value: Any, name: str) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= _LARGEST:
        raise InputError(f"{name} must be a number from 0 to {_LARGEST:,}; got {brief(value)}.")
    return value


def _list(value: Any, name: str) -> list[Any]:
    if not isinstance(value, list):
        raise InputError(f"{name} must be a list; got {brief(value)}.")
    return value


def _object(value: Any, name: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InputError(f"{name} must be an object; got {brief(value)}.")
    return value
