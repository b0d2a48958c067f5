"""What the readers of level editors' files share."""

import contextlib
import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from gridwave.errors import InputError, brief
from gridwave.formats.files import refusing_damage
from gridwave.grid.tiles import as_number


@contextlib.contextmanager
def refusing_malformed(what: str) -> Iterator[None]:
    """Report a document whose values aren't of the kinds that its format gives them."""
    with (
        refusing_damage(f"This {what} has a missing or malformed value"),
        np.errstate(over="raise", invalid="raise", divide="raise"),
    ):
        yield


def layer_names(layer: Any) -> list[str]:
    names = [layer] if isinstance(layer, str) else [] if layer is None else layer
    if not isinstance(names, Iterable):
        raise InputError(f"layer must be a name or a list of names; got {brief(layer)}.")
    return list(names)


def is_name(value: Any) -> bool:
    """Whether this, in `walls` or `costs`, is a word, and neither a number nor a range of them."""
    return isinstance(value, str) and as_number(value) is None and not re.fullmatch(r"[-\d\s]*", value)
