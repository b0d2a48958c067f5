"""A field in a page's data: its distances, routes and catchments."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, RangeError
from gridwave.grid.cells import cells_of
from gridwave.render.model.layers import Layers
from gridwave.render.model.marks import middle_of
from gridwave.render.page.packing import MANY_VALUES
from gridwave.runtime.slices import bands
from gridwave.search.fields.result import Field
from gridwave.search.states.predecessors import StatePredecessors

_MOST_SOURCES = 200


def add_field(layers: Layers, data: dict[str, Any], arrays: dict[str, Any]) -> None:
    field, blocks = layers.scene.field, layers.blocks
    if field is None:
        return
    if layers.scene.part == "flow":
        field.flow  # noqa: B018 - it refuses a field that runs the wrong way
    distance = layers.distance if layers.factor == 1 else layers.least_distance
    assert distance is not None
    data["hasNegatives"] = distance.dtype.kind == "f" and bool(((distance < 0) & (distance > -math.inf)).any())
    data["sources"] = blocks.of(field.sources).tolist() if len(field.sources) <= _MOST_SOURCES else []
    data["catchments"] = _catchments(layers, field)
    data["offsets"], back = ([], None) if blocks.is_reduced else _parents(field)
    arrays |= {"back": back, "nearest": layers.nearest}
    if field._labels is not None and not np.array_equal(field._labels, np.arange(len(field.sources))):
        arrays["sourceLabels"] = layers.source_labels
    sums_are_safe = not data["hasNegatives"] and (distance.dtype.kind == "f" or distance.max() < 2**31)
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


def _catchments(layers: Layers, field: Field) -> list[dict[str, Any]]:
    """Each source's number, or each label, with the block of the source nearest to its middle."""
    labels = layers.source_labels
    names = np.arange(len(field.sources)) if labels is None else labels
    if not 1 < len(names) <= _MOST_SOURCES:
        return []
    owners, catchments = names if field._labels is None else field._labels, []
    for name in names.tolist():
        pin = np.array([middle_of(field.sources[owners == name])])
        catchments.append({"name": name, "pin": layers.blocks.of(pin)[0].tolist()})
    return catchments


def _parents(field: Field) -> tuple[list[Any], NDArray[Any] | None]:
    """Some offsets, and for each cell, which of them leads to the one before it. None if no one offset does."""
    try:
        steps = field._predecessors.parent_offsets(field.distance)
        if steps is not None:
            return _coded(steps)
        if isinstance(field._predecessors, StatePredecessors):  # a cell's parent may be in another state
            field._predecessors.check_direction("step", outward=False)
        cells = cells_of(np.ones(field.distance.shape, bool))
        parents = cells.copy()
        field._predecessors.move_to_parents(field.distance, parents)
        offsets = (parents - cells).astype(np.int32)
    except (InputError, RangeError):
        return [], None
    return _coded(offsets)


def _coded(offsets: NDArray[Any]) -> tuple[list[Any], NDArray[Any]]:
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
