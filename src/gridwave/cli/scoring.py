"""What `field --bottleneck` scores, and the flags that it can't take."""

from typing import Any

from numpy.typing import NDArray

from gridwave.cli import options
from gridwave.errors import InputError
from gridwave.grid.grid import data_of
from gridwave.problem.problem import Problem


def check_flags(given: options.Options) -> None:
    if not given["bottleneck"]:
        if given["widest"]:
            raise InputError("--widest is a kind of bottleneck field. Add --bottleneck.")
        return
    for name in ("max_cost", "dtype", "layers", "center", "scheduler"):
        if given[name] is not None and given[name] is not False:
            raise InputError(f"--bottleneck can't take --{name.replace('_', '-')}, which is for distances.")
    if options.chosen_rules(given):
        raise InputError("--bottleneck can't take rules, such as --keys or --turn-cost.")


def values_of(problem: Problem) -> NDArray[Any]:
    """The map's heights, or else its costs, or else its numbers."""
    data = data_of(problem.drawn)
    if part := data.heights or data.costs:
        return part.values
    if data.tiles and not data.tiles.is_text:
        return data.tiles.values
    raise InputError("--bottleneck scores the map's values, and this map has only walls. Give it some with --costs.")
