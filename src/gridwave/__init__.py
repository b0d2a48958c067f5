"""Exact, fast search on grids: shortest paths, distance fields, regions, and searches that carry state."""

import lazy_loader

from gridwave import pickling

__version__ = "0.1.0"

# Each name in __init__.pyi is imported when first used. So a command pays only for what it needs.
__getattr__, _, _names = lazy_loader.attach_stub(__name__, __file__)
__all__ = [name for name in _names if name not in ("distributed", "reference")]  # the first needs an extra


def __dir__() -> list[str]:
    return __all__


pickling.stand_in(*pickling.GONE)
