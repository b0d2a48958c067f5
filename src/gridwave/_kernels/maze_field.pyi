from typing import final

import numpy as np
from numpy.typing import NDArray

from gridwave._kernels.kernel import Kernel

@final
class MazeField(Kernel):
    def __init__(
        self, unseen: NDArray[np.uint8], sources: NDArray[np.int64], limit: int, field: NDArray[np.int32]
    ) -> None: ...
