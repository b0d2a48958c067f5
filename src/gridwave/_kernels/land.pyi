from typing import Any

import numpy as np
from numpy.typing import NDArray

def find_root(links: NDArray[Any], at: int) -> int: ...
def add_land(
    links: NDArray[Any],
    cells: NDArray[np.int64],
    offsets: NDArray[np.int64],
    total: NDArray[np.int64],
    counts: NDArray[np.int64],
) -> None: ...
