"""Works out where a drawing's posts lie, and gives every wall a row or a column of its own."""

import re
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, brief
from gridwave.formats.text.line_mazes import glyphs
from gridwave.formats.text.line_mazes.drawing import Drawing, broken
from gridwave.formats.text.line_mazes.glyphs import BARS, BOX, DASHES, JOINTS, LINES, Chars, among, arms_of
from gridwave.grid.planes import Mask

_SPACE = ord(" ")
_BY_NUMBER = "Draw the maze without it, and give that cell by its row and column."
_WIDEST_GUESS = 12  # of the spacings tried for a broken maze


class Lattice(NamedTuple):
    """A drawing with a post in each corner, and others every `height` rows and `width` columns."""

    chars: Chars
    height: int
    width: int
    line_numbers: NDArray[np.intp]
    post: str

    def broken(self, wrong: Mask, cause: str) -> InputError:
        """The error for the first character that is `wrong`."""
        row, col = np.unravel_index(wrong.argmax(), wrong.shape)
        return broken(int(self.line_numbers[row]), f"{brief(chr(self.chars[row, col]))} {cause}")


def find_lattice(drawing: Drawing) -> Lattice:
    chars = drawing.chars()
    numbers = np.arange(len(chars)) + drawing.first_line
    if drawing.is_underscored:
        return _of_underscores(chars, numbers)
    used = np.flatnonzero((chars != _SPACE).any(axis=0))
    chars = chars[:, used[0] : used[-1] + 1]
    drawn = Lattice(chars, 0, 0, numbers, drawing.post)
    if chars.shape[1] < 2:
        raise broken(drawing.first_line, "it has no width")
    is_line = among(chars, LINES)
    if is_line[:, -1].sum() == 1 and is_line[:, -2].sum() > 2:
        is_line[:, :-1] = False
        raise drawn.broken(is_line, "sticks out past the right wall")
    posts = _posts(chars, drawing.post)
    dashes, bars = among(chars, DASHES), among(chars, BARS)
    is_boxed = not among(chars[[0, -1]], drawing.post).any()
    # An arrow or a letter in a wall doesn't end it.
    blank = chars == _SPACE
    last_dashes, first_dashes = _ends(dashes, blank)
    last_bars, first_bars = _ends(bars.T, blank.T)
    on_rows = (posts | dashes).T
    if is_boxed and not (~blank & (arms_of(chars) == 0))[1:-1, 1:-1].any():
        # Double lines have no half glyphs, so a bar that stops short of a wall marks a post. Beside letters, it is
        # a wall drawn without its junction.
        on_rows |= np.logical_or(*_ends(bars.T, dashes.T))
    width, height = (0, 0) if is_boxed else (_even_posts(posts[[0, -1]]), _even_posts(posts.T[[0, -1]]))
    width = width or _spacing(posts | bars, last_dashes, first_dashes, ends_on_posts=True)
    height = height or _spacing(on_rows, last_bars, first_bars, ends_on_posts=True)
    may_touch = is_boxed and height == 1 and _is_dense(posts | bars)
    if (strays := _strays(posts | bars, width, may_touch=may_touch)) is not None:
        raise drawn.broken(strays, "is out of line with the posts above and below it")
    if (strays := _strays(on_rows, height, may_touch=is_boxed)) is not None:
        raise drawn.broken(strays.T, "is on a row where the even spacing of the posts has no wall")
    lattice = drawn._replace(height=height, width=width)
    drawing.is_compact = height == 1
    if height == 1:
        lattice = _with_cell_rows(lattice)
    return _with_cell_columns(lattice) if width == 1 else lattice


def _posts(chars: Chars, post: str) -> Mask:
    """Corners, junctions and line ends. Between two rows of posts, a + or an o is a tile."""
    posts = among(chars, post)
    has_posts = posts[:, 0] | posts[:, -1]
    is_between = has_posts[:-2] & has_posts[2:] & ~has_posts[1:-1]
    posts[1:-1][is_between] = False
    return posts | among(chars, JOINTS)


def _ends(line: Mask, beyond: Mask) -> tuple[Mask, Mask]:
    """The last and first characters of each run along a row, where what lies next to them is `beyond`."""
    last, first = np.zeros_like(line), np.zeros_like(line)
    last[:, :-1], first[:, 1:] = line[:, :-1] & beyond[:, 1:], line[:, 1:] & beyond[:, :-1]
    return last, first


def _even_posts(edges: Mask) -> int:
    """The spacing of the posts, if two opposite walls show every one of them; or else 0."""
    gaps = np.diff(np.flatnonzero(edges[0]))
    is_even = len(gaps) > 1 and (edges[0] == edges[1]).all() and edges[0, 0] and edges[0, -1] and np.ptp(gaps) == 0
    return int(gaps[0]) if is_even else 0


