"""Finds the grid in a text: which lines hold it, and what separates their cells."""

import re
import textwrap

from gridwave.errors import InputError, brief, option
from gridwave.formats.text import headings
from gridwave.formats.text.headings import ATOM, NUMBER, WALL, WORD, Line, Verdict, is_drawn, is_prose
from gridwave.formats.text.tables import check_widths, split, without_margins
from gridwave.grid.tiles import DEFAULT_WALLS, MARKERS
from gridwave.runtime import memory

_SAMPLE, _SAMPLE_WIDTH = 30, 4000  # lines and characters are enough to guess from
_MOST_HEADINGS = 8
_FREELY_PADDED = 10**7  # cells
# What a row pasted from a program is assigned to. It gives no space back, or a long indent would be tried every way.
NAME = r"\s*+(?:\w++\s*+=\s*+)?"
_CELL = re.compile(rf"{ATOM.pattern}|[\w/ -]*|{WORD}[^#]*")


def find_grid(text: str, sep: str | None, skip: int | None) -> tuple[list[Line], str]:
    """The grid's lines, and what separates their cells: "" if they are packed. `skip` says where they start."""
    numbered = enumerate(text.replace("\xa0", " ").split("\n"), 1)
    given = [Line(number, line) for number, line in numbered if not line.startswith("```")]
    lines = _trimmed(given, "")
    if sep != "" and (pasted := without_code(lines)) is not lines:
        given, lines, skip = pasted, pasted, 0  # a program's rows have no heading
    if len(lines) > 1 and re.fullmatch("sep=.", lines[0].text):  # a spreadsheet's hint
        sep, lines = sep or lines[0].text[-1], lines[1:]
    lines = _without_appendix(lines)
    if sep is None:
        sep = _guess_separator([row[:_SAMPLE_WIDTH] for row in _sample(lines)])
        if not sep:
            _check_is_a_map(lines)
    if sep.strip(" "):  # even a row of empty cells has its separators
        lines = [line for line in lines if line.text.strip(" ")]
    lines = _trimmed(lines, sep)
    if skip is None:
        lines = _without_headings(lines, sep, is_first=True)
    if skip != 0:
        lines = _without_headings(lines, sep, is_first=False)
    return _with_blank_rows(given, lines, sep, skip), sep


def _without_headings(lines: list[Line], sep: str, *, is_first: bool) -> list[Line]:
    for _ in range(_MOST_HEADINGS):
        line, rest = (lines[0], lines[1:]) if is_first else (lines[-1], lines[:-1])
        if not (others := _sample(rest, sep)):
            break
        verdict = _judge(lines, others, sep, is_first=is_first)
        if not verdict.is_heading:
            break
        if verdict.fits and not _is_blank(rest[0 if is_first else -1], ""):  # a blank line parts it from the map
            raise headings.unclear(line, is_first=is_first)
        headings.warn_of(*line, "a title" if is_first else "a footer")
        lines = _trimmed(rest, sep)
    return lines


def _judge(lines: list[Line], others: list[str], sep: str, *, is_first: bool) -> Verdict:
    text = lines[0 if is_first else -1].text
    if not sep:
        return headings.among_packed(text[:_SAMPLE_WIDTH], [row[:_SAMPLE_WIDTH] for row in others])
    if is_first and headings.has_labels(without_margins([split(line.text, sep) for line in lines[:4]])):
        return Verdict(is_heading=False, fits=False)  # it goes when the labels do
    verdict = headings.in_table(split(text, sep), [split(row, sep) for row in others], sep)
    # No column is named from below.
    return verdict if is_first or re.search(WORD, text) else verdict._replace(is_heading=False)


