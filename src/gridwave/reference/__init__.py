"""The searches in plain Python: short enough to learn from, and the oracle for the compiled ones.

Each takes a `Grid`. `neighbours` says where a move leads and what it costs; the rest are the algorithms.

>>> from gridwave import Grid, reference
>>> reference.bfs_path(Grid.from_tiles(["S#G", "..."]), (0, 0), (0, 2))
[(0, 0), (1, 0), (1, 1), (1, 2), (0, 2)]
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
