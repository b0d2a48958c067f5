"""A property that is worked out once, with no lock."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

__all__ = ["cached_property"]

if TYPE_CHECKING:
    from functools import cached_property  # noqa: TID251
else:

    class cached_property:
        """As `functools.cached_property` from Python 3.12. Two threads that ask at once may both do the work.

        In 3.11 that holds one lock for all instances, so unrelated threads wait, and a forked child can hang.
        """

        def __init__(self, func: Callable[[Any], Any]) -> None:
            self.func, self.__doc__ = func, func.__doc__

        def __set_name__(self, owner: type, name: str) -> None:
            self.name = name

        def __get__(self, instance: Any, owner: type | None = None) -> Any:
            return self if instance is None else vars(instance).setdefault(self.name, self.func(instance))
