"""Fills a field, and delivers it in the type asked for, or says that it won't fit."""

from typing import Any

from numpy.typing import NDArray

from gridwave.grid import planes
from gridwave.runtime.slices import bands
from gridwave.search.choosing.choice import general, solve
from gridwave.search.choosing.features import Feature
from gridwave.search.choosing.kernel_table import Job
from gridwave.search.fields.dtypes import converted, count_reached, greatest_in, too_narrow
from gridwave.search.fields.query import FieldQuery
from gridwave.search.fields.solvers import reached_plane
from gridwave.search.graph import NO_LIMIT


def fill(query: FieldQuery) -> NDArray[Any]:
    field = solve(Job.FIELD, query)
    if _may_be_cut_off(query, field):
        if Feature.PRICED_LINKS in query.features and query.counts_steps:
            return converted(general(Job.FIELD).solve(query), query.dtype, query.scale)
        if not query.counts_steps and query.limit != NO_LIMIT:
            return converted(solve(Job.FIELD, query.exactly()), query.dtype, 1)
        if count_reached(field) < planes.count(reached_plane(query)):
            raise too_narrow(query.dtype if query.dtype.itemsize < field.itemsize else field.dtype)
    return converted(field, query.dtype, query.scale)


def _may_be_cut_off(query: FieldQuery, field: NDArray[Any]) -> bool:
    """Whether the kernel may have stopped at the top of its type, before it came to the limit."""
    top, graph = greatest_in(field.dtype), query.graph
    farthest = query.highest_start + graph.greatest_step / query.scale * graph.cells
    if farthest <= top or (query.limit != NO_LIMIT and query.kernel_limit <= top):
        return False
    if field.dtype.kind == "f" or query.highest_start > top:
        return count_reached(field) < graph.data.open_count
    return any(int(field[rows].max()) + graph.greatest_step / query.scale > top for rows in bands(field.shape))
