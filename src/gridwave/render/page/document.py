"""Joins a page's markup, style, scripts and data into one file."""

import base64
import html
import json
import re
from importlib.resources import files
from typing import Any, BinaryIO

from gridwave.errors import printable

_IMPORT = re.compile(r'^(import .* from ")\./(.+)(";)$', re.MULTILINE)


def write_document(file: BinaryIO, *, name: str, title: str, data: dict[str, Any]) -> None:
    """The page of `name`.html, `name`.css and the module `name`_page.js."""
    script = f"{name}_page.js"
    slots = {
        "title": html.escape(printable(title or "gridwave")),
        "css": _read("document.css", f"{name}.css"),
        "script": script,
        "imports": as_json({"imports": _addresses(script)}),
        # With "<" escaped, no text in the data can close its script element.
        "data": as_json(data).replace("<", "\\u003c"),
    }
    template = _read("document.html").replace("{{body}}\n", _read(f"{name}.html"))
    file.write(re.sub(r"\{\{(\w+)\}\}", lambda slot: slots[slot[1]], template).encode())


def as_json(data: dict[str, Any]) -> str:
    return json.dumps(data, separators=(",", ":"))


def script_sources() -> dict[str, str]:
    """The text of each module, by its file's name."""
    scripts = (files(__package__) / "scripts").iterdir()
    return {script.name: script.read_text("utf-8") for script in scripts if script.name.endswith(".js")}


def _addresses(script: str) -> dict[str, str]:
    """A module and all that it imports, as data URLs. Nothing is relative to one, so they import by bare names."""
    sources, wanted = script_sources(), [script]
    addresses: dict[str, str] = {}
    while wanted:
        if (name := wanted.pop()) not in addresses:
            source = _IMPORT.sub(r"\1\2\3", sources[name])
            addresses[name] = f"data:text/javascript;base64,{base64.b64encode(source.encode()).decode()}"
            wanted += [match[2] for match in _IMPORT.finditer(sources[name])]
    return addresses


def _read(*names: str) -> str:
    return "\n".join((files(__package__) / name).read_text("utf-8") for name in names)
