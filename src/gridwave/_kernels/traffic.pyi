from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.core import Graph, Kernel, LinkTrail

@final
class Accumulation(Kernel):
    def __init__(
        self,
        graph: Graph,
        marks: NDArray[np.uint8],
        links: LinkTrail | None,
        waiting: NDArray[np.uint8 | np.uint32],
        totals: NDArray[Any],
        are_ones: bool,
    ) -> None: ...
