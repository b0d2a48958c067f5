from typing import Any

import numpy as np
from numpy.typing import NDArray

def tally_rows(labels: NDArray[np.int32], top: int, bottom: int, tallies: NDArray[Any]) -> None: ...
def count_edges(labels: NDArray[np.int32], top: int, bottom: int, perimeters: NDArray[np.int64]) -> None: ...
