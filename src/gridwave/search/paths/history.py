"""What the searches on one graph leave for the next. It may speed a search up, but never changes its result."""

from typing import Any


class History:
    __slots__ = ("components", "effort", "effort_to_label", "usual_kernel")

    def __init__(self, components: Any = None, effort_to_label: float = 0.0) -> None:
        self.effort = 0  # spent on paths so far, in cells
        self.effort_to_label = effort_to_label  # at which finding the components pays
        self.components = components
        self.usual_kernel: Any = None  # for one start and one goal, by "auto"
