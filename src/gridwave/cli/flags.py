"""Spells the library's options as they are typed in a shell, for its messages."""

import contextlib
import shlex
from collections.abc import Iterator, Mapping
from functools import partial

from gridwave.errors import printable, spelling

AXES = ("layers", "rows", "cols")
SEPARATORS = {"tab": "\t", "space": " ", "none": ""}
_RENAMED = {"start": "from", "sources": "from", "goal": "to", "targets": "to"}
_WHILE_SAVING = {"crs": "out_crs", "variable": "out_variable"}


@contextlib.contextmanager
def in_messages(*, saving: bool = False) -> Iterator[None]:
    """Within this, `errors.option` gives flags."""
    token = spelling.set(partial(_as_flag, _RENAMED | _WHILE_SAVING if saving else _RENAMED))
    try:
        yield
    finally:
        spelling.reset(token)


def _as_flag(renamed: dict[str, str], name: str, value: object) -> str:
    flag = renamed.get(name, name).replace("_", "-")
    if value is ... or value is True:
        return f"--{flag}"
    if value is False:
        return "--no-inside" if name == "inside" else f"no --{flag}"
    if name == "sep":
        value = next((word for word, separator in SEPARATORS.items() if separator == value), value)
    elif name == "wrap" and isinstance(value, tuple):
        value = [axis for axis, wraps in zip(AXES[-len(value) :], value, strict=True) if wraps]
    elif name == "size" and isinstance(value, tuple):
        value = "x".join(map(str, value))
    return f"--{flag} {printable(shlex.quote(_typed(value)))}"


def _typed(value: object) -> str:
    if isinstance(value, Mapping):
        return ",".join(f"{tile}={cost}" for tile, cost in value.items())
    if not isinstance(value, list | tuple):
        return str(value)
    if all(isinstance(item, str) and len(item) == 1 for item in value):  # among characters, a comma would be a tile
        return "".join(value)
    return (";" if isinstance(value[0], list | tuple) else ",").join(map(_typed, value))
