"""What the readers of level editors' files share."""

import contextlib
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from gridwave.errors import GridwaveError, InputError, brief, printable
from gridwave.formats.files import reason

_MOST_LISTED = 40


@contextlib.contextmanager
def refusing_malformed(what: str) -> Iterator[None]:
    """Report a document whose values aren't of the kinds that its format gives them."""
    try:
        with np.errstate(over="raise", invalid="raise", divide="raise"):
            yield
    except GridwaveError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError) as error:
        raise InputError(f"This {what} has a missing or malformed value: {reason(error)}.") from None


def layer_names(layer: Any) -> list[str]:
    names = [layer] if isinstance(layer, str) else [] if layer is None else layer
    if not isinstance(names, Iterable):
        raise InputError(f"layer must be a name or a list of names; got {brief(layer)}.")
    return list(names)


def listed(names: Iterable[Any]) -> str:
    """Names for a message. They are not cut short, as the user will type one."""
    quoted = [printable(repr(name)[:200]) for name in names]
    more = f" and {len(quoted) - _MOST_LISTED:,} more" if len(quoted) > _MOST_LISTED else ""
    return ", ".join(quoted[:_MOST_LISTED]) + more or "none"