def _without_appendix(lines: list[Line]) -> list[Line]:
    """A puzzle may go on, after its map and a blank line, with moves or numbers that are none of the map's tiles."""
    blanks = [index for index, line in enumerate(lines) if _is_blank(line, "")]
    walled = [index for index, line in enumerate(lines) if re.search(WALL, line.text)] if blanks else []
    end = next((index for index in blanks if walled and index > walled[-1]), None)
    if end is None or not is_drawn(lines[walled[-1]].text):
        return lines
    drawn, rest = ([line.text.strip() for line in part] for part in (lines[:end], lines[end:]))
    tiles, others = set("".join(drawn)), set("".join(rest)) - set(MARKERS + " ")
    if not others or others & tiles or (" " in tiles and max(map(len, rest)) <= max(map(len, drawn))):
        return lines
    headings.warn_of(*_trimmed(lines[end:], "")[0], "the start of a footer")
    return _trimmed(lines[:end], "")


def _with_blank_rows(given: list[Line], lines: list[Line], sep: str, skip: int | None) -> list[Line]:
    """Where blank is the floor, blanks of the map's full width fit as a row, and look like a margin."""
    blanks = {line.number: line for line in given if line.text and _is_blank(line, sep)}
    if sep == " " or not blanks:
        return lines
    cells = [split(row, sep) if sep else list(row) for row in _sample(lines, sep)]
    inside = without_margins(cells) if sep else textwrap.dedent("\n".join(_sample(lines))).split("\n")
    used, width = {cell.strip() for row in inside for cell in row}, max(map(len, cells))
    if "" not in used or "." in used or any(map(NUMBER.fullmatch, used)):
        return lines
    rows = {at: line for at, line in blanks.items() if len(split(line.text, sep) if sep else line.text) == width}
    above: list[Line] = []
    below: list[Line] = []
    while line := rows.get(lines[0].number - len(above) - 1):
        above.append(line)
    while line := rows.get(lines[-1].number + len(below) + 1):
        below.append(line)
    if above and skip is None:
        raise headings.unclear(above[-1], is_first=True)
    if below and skip != 0:
        raise headings.unclear(below[0], is_first=False)
    return above[::-1] + lines + below


def _check_is_a_map(lines: list[Line]) -> None:
    rows = _sample(lines)
    prose = [row for row in rows if is_prose(row[:_SAMPLE_WIDTH])]
    is_even = len(rows) > 1 and len(set(map(len, rows))) == 1
    if 2 * len(prose) > len(rows) and not is_even and not any(map(is_drawn, rows)):
        raise InputError(
            f"This is no map: most of its lines are words, such as {brief(prose[0])}. "
            f"If each character is a cell, pass {option('sep', '')}."
        )


def packed_rows(lines: list[Line]) -> list[str]:
    rows = textwrap.dedent("\n".join(line.text.rstrip() for line in lines)).split("\n")
    for line, row in zip(lines, rows, strict=True):
        if "\t" in row:
            advice = option("sep", "\t")
            raise InputError(f"line {line.number} has a tab among packed cells. If tabs separate them, pass {advice}.")
    # An editor may have trimmed a floor of spaces. Where the floor is dots, a short row is a slip.
    spaces, dots = sum(row.strip().count(" ") for row in rows), sum(row.count(".") for row in rows)
    is_untrimmed = len({len(line.text) for line in lines}) == 1
    width = max(map(len, rows))
    short = [row for row in rows if len(row) < width]
    # A map that isn't a rectangle has blanks beside its corners, or beyond its outer wall.
    is_shaped = any(" " in row for row in rows) and all(re.search(rf"^ |^{WALL}.*{WALL}$", row) for row in short)
    is_strict = spaces < dots if dots else not is_untrimmed and not any(" " in row or not row for row in rows)
    has_words = not is_untrimmed and any(map(is_prose, short))
    if has_words or (is_strict and not is_shaped and not (is_untrimmed and all(short))):
        check_widths(lines, list(map(len, rows)))
        return rows
    check_padding(rows)
    memory.require(8 * width * len(rows), "A map with lines this long")
    rows = [row.ljust(width) for row in rows]
    # "# # #" over "#   #" is a maze of spaces whose cells are spaced out too.
    if width > 4 and len(rows) > 2 and not any(row[1::2].strip() for row in rows):
        return [row[::2] for row in rows]
    return rows


