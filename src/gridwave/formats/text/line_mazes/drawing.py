"""Finds the lines of a text that draw a maze, from its top wall to its bottom wall."""

import re
from dataclasses import dataclass

import numpy as np

from gridwave.errors import InputError, brief
from gridwave.formats.text.headings import Line
from gridwave.formats.text.line_mazes.glyphs import BARS, DASHES, JOINTS, LINES, Chars
from gridwave.formats.text.rows import check_padding, without_code
from gridwave.runtime import memory

_DASH, _BAR = (f"[{re.escape(glyphs)}]" for glyphs in (DASHES, BARS))
_END = f"[{re.escape(LINES)}o]"
_HAS_POST = re.compile(rf"[{JOINTS}]|[+o]{_DASH}|{_DASH}[+o]|^([+o])( +\S)? +\1$|^(?=.*[═━]).*[║┃]")
_WORD = re.compile(r"[^\W_]{2}")
_ROOF = re.compile(r"(?=.*_)[ .,_]*+([^|#█][ .,_]*)?")


@dataclass
class Drawing:
    rows: list[str]
    first_line: int
    headings: list[Line]  # the text around it
    is_underscored: bool  # the |_| style, in which a row of text is a row of cells with their floors
    is_compact: bool = False  # whether some walls have no row or column of their own

    @property
    def post(self) -> str:
        return "o" if "o" in self.rows[0] and "+" not in self.rows[0] else "+"

    @property
    def is_in_a_map(self) -> bool:
        """Whether the text around it seems to be the rows of some other map."""
        return any(re.search(r"[#█]|\.\.", text) and not re.search(r"[^\W\d_]{2}", text) for _, text in self.headings)

    def check_outline(self) -> None:
        for number, text in self.headings:
            if re.match(rf"\s*{_BAR}", text) and not re.search(r"[^\W\d_]{3}", text):
                raise broken(number, f"{brief(text.strip())} lies outside the top and bottom walls")
        if len(self.rows) < 2:
            raise broken(self.first_line, "this wall has no other to face it")
        for number, row in enumerate(self.rows, self.first_line):
            if "\t" in row:
                raise broken(number, "a tab stands where spaces should")

    def chars(self) -> Chars:
        check_padding(self.rows)
        width = max(map(len, self.rows))
        memory.require(60 * width * len(self.rows), "Reading this maze")
        text = "".join(row.ljust(width) for row in self.rows)
        return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32).reshape(-1, width)


def broken(number: int, cause: str) -> InputError:
    return InputError(f"line {number}: this is a maze drawn with lines, but {cause}. Mend the drawing there.")


def find_drawing(text: str) -> Drawing | None:
    lines = [line.rstrip() for line in text.replace("\xa0", " ").split("\n")]
    if '"' in text or "'" in text:
        pasted = dict(without_code([Line(index, line) for index, line in enumerate(lines)]))
        lines = [pasted.get(index, "").rstrip() for index in range(len(lines))]
    walls = [index for index, line in enumerate(lines) if _is_wall(line.strip())]
    span = (walls[0], walls[-1]) if walls else _underscored_span(lines)
    if span is None:
        return None
    top, bottom = span
    around = [
        Line(index + 1, line)
        for index, line in enumerate(lines)
        if not top <= index <= bottom and line and not line.startswith("```")
    ]
    if top == bottom and not any(re.match(rf"\s*{_BAR}", line) for _, line in around):
        return None
    rows = lines[top : bottom + 1]
    indent = re.match(r"\s*\t|", rows[0])
    rows = [row.removeprefix(indent[0] if indent else "") for row in rows]
    rows = [_without_labels(row, number, rows, around) for number, row in enumerate(rows, top + 1)]
    return Drawing(rows, top + 1, sorted(around), is_underscored=not walls, is_compact=not walls)


def _is_wall(text: str) -> bool:
    """Whether a line is posts and the walls between them."""
    is_closed = re.match(_END, text) and re.match(_END, text[-1])
    return bool(is_closed and _HAS_POST.search(text) and not _WORD.search(text.replace("o", "+")))


def _underscored_span(lines: list[str]) -> tuple[int, int] | None:
    def is_row(line: str) -> bool:
        return bool(re.search("[|_]", line)) and not re.search(r"[^\W\d_]{3}", line)

    barred = [index for index, line in enumerate(lines) if "|" in line and is_row(line)]
    roofs = {index for index in range(barred[0] if barred else 0) if _ROOF.fullmatch(lines[index].lstrip())}
    if not roofs:
        return None
    top, bottom = max(roofs), barred[-1]
    while top - 1 in roofs:
        top -= 1
    while bottom + 1 < len(lines) and is_row(lines[bottom + 1]):
        bottom += 1
    return (top, bottom) if any("_" in line for line in lines[top + 1 : bottom + 1]) else None


def _without_labels(row: str, number: int, rows: list[str], headings: list[Line]) -> str:
    """Words and arrows beside the maze, which point at its openings, move to `headings`."""
    left = max(0, min(len(edge) - len(edge.lstrip()) for edge in (rows[0], rows[-1])))
    right = max(len(rows[0]), len(rows[-1]))
    before, inside, after = row[:left], row[left:right], row[right:]
    if re.fullmatch(r"\s*+([^\W_]+:?\s*+)?(-*>|→)?\s*", before) and before.strip():
        headings.append(Line(number, before.strip()))
        before = " " * left
    if re.fullmatch(r"\s*+(<-*|-*>|[→←])?\s*+[^\W_]*", after) and after.strip() not in ("", "o"):
        headings.append(Line(number, after.strip()))
        after = ""
    return (before + inside + after).rstrip()
