"""A comparison as one web page that works offline. Its maps are drawn here, and its script uncovers them."""

import base64
import io
from typing import Any, BinaryIO

import numpy as np
from PIL import Image

from gridwave.render.images.comparison import Search, badge_note, searches_of
from gridwave.render.model import colours
from gridwave.render.page.document import as_json, write_document
from gridwave.render.page.packing import packed
from gridwave.render.scene import Scene, unit_of_work

_SIZES = (600, 720), (440, 440), (320, 320)  # of a panel in pixels, usually and at most. The first that fits is taken.
_MOST_BYTES = 4_900_000


def write_page(scenes: list[Scene], file: BinaryIO) -> None:
    for size, most in _SIZES:
        searches = searches_of(scenes, size, most)
        data = {"ramp": colours.RAMP, "searches": list(map(_data, searches)), "note": badge_note(searches)}
        if len(as_json(data)) <= _MOST_BYTES:
            break
    write_document(file, name="comparison", title=scenes[0].title, data=data | {"notes": scenes[0].notes})


def _data(search: Search) -> dict[str, Any]:
    path = search.path
    return {
        "method": path.method,
        "outcome": search.outcome,
        "count": search.count,
        "unit": unit_of_work(path),
        "bare": _address(search.bare),
        "explored": _address(search.explored),
        "route": _address(_changes(search.explored, search.finished)),
        "turns": packed(search.turns.clip(0)),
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