def check_padding(rows: list[str]) -> None:
    """Short rows are filled out with floor, so one stray long line could make a huge map of a small file."""
    width, drawn = max(map(len, rows)), sum(map(len, rows))
    if width * len(rows) > max(_FREELY_PADDED, 100 * drawn):
        raise InputError(
            f"One line is {width:,} characters long, and nearly all of the {len(rows):,} lines are far shorter. "
            "Remove it, or draw every row in full."
        )


def _is_blank(line: Line, sep: str) -> bool:
    return not line.text.strip(" \t\f\v" + (sep + '"' if sep.strip() else ""))


def _trimmed(lines: list[Line], sep: str) -> list[Line]:
    used = [index for index, line in enumerate(lines) if not _is_blank(line, sep)]
    if not used:
        raise InputError("The map is empty: it has no cells.")
    return lines[used[0] : used[-1] + 1]


def _sample(lines: list[Line], sep: str = "") -> list[str]:
    return [line.text for line in lines[-_SAMPLE:] if not _is_blank(line, sep)]


def without_code(lines: list[Line]) -> list[Line]:
    """Rows pasted from a program, as strings or as lists, without their brackets and quotes."""
    rows = [line for line in lines if not re.fullmatch(rf"{NAME}[\[\]{{}}(),;\s]*+", line.text)]
    opening, closing = NAME + r"[\[{(\s]*+", r"[\]}),;\s]*"
    strings = [re.fullmatch(rf"""{opening}(["'])([^"']*)\1{closing}""", line.text) for line in rows]
    if rows and all(strings):
        return [Line(line.number, found[2]) for line, found in zip(rows, strings, strict=True) if found]
    a_list = NAME + r"([\[{(][^, ]*+[, ].*[\]})]|'[^,]*+,.*')[,;\s]*+"
    if rows and all(re.fullmatch(a_list, line.text) for line in rows):
        inside = (re.sub(rf"^{opening}", "", text).rstrip("]}),; \t") for _, text in rows)
        return [Line(line.number, text.replace("'", '"')) for line, text in zip(rows, inside, strict=True)]
    return lines


def _guess_separator(rows: list[str]) -> str:
    for sep in "\t;,":
        tables = [split(row, sep) for row in rows if sep in row]
        plain = sum(all(map(_CELL.fullmatch, cells)) for cells in tables)
        others = sum(sep not in row and not is_prose(row) for row in rows)
        # Tabs that only indent or trail a drawing separate nothing.
        is_used = any(sep in row.strip("\t ") for row in rows) or all(ATOM.fullmatch(row.strip()) for row in rows)
        is_table = len(tables) >= max(others, 1) and (len(tables) > 1 or len(rows) < 3) and is_used
        if is_table and (2 * plain > len(tables) or sep == "\t" or _are_mostly_words(tables)):
            return sep
    rows = [row for row in rows if not is_prose(row) or is_drawn(row)] or rows
    tables = [row.split() for row in rows]
    spaced = [cells for cells in tables if len(cells) > 1 and all(map(ATOM.fullmatch, cells))]
    if 2 * len(spaced) < len(rows) + (len(rows) > 2) or any(re.search(WALL * 2, row) for row in rows):
        is_column = all(len(cells) == 1 and NUMBER.fullmatch(cells[0]) for cells in tables)
        return " " if is_column and any(re.search(r"\d\.\d", row) for row in rows) else ""
    # Lone characters between spaces are separate cells only if something else can be the floor.
    floors = {cell for cells in spaced for cell in cells} - set(DEFAULT_WALLS + MARKERS + "*+-|")
    is_regular = len({len(gap) for row in rows for gap in re.findall(" +", row.strip())}) == 1
    has_floor = any(cell == "." or NUMBER.fullmatch(cell) for cell in floors)
    return " " if has_floor or (floors and is_regular and len(spaced) == len(rows)) else ""


def _are_mostly_words(tables: list[list[str]]) -> bool:
    """A symbol or an accent in a few of its cells doesn't make a table a drawing."""
    cells = [cell for row in tables for cell in row]
    is_rectangular = len(tables) > 1 and len(set(map(len, tables))) == 1
    return is_rectangular and 2 * sum(len(cell) > 2 and cell.isalpha() for cell in cells) > len(cells)
