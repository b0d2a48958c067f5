from typing import final

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.core import Graph, Kernel
from gridwave.search.ends import Ends

@final
class CornerSearch(Kernel):
    def __init__(self, graph: Graph, starts: Ends, goals: Ends, limit: float, height: float) -> None: ...
    @property
    def found(self) -> bool: ...
    def route(self, reverse: bool) -> tuple[NDArray[np.float64], NDArray[np.int64], float]: ...
