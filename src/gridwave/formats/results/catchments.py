"""Results by the names of their sites: catchments, their totals, and a matrix."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.formats.results import polygons
from gridwave.formats.results.targets import Target
from gridwave.formats.results.text_files import csv_text, text_file
from gridwave.grid.sites import Name
from gridwave.runtime.slices import bands
from gridwave.search.fields.result import Field


def totals_of(field: Field, weights: Any) -> list[float]:
    """The sum of `weights`, which `accumulate` has taken, over each catchment, in the order of `nearest`."""
    labels, given = field.source_labels, np.broadcast_to(weights, field.distance.shape)
    count = len(field.names or field.sources) if field.names or labels is None else int(labels.max()) + 1
    totals = np.zeros(count, np.float64 if given.dtype.kind == "f" else np.int64)
    for rows in bands(given.shape):
        reached = field.reached[rows]
        np.add.at(totals, field.nearest[rows][reached], given[rows][reached].astype(totals.dtype))
    return list(totals.tolist())


def save_catchments(target: Target, field: Field, totals: list[float] | None = None) -> None:
    def properties(label: int) -> dict[str, Any]:
        name = {"name": field.names[label]} if field.names else {}
        return name | {"nearest": label} | ({} if totals is None else {"total": totals[label]})

    polygons.save_classes(target, field.nearest, field.reached, properties)


def save_table(file: str, header: Sequence[Name], names: Sequence[Name], rows: Iterable[NDArray[Any]]) -> None:
    """A row of numbers for each name."""
    with text_file(file) as out:
        out.write(",".join(map(csv_text, header)) + "\n")
        for name, row in zip(names, rows, strict=True):
            out.write(",".join([csv_text(name), *map(str, row.tolist())]) + "\n")
