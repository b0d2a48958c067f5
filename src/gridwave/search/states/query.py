"""A search under rules, and what a field's kernel gives back."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple

from numpy.typing import NDArray

from gridwave.runtime.slices import Progress
from gridwave.search.choosing.features import Feature, Features
from gridwave.search.ends import Ends
from gridwave.search.fields.query import FieldQuery
from gridwave.search.graph import NO_LIMIT
from gridwave.search.states.rule_table import RuleTable
from gridwave.search.states.tree import StateTree


@dataclass(frozen=True, eq=False, repr=False)
class StateQuery:
    """From open sources. With no `goals`, a path ends wherever the rules are done."""

    rule_table: RuleTable
    sources: Ends
    _: KW_ONLY
    initial: NDArray[Any] | None = None
    indices: NDArray[Any] | None = None  # what `nearest` calls each source
    goals: Ends | None = None
    limit: float = NO_LIMIT
    toward: bool = False
    method: str = "auto"
    progress: Progress | None = None
    plain_field: Callable[[FieldQuery], NDArray[Any]] | None = None  # fills a field without rules, for A*'s bound

    @property
    def features(self) -> Features:
        graph = self.rule_table.graph
        optional = {
            Feature.INITIAL: self.initial is not None,
            Feature.TOWARD: self.toward,
            Feature.AVOID: graph.data.avoided is not None,
        }
        return graph.features.union(feature for feature, present in optional.items() if present)


class StateField(NamedTuple):
    values: NDArray[Any]
    scale: float  # from those to distances
    has_integer_costs: bool
    tree: StateTree | None  # if the kernel made one
