"""A path to be found."""

from dataclasses import dataclass

from gridwave.runtime.slices import Progress
from gridwave.search.choosing.features import Feature, Features
from gridwave.search.ends import Ends
from gridwave.search.graph import NO_LIMIT, SearchGraph


@dataclass(slots=True, eq=False, repr=False)
class PathQuery:
    """From the cheapest of some open starts to the cheapest of some open goals."""

    graph: SearchGraph
    starts: Ends
    goals: Ends
    limit: float = NO_LIMIT
    progress: Progress | None = None

    @property
    def features(self) -> Features:
        features = self.graph.features
        if len(self.starts) > 1:
            features |= {Feature.MANY_STARTS}
        if len(self.goals) > 1:
            features |= {Feature.MANY_GOALS}
        return features
