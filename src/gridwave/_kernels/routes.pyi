from typing import final

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.core import Graph, Kernel

def plant(
    graph: Graph, roots: NDArray[np.int64], marks: NDArray[np.uint8], nearest: NDArray[np.int32] | None
) -> None: ...

@final
class Forest(Kernel):
    def __init__(
        self, graph: Graph, field: NDArray[np.float64], marks: NDArray[np.uint8], nearest: NDArray[np.int32] | None
    ) -> None: ...

@final
class Descent(Kernel):
    def __init__(
        self, graph: Graph, field: NDArray[np.float64], marks: NDArray[np.uint8], cell: tuple[int, ...]
    ) -> None: ...
    def points(self) -> NDArray[np.float64]: ...
    def cells(self) -> NDArray[np.int64]: ...
