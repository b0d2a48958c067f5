"""The replies to the page's calls. The page sends its whole drawing each time, so the server keeps only caches."""

import base64
import math
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, counted, printable
from gridwave.formats.results.saving import save
from gridwave.grid import Grid
from gridwave.grid.cells import as_cells
from gridwave.grid.grid import data_of
from gridwave.grid.moves import goes_any_way, stagger
from gridwave.playground.calls import Call, arguments, calls_for
from gridwave.playground.map_files import MapFile, moves_options
from gridwave.playground.maps import STARTERS, Map
from gridwave.playground.painting import locks_of, painted
from gridwave.playground.question import CHOICES, RULES, Drawing, Question
from gridwave.playground.replay import replay
from gridwave.problem.no_path import why_no_path
from gridwave.render.model.blocks import Blocks
from gridwave.render.model.overview import Overview
from gridwave.render.page.map_data import PALETTE, contents_of
from gridwave.render.scene import Scene, number
from gridwave.search.graph import graph_of
from gridwave.search.paths.failure import Failure, traced_search

MOST_TRACED = 1_000_000
Reply = dict[str, Any]


class Answers:
    """For one thread at a time."""

    def __init__(self, own: Map | None) -> None:
        self._maps = {"own": own} if own else {}
        self.titles = {name: printable(each.title) for name, each in self._maps.items()}
        self.titles |= {name: title for name, (title, _) in STARTERS.items()}
        self._last: tuple[Drawing, Grid, MapFile] | None = None

    def setup(self, _: Question) -> Reply:
        return {
            "maps": [{"id": name, "title": title} for name, title in self.titles.items()],
            "rules": [{"name": name, "label": label, "kind": kind} for name, (label, kind) in RULES.items()],
            "palette": PALETTE,
            **CHOICES,
        }

    def map(self, question: Question) -> Reply:
        opened, grid, _ = self._open(question.drawing)
        data, moves = data_of(grid), grid.moves
        heights = data.heights.values if data.heights else None
        locks = [
            {"cell": cell, "key": letter.lower(), "isDoor": letter.isupper()}
            for letter in locks_of(grid)
            for cell in grid.find_all(letter).tolist()
        ]
        return {
            "title": printable(opened.title),
            "shape": grid.shape,
            "moves": moves.kind and str(moves.kind),
            "corners": moves.corners,
            "hex": moves.kind if any(stagger(moves)) else None,
            "wrap": moves.wrap,
            "ground": contents_of(Overview(Scene(grid), Blocks(grid.shape)), math.inf),
            "starts": opened.ends[0].tolist(),
            "goals": opened.ends[1].tolist(),
            "rules": {"keys": True} if any(lock["isDoor"] for lock in locks) and _has_key(locks) else {},
            "unit": graph_of(grid, None).space.cost_unit,
            "open": _array(grid.passable, np.uint8),
            "cost": _array(grid.cost, np.float32),
            "costSpan": _span(grid.cost),
            "heights": _array(heights, np.float32),
            "heightSpan": _span(heights),
            "locks": locks,
            "transform": grid.frame.transform if grid.frame else None,
        }

    def solve(self, question: Question) -> Reply:
        opened, grid, file = self._open(question.drawing)
        calls, began = calls_for(question, opened, grid), time.perf_counter()
        if question.view == "path":
            searches, lines = zip(*(_search(grid, call, question.trace) for call in calls), strict=True)
            reply: Reply = {"searches": searches, "summary": _summary(searches[0], grid)}
        else:
            reply = _cells_reply(question.view, _run(grid, calls[0]))
            lines = (str(calls[0]) + "\ncatchments = field.nearest" * (question.view == "catchments"),)
        loading = file.loading
        if opened.origin and not question.drawing.strokes:
            path, options = opened.origin
            if question.drawing.moves or question.drawing.corners:
                options = options | moves_options(grid.moves) | {"corners": grid.moves.corners}
            loading = f"\ngrid = gw.load({path!r}{arguments(**options)})"
        python = "\n".join(["import gridwave as gw", loading, *lines])
        return reply | {"view": question.view, "python": python, "ms": 1000 * (time.perf_counter() - began)}

    def download(self, question: Question) -> tuple[str, bytes]:
        """A file's name and its contents."""
        opened, grid, file = self._open(question.drawing)
        if question.what == "map":
            ends = zip((question.starts, question.goals), opened.ends, strict=True)
            return file.name, file.contents(
                *(as_cells(list(given), grid.shape) if given else own for given, own in ends)
            )
        call = calls_for(question, opened, grid)[0]
        is_traced = question.view == "path" and question.trace and not goes_any_way(grid.moves)
        result = call.run(grid, trace=True) if is_traced else _run(grid, call)
        if result is None:
            raise InputError(f"There is no path to download. {why_no_path(grid, *call.ends, **call.options)}")
        name = question.view + (".json" if question.view == "path" else ".csv")
        with tempfile.TemporaryDirectory() as folder:
            part = "nearest" if question.view == "catchments" else None
            save(Path(folder, name), result, part=part, like=grid if call.name == "mask" else None)
            return name, Path(folder, name).read_bytes()

    def _open(self, drawing: Drawing) -> tuple[Map, Grid, MapFile]:
        if drawing.map not in self._maps:
            title, make = STARTERS[drawing.map]
            self._maps[drawing.map] = Map(title, make())
        opened = self._maps[drawing.map]
        if self._last is None or self._last[0] != drawing:
            grid = painted(opened.grid, drawing)
            self._last = drawing, grid, MapFile(grid)
        return opened, *self._last[1:]


