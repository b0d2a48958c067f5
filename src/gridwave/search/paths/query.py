"""A path to be found."""

from gridwave.runtime.slices import Progress
from gridwave.search.ends import Ends
from gridwave.search.features import Feature, Features
from gridwave.search.graph import NO_LIMIT, SearchGraph


class PathQuery:
    """From the cheapest of some open starts to the cheapest of some open goals."""

    __slots__ = ("goals", "graph", "limit", "progress", "starts")

    def __init__(
        self,
        graph: SearchGraph,
        starts: Ends,
        goals: Ends,
        limit: float = NO_LIMIT,
        progress: Progress | None = None,
    ) -> None:
        self.graph = graph
        self.starts = starts
        self.goals = goals
        self.limit = limit
        self.progress = progress

    @property
    def features(self) -> Features:
        features = self.graph.features
        if len(self.starts) > 1:
            features |= {Feature.MANY_STARTS}
        if len(self.goals) > 1:
            features |= {Feature.MANY_GOALS}
        return features
