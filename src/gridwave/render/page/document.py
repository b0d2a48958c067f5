"""Joins a page's markup, style, scripts and data into one file."""

import html
import json
import re
from importlib.resources import files
from typing import Any, BinaryIO

from gridwave.errors import printable


def write_document(file: BinaryIO, *, name: str, scripts: tuple[str, ...], title: str, data: dict[str, Any]) -> None:
    """The page of `name`.html and `name`.css. Its scripts are joined into one, in order, after document.js."""
    slots = {
        "title": html.escape(printable(title or "gridwave")),
        "css": _read("document.css", f"{name}.css"),
        "js": _read(*(f"scripts/{script}.js" for script in ("document", *scripts))),
        # With "<" escaped, no text in the data can close its script element.
        "data": as_json(data).replace("<", "\\u003c"),
    }
    template = _read("document.html").replace("{{body}}\n", _read(f"{name}.html"))
    file.write(re.sub(r"\{\{(\w+)\}\}", lambda slot: slots[slot[1]], template).encode())


def as_json(data: dict[str, Any]) -> str:
    return json.dumps(data, separators=(",", ":"))


def _read(*names: str) -> str:
    return "\n".join((files(__package__) / name).read_text("utf-8") for name in names)