def _spacing(anchors: Mask, last: Mask, first: Mask, *, ends_on_posts: bool) -> int:
    """The widest spacing of columns that hits every anchor and line end.

    A line may also stop just short of a blank post. `ends_on_posts` says that the other reading is the likelier.
    """
    on_post, last_at, first_at = (np.flatnonzero(mask.any(axis=0)) for mask in (anchors, last, first))
    widest = int(np.gcd.reduce(on_post, initial=anchors.shape[1] - 1))
    spacings = [spacing for spacing in range(widest, 1, -1) if widest % spacing == 0]
    for step in () if ends_on_posts else spacings:
        # Among many cells, stray ends in just one row are a slip, which the reading of the walls will name.
        places = np.arange(anchors.shape[1]) % step
        slips = last[:, (places > 0) & (places < step - 1)].any(axis=1) | first[:, places > 1].any(axis=1)
        if slips.sum() == 1 and anchors.shape[1] > 3 * step and anchors.sum() >= 20:
            return step
    ends, just_past = np.concatenate([last_at, first_at]), np.concatenate([last_at + 1, first_at - 1])
    exact = (step for step in spacings if ends_on_posts and not (ends % step).any())
    uniform = (step for step in spacings if not (ends % step).any() or not (just_past % step).any())
    mixed = (step for step in spacings if not np.minimum(ends % step, just_past % step).any())
    return next(exact, 0) or next(uniform, 0) or next(mixed, 1)


