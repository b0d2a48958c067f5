"""A field in a page's data: its distances, routes and catchments."""

import math
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, RangeError
from gridwave.grid.cells import cells_of
from gridwave.grid.grid import from_data
from gridwave.render.model.colours import traffic_shares
from gridwave.render.model.marks import middle_of
from gridwave.render.model.overview import Overview
from gridwave.render.page.packing import MANY_VALUES
from gridwave.runtime.slices import bands
from gridwave.search.fields.distance import distance_field
from gridwave.search.fields.dtypes import reached_in
from gridwave.search.fields.result import Field, query_of

_MOST_SOURCES = 200


def add_field(overview: Overview, data: dict[str, Any], arrays: dict[str, Any]) -> None:
    field, blocks = overview.scene.field, overview.blocks
    if field is None:
        return
    if overview.scene.part == "flow":
        field.flow  # noqa: B018 - it refuses a field that runs the wrong way
    distance = overview.distance if overview.factor == 1 else overview.least_distance
    assert distance is not None
    data["hasNegatives"] = distance.dtype.kind == "f" and bool(((distance < 0) & (distance > -math.inf)).any())
    data["sources"] = blocks.of(field.sources).tolist() if len(field.sources) <= _MOST_SOURCES else []
    data["catchments"] = _catchments(overview, field)
    data["offsets"], back = ([], None) if blocks.is_reduced or field.measure == "excess" else _parents(field)
    arrays |= {"back": back, "nearest": overview.nearest}
    if overview.traffic is not None:
        data["trafficSpan"] = overview.traffic_span
        arrays["traffic"] = overview.traffic.astype(np.float64)
        arrays["trafficLevels"] = np.rint(255 * traffic_shares(overview)).astype(np.uint8)
    if field.names:
        data["siteNames"] = list(overview.scene.site_names.values())
    if field.source_labels is not None and not np.array_equal(field.source_labels, np.arange(len(field.sources))):
        arrays["sourceLabels"] = overview.source_labels
    sums_are_safe = not data["hasNegatives"] and (distance.dtype.kind == "f" or distance.max() < 2**31)
    sums_are_safe &= field.measure == "distance"  # a sum would round a score
    if back is None or blocks.has_panels or distance.size <= MANY_VALUES or not sums_are_safe:
        arrays["distance"] = distance.astype(np.int32) if distance.itemsize == 1 else distance
    else:
        arrays["rises"] = _rises(distance, np.array(data["offsets"]), back.reshape(distance.shape))


def _rises(distance: NDArray[Any], offsets: NDArray[Any], back: NDArray[Any]) -> NDArray[Any]:
    """Each distance less that of the cell before, if there is one. These take few values, and so compress well."""
    rises, (height, width) = np.empty_like(distance), distance.shape
    for rows in bands(distance.shape):
        down, right = offsets[:, 0][back[rows]], offsets[:, 1][back[rows]]
        parents = (np.arange(height)[rows, None] + down) % height, (np.arange(width) + right) % width
        rises[rows] = distance[rows] - np.where((down != 0) | (right != 0), distance[parents], 0)
    return rises.astype(np.int8) if rises.dtype.kind == "i" and np.abs(rises).max() < 128 else rises


def _catchments(overview: Overview, field: Field) -> list[dict[str, Any]]:
    """Each source's number, or each label, with the block of the source nearest to its middle."""
    labels = overview.source_labels
    names = np.arange(len(field.sources)) if labels is None else labels
    if not 1 < len(names) <= _MOST_SOURCES:
        return []
    owners, catchments = names if field.source_labels is None else field.source_labels, []
    for name in names.tolist():
        pin = np.array([middle_of(field.sources[owners == name])])
        catchments.append({"name": name, "pin": overview.blocks.of(pin)[0].tolist()})
    return catchments


def _parents(field: Field) -> tuple[list[Any], NDArray[Any] | None]:
    """The distinct offsets to a parent, and each cell's index among them. None if that depends on a rule's state."""
    try:
        offsets = field.predecessors.parent_offsets(field.distance)
        if offsets is None:
            cells = cells_of(np.ones(field.distance.shape, bool))
            parents = cells.copy()
            field.predecessors.move_to_parents(field.distance, parents)
            offsets = (parents - cells).astype(np.int32)
    except (InputError, RangeError):
        return [], None
    offsets = offsets.reshape(-1, offsets.shape[-1])
    least = offsets.min(axis=0).astype(np.int64)
    box = tuple(offsets.max(axis=0) - least + 1)
    keys = np.concatenate(
        [np.ravel_multi_index(tuple((offsets[part] - least).T), box) for part in bands(offsets.shape)]
    )
    numbers = np.unique(keys)
    codes = numbers.searchsorted(keys)
    distinct = np.column_stack(np.unravel_index(numbers, box)) + least
    return distinct.tolist(), codes.astype(np.uint8 if len(distinct) <= 256 else np.int32)


def limit_of(overview: Overview) -> tuple[float | None, NDArray[np.uint8] | None]:
    """A field's greatest cost, and the blocks that it would reach without one, where that can be told."""
    field = overview.scene.field
    query = query_of(field) if field else None
    if query is None:
        return overview.scene.max_cost, None
    if query.limit >= sys.float_info.max:
        return None, None
    if overview.blocks.is_reduced or not len(query.sources):  # a limit may be all that made so large a map quick
        return float(query.limit), None
    moves = query.graph.geometry.moves
    whole = distance_field(from_data(query.graph.data), query.sources, moves=moves, toward=query.toward).distance
    return float(query.limit), overview.blocks.reduce(lambda rows: reached_in(whole[rows]).astype(np.uint8))
