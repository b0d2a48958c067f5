"""What the searches on one graph leave for the next. It may speed a search up, but never changes its result."""

from typing import Any


class History:
    __slots__ = ("effort", "effort_to_label", "regions", "usual_kernel")

    def __init__(self, regions: Any = None, effort_to_label: float = 0.0) -> None:
        self.effort = 0  # spent on paths so far, in cells
        self.effort_to_label = effort_to_label  # at which finding the regions pays
        self.regions = regions
        self.usual_kernel: Any = None  # for one start and one goal, by "auto"