def _strays(anchors: Mask, spacing: int, *, may_touch: bool) -> Mask | None:
    """The anchors, if any, that spoil an even spacing. One slip mustn't turn a maze into another of smaller cells."""
    counts, span = anchors.sum(axis=0), anchors.shape[1] - 1
    columns = np.arange(span + 1)
    if spacing == 1 and not may_touch:
        strays = anchors & (columns % _likeliest_spacing(counts) > 0)
        return strays if strays.any() else anchors | (columns == span)
    # A long wall is one piece of evidence, and a narrow maze has too few to tell a slip from a wall.
    counts = (anchors & ~np.pad(anchors, ((1, 0), (0, 0)))[:-1]).sum(axis=0)
    total = counts.sum()
    for wider in range(2 * spacing, min(span // 3, _WIDEST_GUESS) + 1, spacing):
        if span % wider == 0 and 0 < total - counts[::wider].sum() <= total / 20:
            return anchors & (columns % wider > 0)
    strays = anchors & (columns % spacing > 0)
    return strays if strays.any() else None


def _likeliest_spacing(counts: NDArray[np.intp]) -> int:
    """The spacing that most outdoes chance, given how many anchors each column has."""
    return max(range(2, _WIDEST_GUESS), key=lambda step: counts[::step].sum() / max(counts.sum(), 1) - 1 / step)


def _is_dense(anchors: Mask) -> bool:
    """Whether every column is really one of posts, or a few anchors have only slipped from a wider spacing."""
    counts = anchors.sum(axis=0)
    spacing = _likeliest_spacing(counts)
    return bool(len(counts) <= 3 * spacing or counts[::spacing].sum() / counts.sum() < 0.25 + 1 / spacing)


def _joined(lattice: Lattice, arms: NDArray[np.uint8], onward: int, back: int, turn: Any) -> Mask:
    """Where a glyph and the one in the next row of `arms` reach for each other. No inner joint may reach in vain."""
    reaches, is_met = arms[:-1] & onward > 0, arms[1:] & back > 0
    loose = np.zeros(arms.shape, bool)
    loose[:-1] |= reaches & ~is_met
    loose[1:] |= is_met & ~reaches
    loose[:, [0, -1]] = False
    if (wrong := turn(loose) & among(lattice.chars, JOINTS)).any():
        raise lattice.broken(wrong, "has an arm that meets no other")
    return reaches & is_met


def _with_cell_rows(lattice: Lattice) -> Lattice:
    """Box characters with no blank rows: a wall runs between two glyphs whose arms meet."""
    chars, arms = lattice.chars, arms_of(lattice.chars)
    spread = np.full((2 * len(chars) - 1, chars.shape[1]), _SPACE, np.uint32)
    spread[::2] = chars
    spread[1::2][_joined(lattice, arms, glyphs.DOWN, glyphs.UP, np.asarray)] = ord("|")
    letters = (arms == 0) & ~among(chars, " .*·")
    letters[[0, -1]] = letters[:, [0, -1]] = False
    if letters.any():
        row, col = np.argwhere(letters)[0]
        letter = brief(chr(chars[row, col]))
        raise InputError(f"line {lattice.line_numbers[row]}: {letter} lies between two rows of cells. {_BY_NUMBER}")
    return lattice._replace(chars=spread, height=2, line_numbers=lattice.line_numbers.repeat(2)[1:])


def _with_cell_columns(lattice: Lattice) -> Lattice:
    chars = lattice.chars
    spread = np.full((len(chars), 2 * chars.shape[1] - 1), _SPACE, np.uint32)
    spread[:, ::2] = chars
    spread[:, 1::2][_joined(lattice, arms_of(chars).T, glyphs.RIGHT, glyphs.LEFT, np.transpose).T] = ord("-")
    return lattice._replace(chars=spread, width=2)


def _of_underscores(chars: Chars, numbers: NDArray[np.intp]) -> Lattice:
    """The |_| style: each row of underscores is moved to a row of its own, under the cells whose floor it is."""
    chars = np.pad(chars, ((0, 0), (1, 1)), constant_values=_SPACE)
    sides, floors = np.flatnonzero(among(chars, "|").any(axis=0)), np.flatnonzero(among(chars, "_").any(axis=0))
    left = sides[0] if sides[0] <= floors[0] else floors[0] - 1
    right = sides[-1] if sides[-1] >= floors[-1] else floors[-1] + 1
    if right - left < 2:
        raise broken(int(numbers[0]), "it has no width")
    chars = chars[:, left : right + 1]
    drawn = Lattice(chars, 0, 0, numbers, "+")
    if (foreign := among(chars, BOX + "-+")).any():
        raise drawn.broken(foreign, "belongs to another style than |_|")
    floor, bars, blank = among(chars, "_"), among(chars, "|"), among(chars, " .,")
    width = _spacing(bars, *_ends(floor, blank), ends_on_posts=False)
    if (strays := _strays(bars, width, may_touch=False)) is not None:
        raise drawn.broken(strays, "is out of line with the walls above and below it")
    if (row := _slipped_row(chars, sides[-1] - left, width)) is not None:
        raise broken(int(numbers[row]), "this row has a character too many or too few")
    last_bars, first_bars = _ends(bars.T, ~bars.T)
    ends = np.flatnonzero(floor.any(axis=1) | last_bars.any(axis=0) | np.roll(first_bars.any(axis=0), -1))
    height = int(np.gcd.reduce(ends, initial=len(chars) - 1))

    letters = ~(floor | bars | blank)
    under = np.where(floor, ord("-"), _SPACE).astype(np.uint32)
    # A letter hides the floor beneath it, but the rest of a wide cell shows whether there is one.
    has_floor = floor[:, 1:].reshape(len(chars), -1, width)[:, :, :-1].any(axis=2).repeat(width, axis=1)
    under[:, 1:][letters[:, 1:] & has_floor] = ord("-")
    under[0, letters[0]] = chars[0, letters[0]]
    if width == 2 and (hiding := letters[1:-1, 1:-1] & (floor[1:-1, :-2] | floor[1:-1, 2:])).any():
        number = numbers[1 + hiding.any(axis=1).argmax()]
        raise InputError(f"line {number}: a letter may hide an underscore, which is a wall. {_BY_NUMBER}")
    inside = np.where(floor | blank, _SPACE, chars).astype(np.uint32)
    places = np.arange(0, len(chars), height)
    spread = np.insert(inside[1:], places, under[places], axis=0)
    return Lattice(spread, height + 1, width, np.insert(numbers[1:], places, numbers[places]), "+")


def _slipped_row(chars: Chars, span: int, width: int) -> int | None:
    """The one row, if any, that would fit a maze of wider cells with the rest, but for one character."""
    rows = np.ascontiguousarray(chars).view(f"U{chars.shape[1]}")[:, 0].tolist()
    for step in (step for step in range(width + 1, _WIDEST_GUESS + 1) if span % step == 0):
        sound = re.compile(rf"(?:.(?:[^| ]{{{step - 1}}}|[^|_]{{{step - 1}}})){{,{span // step}}}+")
        ends = [found.end() for row in rows if (found := sound.match(row.ljust(span)))]
        wrong = [index for index, end in enumerate(ends) if end < span or rows[index][span + 1 :].strip()]
        if len(wrong) == 1:
            row, end = rows[wrong[0]], ends[wrong[0]]
            for at in range(max(end - step, 0), end + step):
                for mended in (row[:at] + row[at + 1 :], *(row[:at] + lost + row[at:] for lost in "_ |")):
                    if len(mended.rstrip()) <= span + 1 and sound.fullmatch(mended.ljust(span)[:span]):
                        return wrong[0]
    return None
