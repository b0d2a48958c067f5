"""One `Islands`, used by several threads at once."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

import gridwave as gw


def test_threads_may_add_the_same_land_while_others_ask():
    cells = np.argwhere(np.ones((400, 400)))
    with ThreadPoolExecutor(4) as threads:
        for _ in range(10):
            islands = gw.Islands((400, 400))
            adding = [threads.submit(islands.add_many, cells) for _ in range(4)]
            assert all(0 <= islands.size((0, 0)) <= len(cells) for _ in range(100))
            assert all((counts.result() == 1).all() for counts in adding)
            assert (islands.count, islands.size((0, 0))) == (1, len(cells))
