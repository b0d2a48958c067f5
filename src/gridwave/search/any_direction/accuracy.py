"""How far an eikonal field may be from the true distances. docs/any-direction.md states the same."""

from gridwave.search.choosing.features import Feature
from gridwave.search.graph import SearchGraph

_ON_SQUARES, _ELSEWHERE = 0.015, 0.03
_NEAR_THE_ENDS = 0.4  # of a step, since a field errs by more than those shares near a source


def with_error(graph: SearchGraph, cost: float, step: float) -> float:
    """The most that fields may make of a route whose true cost is `cost`, and whose mean step costs `step`."""
    is_square = graph.geometry.step_kind is Feature.OCTILE_STEPS and not graph.prices
    return cost * (1 + (_ON_SQUARES if is_square else _ELSEWHERE)) + _NEAR_THE_ENDS * step