def _run(grid: Grid, call: Call) -> Any:
    """On this thread alone, which is the one that is told when to stop."""
    return call.run(grid, workers=1) if call.name in ("field", "regions") else call.run(grid)


def _search(grid: Grid, call: Call, wants_trace: bool) -> tuple[Reply, str]:
    """A search, and its lines of Python."""
    trace, no_trace, method, explored = None, None, call.options.get("method", "auto"), 0
    if wants_trace and not goes_any_way(grid.moves):
        search = traced_search(grid, *call.ends, **call.options)
        path, method, explored = None if isinstance(search, Failure) else search, search.method, search.explored
        assert search.trace is not None
        if len(search.trace) <= MOST_TRACED:
            starts, goals = (as_cells(cells, grid.shape) for cells in call.ends)
            parts = replay(grid, search.trace, method, starts, goals, has_rules="rules" in call.options)
            trace = {name: _array(part) for name, part in parts.items()}
        else:
            no_trace = f"This search is too long to play: it expands more than {MOST_TRACED:,} cells."
        lines = str(Call(call.name, call.function, call.ends, call.options | {"trace": True}))
    else:
        path, lines = call.run(grid), str(call)
        no_trace = "A route in any direction isn't found cell by cell, so it can't be played." if wants_trace else None
    reply: Reply = {"found": path is not None, "trace": trace, "noTrace": no_trace, "why": None, "points": None}
    if path is None:
        asking = Call("why", "why_no_path", call.ends, call.options)
        reply |= {"method": method, "explored": explored, "cost": None, "steps": None, "cells": []}
        return reply | {"why": asking.run(grid)}, f"{lines}\n{asking}"
    reply |= {name: getattr(path, name) for name in ("method", "explored", "cost", "steps")}
    return reply | {"cells": path.cells.tolist(), "points": None if path.line is None else path.line.tolist()}, lines


def _summary(search: Reply, grid: Grid) -> str:
    if not search["found"]:
        return f"No path. {search['why']}"
    cost = f"{number(search['cost'])} {graph_of(grid, None).space.cost_unit}".strip()
    return f"The path costs {cost}" + ("." if search["points"] else f", in {counted(search['steps'], 'step')}.")


def _cells_reply(view: str, result: Any) -> Reply:
    if view == "regions":
        summary = f"The map has {counted(result.count, 'region')}."
        return {"labels": _array(result.labels, np.int32), "count": result.count, "summary": summary}
    if view in ("chokepoints", "view"):
        count = int(result.sum())
        verb = "The start sees" if view == "view" else "Every route from the start to the goal passes"
        summary = f"{verb} {counted(count, 'cell' if view == 'view' else 'chokepoint')}."
        if view == "chokepoints" and not count:
            summary = "No one cell would cut the start off from the goal."
        return {"mask": _array(result, np.uint8), "count": count, "summary": summary}
    reached, distance = result.reached, result.distance
    farthest = float(distance[reached].max(initial=0))
    cells = counted(int(reached.sum()), "cell")
    return {
        "distance": _array(np.where(reached, distance, math.inf), np.float32),
        "farthest": farthest,
        "labels": _array(result.nearest, np.int32) if view == "catchments" else None,
        "summary": f"The field reaches {cells}, and the farthest is at {number(farthest)}.",
    }


def _has_key(locks: list[Reply]) -> bool:
    """Capitals with no key at all are more likely terrain, as in a Moving AI map."""
    return not all(lock["isDoor"] for lock in locks)


def _span(values: NDArray[Any] | None) -> list[float] | None:
    if values is None or not len(finite := values[np.isfinite(values)]):
        return None
    return [float(finite.min()), float(finite.max())]


def _array(values: NDArray[Any] | None, dtype: Any = None) -> dict[str, str] | None:
    """It isn't compressed, which would take longer than sending it to the same machine."""
    if values is None:
        return None
    stored = np.ascontiguousarray(values, np.dtype(dtype or values.dtype).newbyteorder("<"))
    return {"type": stored.dtype.name.capitalize(), "data": base64.b64encode(stored.tobytes()).decode()}
