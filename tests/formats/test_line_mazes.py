import ast
import math
import pickle
import random
import re

import numpy as np
import pytest
from samples_text import BOXES, Maze

import gridwave as gw
from gridwave.grid.grid import data_of

MOUSE = "o---o---o/| S | G |/o   o   o/|       |/o---o---o"
BOXED = "┌───┬───┐/│S  │  G│/├─╴ ╵ ╶─┤/│       │/└───────┘"
DOUBLE = "╔═══╦═══╗/║ S ║ G ║/║   ║   ║/║       ║/╚═══════╝"


def parse(rows, **options):
    return gw.parse(rows.replace("/", "\n"), **options)


def load(tmp_path, content, name="maze.txt", **options):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return gw.load(tmp_path / name, **options)


def moves(grid, start=None, goal=None):
    return gw.distance_field(grid, start or grid.find("S")).distance[goal or grid.find("G")]


def distances(grid, start):
    field = gw.distance_field(grid, start)
    return {(row, col): field.distance[row, col] for row, col in np.argwhere(field.reached).tolist()}


@pytest.mark.parametrize(
    ("rows", "shape", "answer"),
    [
        (MOUSE, (2, 2), 3),
        (BOXED, (2, 4), 5),
        (DOUBLE, (2, 2), 3),
        ("maze = [/" + "".join(f'    "{row}",/' for row in MOUSE.split("/")) + "]", (2, 2), 3),
        ("+S-+--+/|  |  |/+  +  +/|     G/+--+--+", (2, 2), 2),
        ("+---+---+/|S  |  G|/+-- | --+/|       |/+-------+", (2, 4), 5),
        (" ________/|S_   |G |/|________|", (2, 3), 4),
        ("+---+---+/| S | G |/+ * + * +/| * * * |/+---+---+", (2, 2), 3),
        ("+----+----+/| S  | G  |/+    +    +/| 11   12 |/+----+----+", (2, 2), 3),
    ],
)
def test_a_move_is_one_cell_however_wide_it_is_drawn(rows, shape, answer):
    grid = parse(rows)
    assert (grid.shape, moves(grid)) == (shape, answer)


@pytest.mark.parametrize("rows", ["┌─┬─┐/│ ╵ │/└───┘", "╔═╦═╗/║ ║ ║/╚═══╝", "┌┬┐/│╵│/└─┘", "._._./| | |/|_._|"])
def test_walls_with_no_rows_of_their_own(rows):
    grid = parse(rows)
    assert (grid.shape, moves(grid, (0, 0), (0, 1))) == ((2, 2), 3)


