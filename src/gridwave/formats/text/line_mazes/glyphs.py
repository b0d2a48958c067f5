"""The characters that lines are drawn with, and the ways in which each one's arms point."""

import unicodedata
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Chars: TypeAlias = NDArray[np.uint32]  # code points

UP, DOWN, LEFT, RIGHT = 1, 2, 4, 8
VERTICAL, HORIZONTAL = UP | DOWN, LEFT | RIGHT
_WORDS = {"UP": UP, "DOWN": DOWN, "LEFT": LEFT, "RIGHT": RIGHT, "VERTICAL": VERTICAL, "HORIZONTAL": HORIZONTAL}

BOX = "".join(glyph for glyph in map(chr, range(0x2500, 0x2580)) if "DIAGONAL" not in unicodedata.name(glyph))
_ARMS = {glyph: sum(_WORDS.get(word, 0) for word in unicodedata.name(glyph).split()) for glyph in BOX}
_ARMS |= {"-": HORIZONTAL, "_": HORIZONTAL, "|": VERTICAL}

DASHES = "".join(glyph for glyph, arms in _ARMS.items() if arms == HORIZONTAL)
BARS = "".join(glyph for glyph, arms in _ARMS.items() if arms == VERTICAL)
JOINTS = "".join(glyph for glyph in BOX if glyph not in DASHES + BARS)  # corners, junctions and line ends
LINES = DASHES + BARS + JOINTS + "+"


def arms_of(chars: Chars) -> NDArray[np.uint8]:
    table = np.zeros(ord(BOX[-1]) + 2, np.uint8)
    table[list(map(ord, _ARMS))] = list(_ARMS.values())
    return table[np.minimum(chars, len(table) - 1)]


def among(chars: NDArray[Any], glyphs: str) -> NDArray[np.bool_]:
    return np.isin(chars, np.array(list(map(ord, glyphs)), np.int64), kind="table")  # a sort would load numpy.ma
