"""A map's links, marks and fences in text. Only a map that has some loads this."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.grid import Grid
from gridwave.grid.cells import CellArray, cells_of, listed
from gridwave.render.model.blocks import is_projected
from gridwave.render.model.fences import BOTH, LEAVING, each_fence_once
from gridwave.render.model.links import Arcs, arcs_of
from gridwave.render.model.marks import marks_of
from gridwave.render.scene import Scene
from gridwave.render.text.notes import MOST_LISTED, first_few, pair_notes
from gridwave.render.text.routes import EXPANDED


def mark_features(scene: Scene, cells: NDArray[Any]) -> None:
    if arcs := arcs_of(scene.grid):
        _mark_links(scene, cells, arcs)
    for mark in marks_of(scene.grid):
        if cells[mark.pin] in (".", " ", EXPANDED) or (cells[mark.pin] == ":" and is_projected(scene.grid.shape)):
            cells[mark.pin] = "&"


def _mark_links(scene: Scene, cells: NDArray[Any], arcs: Arcs) -> None:
    """An end is =, before its number if it has one. A tile such as a staircase stays, and so does a passing route."""
    hopped = {cell for step in scene.path.link_steps for cell in scene.path[step : step + 2]} if scene.path else set()
    has_numbers = bool(scene.field or scene.regions)
    for cell in {*listed(arcs.tails), *listed(arcs.heads)}:
        text = cells[cell]
        if (
            text in (".", " ", "%", EXPANDED)
            or (text in ("*", "+", "<", ">") and cell in hopped)
            or (scene.shows_heights and text.isdigit())
        ):
            cells[cell] = "="
        elif has_numbers and text[-1].isdigit():
            cells[cell] = "=" + text


def link_notes(grid: Grid) -> list[str]:
    if not (arcs := arcs_of(grid)):
        return []
    forms = ("{} -> {}" if is_one_way else "{} <-> {}" for is_one_way in arcs.is_one_way)
    return pair_notes("Link", arcs.tails, arcs.heads, forms)


def fence_notes(grid: Grid) -> list[str]:
    """For hexes, whose sides have no place in text."""
    tails, heads, kinds = [], [], []
    for side, stops in each_fence_once(grid, seams_twice=False):
        cells, kind = cells_of(stops > 0), stops[stops > 0]
        beside: CellArray = (cells + side) % grid.shape
        tails.append(np.where(kind[:, None] == LEAVING, beside, cells))
        heads.append(np.where(kind[:, None] == LEAVING, cells, beside))
        kinds.append(kind)
    forms = ("{} | {}" if kind == BOTH else "{} > {}, open that way only" for kind in np.concatenate(kinds))
    return pair_notes("Fence", np.concatenate(tails), np.concatenate(heads), forms)


def mark_notes(grid: Grid) -> list[str]:
    lines, marks = [], marks_of(grid)
    for mark in marks[:MOST_LISTED]:
        extent = f", among its {len(mark.cells):,} cells" * (len(mark.cells) > 1)
        lines.append(f"Mark {mark.label} at {mark.pin}{extent}")
    return first_few(lines, len(marks))
