"""Writes arrays as text."""

import contextlib
import json
from collections.abc import Iterator
from typing import Any, TextIO

import numpy as np
from numpy.typing import NDArray


@contextlib.contextmanager
def text_file(file: str) -> Iterator[TextIO]:
    """A file that appears whole or not at all, with the same bytes on every system."""
    from gridwave.formats.results.replacing import replacing  # which start-up can do without

    with replacing(file) as scratch, open(scratch, "w", encoding="utf-8", newline="\n") as out:
        yield out


def save_json(file: str, parts: dict[str, Any]) -> None:
    with text_file(file) as out:
        write_json(out, parts)


def axis_names(axes: int) -> tuple[str, ...]:
    return ("layer", "row", "col")[-axes:]


def csv_text(name: object) -> str:
    """One field of a table. An apostrophe goes before text that a spreadsheet would run as a formula."""
    if not isinstance(name, str):
        return "" if name is None else str(name)
    text = "'" * name.lstrip(" ").startswith(tuple("=+-@\t\r")) + name
    return '"' + text.replace('"', '""') + '"' if any(char in text for char in ',;"\t\r\n') else text


def write_rows(file: TextIO, band: NDArray[Any], sep: str) -> None:
    """Floats are written with every digit that it takes to read them back."""
    file.writelines(sep.join(map(str, row)) + "\n" for row in band.tolist())


def write_json(file: TextIO, parts: dict[str, Any]) -> None:
    """One object. An array goes out a row at a time, with null where it is masked."""
    for index, (key, value) in enumerate(parts.items()):
        file.write(f"{', ' if index else '{'}{json.dumps(key)}: ")
        if isinstance(value, np.ndarray) and value.ndim > 1:
            file.write("[")
            file.writelines(", " * bool(at) + json.dumps(row.tolist()) for at, row in enumerate(value))
            file.write("]")
        else:
            file.write(json.dumps(value, default=_plain, allow_nan=False))
    file.write("}\n")


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return sorted(value, key=str) if isinstance(value, set | frozenset) else repr(value)