def styles():
    for width in (1, 2, 3, 5):
        for post in "+o":
            yield f"{post}-{width}", lambda maze, p=post, w=width: maze.with_posts(p * 16, "-", "|", w, 1 + w // 5)
        for name, box in BOXES.items():
            for height in (1,) if name == "double" else (0, 1):
                yield (
                    f"{name}-{width}-{height}",
                    lambda maze, b=box, w=width, h=height: maze.with_posts(b, b[12], b[3], w, h),
                )
        for joint in " _":
            yield f"floors{joint}{width}", lambda maze, w=width, j=joint: maze.with_underscores(w, j)
    yield "dense", lambda maze: maze.with_posts(BOXES["light"], "─", "│", 0, 0)


def shows_its_size(maze):
    """Without posts, only corners, junctions and line ends tell how many cells there are."""
    posts = [(row, col) for row in range(maze.rows + 1) for col in range(maze.cols + 1)]
    shown = [post for post in posts if maze.arms(*post) not in (0, 3, 12)]
    return all(math.gcd(*places) == 1 for places in zip(*shown, strict=True))


@pytest.mark.parametrize(("style", "draw"), list(styles()), ids=lambda value: value if isinstance(value, str) else "")
def test_a_random_maze_gives_its_own_answers(tmp_path, style, draw):
    rng, tried = random.Random(style), 0
    for rows, cols in [(1, 2), (1, 5), (4, 1), *((rng.randint(2, 7), rng.randint(2, 7)) for _ in range(14))]:
        maze, gaps = Maze(rng, rows, cols, loops=rng.choice([0, 0.3])), []
        if rng.random() < 0.5 and min(rows, cols) > 1:
            gaps = [(0, rng.randrange(cols)), (rows - 1, rng.randrange(cols))]
            maze.doors |= {((-1, gaps[0][1]), gaps[0]), (gaps[1], (rows, gaps[1][1]))}
        if style[0] not in "+o" and not shows_its_size(maze):
            continue
        start, goal = rng.sample(maze.cells, 2)
        maze.letters = {start: "S", goal: "G"}
        text = draw(maze)
        grid = load(tmp_path, text)
        assert (grid.shape, distances(grid, start)) == ((rows, cols), maze.distances(start)), text
        assert [cells.tolist() for cells in data_of(grid).conventions.openings] == [[list(gap)] for gap in gaps], text
        assert "S" not in text or (grid.find("S"), grid.find("G")) == (start, goal), text
        tried += 1
    assert tried > 8


@pytest.mark.parametrize("rows", [MOUSE, BOXED, DOUBLE, " _____/|S |G |/|_____|"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp437"])
@pytest.mark.parametrize("indent", ["", "   ", "\t"])
def test_a_maze_however_it_was_saved(tmp_path, rows, encoding, indent):
    rows = rows.translate(str.maketrans("╴╶╵", "──│")) if encoding == "cp437" else rows
    text = "Maze no. 1\r\n\r\n" + "".join(f"{indent}{row} \r\n" for row in rows.split("/")) + "\r\n"
    with pytest.warns(UserWarning, match="Skipped line 1"):
        grid = load(tmp_path, text.encode(encoding), encoding="cp437" if encoding == "cp437" else None)
    assert str(gw.draw(grid)) == str(gw.draw(parse(rows)))
    assert moves(grid) == (5 if "├" in rows else 3)


def test_a_printed_maze_reads_back():
    grid = gw.parse("S..\n.#.\n..G").with_fences((0, 0), (0, 1))
    grid = grid.with_fences([(1, 0), (2, 1)], [(0, 0), (2, 0)], one_way=True)
    printed = str(gw.draw(grid, path=gw.shortest_path(grid, (0, 0), (2, 2))))
    again = gw.parse(printed)
    assert set("v>*#") <= set(printed)
    assert str(gw.draw(again)) == printed
    assert all(distances(again, cell) == distances(grid, cell) for cell in [(0, 0), (2, 2), (2, 0)])


def test_a_maze_with_no_inner_wall_prints_as_a_maze():
    text = "+---+---+\n| S   G |\n+---+---+"
    assert str(gw.draw(gw.parse(text))) == text


def test_the_outer_wall_holds_on_a_map_that_wraps():
    walled, tunnel = "+-+-+/|S|G|/+-+-+", "+-+-+/ S|G/+-+-+"
    assert [len(distances(parse(rows, moves=gw.Moves(4, wrap=True)), (0, 0))) for rows in (walled, tunnel)] == [1, 2]


def test_openings_may_be_wide_and_labelled(tmp_path):
    with pytest.warns(UserWarning, match="Skipped line 4"):
        grid = load(tmp_path, "+  +  +--+\n|        |\n+--+--+  +\n|          --> out\n+--+--+--+")
    assert [cells.tolist() for cells in data_of(grid).conventions.openings] == [[[0, 0], [0, 1]], [[1, 2]]]


@pytest.mark.parametrize(
    ("rows", "line"),
    [
        ("+---+---+/| S  | G |/+   +   +/|       |/+---+---+", 2),
        ("+---+---+/| S | G |/+-- +   +/|       |/+---+---+", 3),
        ("+---+---+/| S | G |/+   +   +/| |     |/+---+---+", 4),
        ("+---+---+/| S | G |/+   +   +/|       |", 4),
        ("+---+---+/| S | G |/+   +   +/+---+---+/|       |/+---+---+", r"\d"),
        ("+---+---+/| S |\tG |/+---+---+", 2),
        ("┌───┬───┐/│ S  │ G│/│   ╵   │/│       │/└───────┘", r"\d"),
        ("┌─┬─┐/│ ┼ │/└───┘", 2),
        (" __ ___ ___/" + "|   |   |   |/" * 4 + "|___|___|___|", 1),
        ("┌───┬─── ──┐/├─┐ ├─╴ ╷ │/│ ╵ ├─┐ └─┤/│ ╶─┘ ╵ ╷ │/└───────┴─┘", 1),
        ("+-+-+-+/|S| | |/+ +#+ +/|    G|/+-+-+-+", 3),
        (" __ ___/|   |   |/|_______|", 1),
        (" ___ ____ ___/|   |       |/|___ ___|___|", 1),
        (" _ _ _/| |_  |/|_  |_|/|_ _| _|", r"\d"),
    ],
)
def test_a_broken_maze_is_refused_in_one_line(rows, line):
    with pytest.raises(gw.GridwaveError, match=rf"^line {line}: [^\n]*Mend[^\n]*$"):
        parse(rows)


@pytest.mark.parametrize("options", [{"walls": "o-|"}, {"costs": {"-": 2, "|": 2}}, {"walls": "", "sep": ""}])
def test_an_option_reads_the_characters(options):
    assert parse(MOUSE, **options).shape == (5, 9)


@pytest.mark.parametrize(
    "rows", ["+---+/|S#G|/+---+", "o---o/|S#G|/o---o", "┌───┐/│S#G│/└───┘", "+-----+/|S # G|/|  #  |/+-----+"]
)
def test_a_frame_is_wall(rows):
    grid = parse(rows)
    assert grid.find("G") not in distances(grid, grid.find("S"))


@pytest.mark.parametrize("options", [{"costs": {"~": 2}}, {"walls": "#"}, {"sep": ""}])
def test_a_frame_stays_wall_under_an_option(options):
    assert moves(parse("+---+/|S#G|/|.~.|/+---+", **options)) == 4 + ("costs" in options)


def test_lines_among_other_tiles_are_only_tiles():
    assert moves(parse("#####/#S+-#/#.|G#/#####")) == 3


@pytest.mark.parametrize("style", ["+", "o", *BOXES, "X", "*", "1", "wall"])
def test_following_a_refusal_gives_the_right_answer(style):
    rng = random.Random(style)
    for _ in range(15):
        # Cells two characters high, with a floor of dots, are a map of characters.
        maze = Maze(rng, rng.randint(3, 6), rng.randint(3, 6), loops=0.2)
        box = BOXES.get(style, style * 16 if style in "+o" else "+" * 16)
        dash, bar = (box[12], box[3]) if style in BOXES else "-|"
        rows = [list(row.replace(" ", ".")) for row in maze.with_posts(box, dash, bar, 3, 2).splitlines()]
        floor = {(row, col) for row, tiles in enumerate(rows) for col, tile in enumerate(tiles) if tile == "."}
        if style not in ("+", "o", *BOXES):
            rows = [[style if tile != "." else "0" if style == "1" else "." for tile in row] for row in rows]
        rows[1][1], rows[1][2] = "S", "G"
        text = "\n".join(("," if style == "wall" else "").join(row) for row in rows)
        with pytest.raises(gw.GridwaveError) as refusal:
            gw.parse(text)
        walls = ast.literal_eval(re.search(r"walls=('\S+'),", str(refusal.value))[1])
        expected, frontier = {(1, 1): 0}, [(1, 1)]
        for row, col in frontier:
            for cell in {(row + 1, col), (row - 1, col), (row, col + 1), (row, col - 1)} & floor - set(expected):
                expected[cell] = expected[row, col] + 1
                frontier.append(cell)
        assert distances(gw.parse(text, walls=walls), (1, 1)) == expected, text


@pytest.mark.parametrize("rows", ["  #.#  /AB...CD/  #.#  ", "  #.#/AB...CD/  #.#"])
def test_blank_corners(rows):
    assert parse(rows).tiles.tolist() == [list("  #.#  "), list("AB...CD"), list("  #.#  ")]


@pytest.mark.parametrize(("rows", "walls"), [("012/3.5", ""), ("012/3.5", "."), ("412/3.5", ".")])
def test_digits_and_dots_are_characters(rows, walls):
    assert parse(rows, walls=walls).tiles.tolist() == list(map(list, rows.split("/")))


@pytest.mark.parametrize("options", [{}, {"walls": ""}, {"costs": "values"}])
def test_a_column_of_decimals_that_could_be_characters_names_sep(options):
    with pytest.raises(gw.GridwaveError, match=r"sep=','.*sep=''"):
        parse("1.1/1.1/1.1", **options)
    assert [parse("1.1/1.1/1.1", walls="", sep=sep).shape for sep in (",", "")] == [(3, 1), (3, 3)]


def test_another_type_of_moving_ai_map_is_refused_by_name(tmp_path):
    with pytest.raises(gw.GridwaveError, match="type 'octile-corner'"):
        load(tmp_path, "type octile-corner\nheight 1\nwidth 3\nmap\n.@.\n", "yard.map")


def test_comments_around_a_maze_are_not_its_walls():
    with pytest.warns(UserWarning, match="Skipped line"):
        assert moves(parse(f"#/# 1986/{MOUSE}/# by me")) == 3


def test_advice_names_posts_of_any_kind():
    with pytest.raises(gw.GridwaveError, match=re.escape("walls='-.:|'")):
        parse(".--.--./|S |G |/:  :  :/|     |/:--:--:")


def test_options_apply_to_the_cells_of_a_maze():
    rows = "+---+---+/| S | G |/+   +   +/| a     |/+---+---+"
    assert moves(parse(rows, costs={"a": 5})) == 7
    assert distances(parse(rows, walls="a"), (0, 0)) == {(0, 0): 0}


def test_walls_that_leave_some_lines_open_are_refused():
    with pytest.raises(gw.GridwaveError, match=re.escape("walls='-o|'")):
        parse(MOUSE, walls="o-")
    assert moves(parse(MOUSE, walls="-o|")) == 8


def test_a_maze_refuses_hex_moves(tmp_path):
    text = "+--+--+\n|  |  |\n+--+--+\n|  |  |\n+--+--+\n"
    (tmp_path / "maze.txt").write_text(text)
    for reader, source in ((gw.parse, text), (gw.load, tmp_path / "maze.txt")):
        with pytest.raises(gw.GridwaveError, match="square cells"):
            reader(source, moves="hex")


@pytest.mark.parametrize(
    ("rows", "line"), [("┌──────┐/│     │/├─╴ ╷ │/│   │ │/└───┴─┘", 1), ("╭─────╮/├───╴ ││/├───╴ │/╰─────╯", 2)]
)
def test_a_row_that_sticks_out_is_refused(rows, line):
    with pytest.raises(gw.GridwaveError, match=f"line {line}: .* sticks out"):
        parse(rows)


def test_a_maze_keeps_its_gaps_through_edits_and_pickles(tmp_path):
    grid = load(tmp_path, "+  +--+\n|     |\n+--+  +")
    again = pickle.loads(pickle.dumps(grid.with_walls((0, 1)).without_walls((0, 1))))
    assert [cells.tolist() for cells in data_of(again).conventions.openings] == [[[0, 0]], [[0, 1]]]


def test_a_parsed_maze_has_its_gaps_for_ends():
    maze = parse("+  +--+/|     |/+--+  +")
    assert gw.shortest_path(maze, *gw.find_ends(maze)).cells.tolist() == [[0, 0], [0, 1]]


@pytest.mark.parametrize(
    ("rows", "hidden", "shape", "cause"),
    [
        (" _____/|__S  |/|_|___|", "_", (2, 3), "may hide an underscore"),
        ("┌─┬──┐/│S╵ ╷│/├╴╶─┘│/└────┘", " ", (3, 5), "between two rows"),
    ],
)
def test_a_letter_that_could_mean_two_things_is_refused(rows, hidden, shape, cause):
    with pytest.raises(gw.GridwaveError, match=f"line 2: .*{cause}.*by its row and column"):
        parse(rows)
    assert parse(rows.replace("S", hidden)).shape == shape


def test_a_maze_of_lines_with_a_long_indent():
    rows = ["+--+--+", "|S    |", "+--+  +", "|G    |", "+--+--+"]
    assert gw.parse("\n".join(" " * 100_000 + row for row in rows)).shape == (2, 2)
