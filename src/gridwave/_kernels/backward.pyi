from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.kernel import Kernel

@final
class Backward(Kernel):
    def __init__(
        self,
        edges: NDArray[Any],
        ends: list[int],
        latest: NDArray[np.int64],
        earlier: NDArray[np.int64],
        remaining: NDArray[np.float64],
    ) -> None: ...
