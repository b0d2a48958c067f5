"""A comparison as one web page that works offline. Its maps are drawn here, and its script uncovers them."""

import base64
import html
import io
import json
import re
import zlib
from importlib.resources import files
from typing import Any, BinaryIO

import numpy as np
from PIL import Image

from gridwave.errors import printable
from gridwave.render.images.comparison import Search, searches_of
from gridwave.render.model import colours
from gridwave.render.scene import Scene, number, unit_of_work

_SIZES = (600, 720), (440, 440), (320, 320)  # of a panel in pixels, usually and at most. The first that fits is taken.
_MOST_BYTES = 4_900_000


def write_page(scenes: list[Scene], file: BinaryIO) -> None:
    for size, most in _SIZES:
        searches = list(map(_data, searches_of(scenes, size, most)))
        data = json.dumps({"ramp": colours.RAMP, "searches": searches}, separators=(",", ":"))
        if len(data) <= _MOST_BYTES:
            break
    parts = {kind: (files(__package__) / f"comparison.{kind}").read_text("utf-8") for kind in ("html", "css")}
    parts["js"] = (files(__package__) / "scripts" / "comparison.js").read_text("utf-8")
    parts["title"] = html.escape(printable(scenes[0].title or "gridwave"))
    parts["data"] = data.replace("<", "\\u003c")  # so that no text can close its script element
    file.write(re.sub(r"\{\{(\w+)\}\}", lambda slot: parts[slot[1]], parts["html"]).encode())


def _data(search: Search) -> dict[str, Any]:
    path = search.path
    # Like bytes go with like, so that they compress.
    turns = search.turns.clip(0).astype("<u4").view(np.uint8).reshape(-1, 4).T.tobytes()
    return {
        "method": path.method,
        "cost": number(path.cost),
        "count": search.count,
        "unit": unit_of_work(path),
        "bare": _address(search.bare),
        "explored": _address(search.explored),
        "route": _address(_changes(search.explored, search.finished)),
        "turns": base64.b64encode(zlib.compress(turns)).decode(),
    }


def _changes(before: Image.Image, after: Image.Image) -> Image.Image:
    """A clear sheet that, laid on one picture, gives the other."""
    pixels = np.array(after.convert("RGBA"))
    pixels[(np.asarray(before) == np.asarray(after)).all(axis=2)] = 0
    return Image.fromarray(pixels)


def _address(image: Image.Image) -> str:
    file = io.BytesIO()
    image.save(file, "PNG")
    return f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
