import json
import math

import numpy as np
import pytest

import gridwave as gw

ROWS = ["S..#.", "##.#.", ".....", "...#G"]
CLEAN = "\n".join(ROWS) + "\n"


def separated(sep, end=""):
    return "".join(sep.join(row) + end + "\n" for row in ROWS)


def load(tmp_path, content, name="map.txt", **options):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return gw.load(tmp_path / name, **options)


def test_worked_maze_typed_with_spaces():
    grid = gw.parse("S . . # .\n# # . # .\n. . . . .\n. # # . E")
    path = gw.shortest_path(grid, grid.find("S"), grid.find("E"), method="bfs")
    assert list(path) == [(0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 3), (3, 3), (3, 4)]
    field = gw.distance_field(grid, (0, 0))
    assert (str(gw.draw(grid, field=field)), field.reached.sum()) == ("0 1 2 # 8\n# # 3 # 7\n6 5 4 5 6\n7 # # 6 7", 14)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.rstrip(),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "  \t\n"),
        "\n \n" + CLEAN + "\n\n",
        "".join(f"\t  {row}\n" for row in ROWS),
        *(CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")),
        *(separated(sep) for sep in (" ", "  ", "\t", ",", ", ", ";")),
        ",,,,,\n" + separated(",", ",") + ",,,,,\n",
        separated(",").replace("\n", "\n \n"),
        "sep=;\n" + separated(";"),
        "".join(",".join(f'"{tile}"' for tile in row) + "\n" for row in ROWS),
        json.dumps(ROWS),
        json.dumps(list(map(list, ROWS)), indent=1),
    ],
)
def test_a_maze_however_it_was_saved(tmp_path, content):
    assert load(tmp_path, content).tiles.tolist() == list(map(list, ROWS))


@pytest.mark.parametrize("title", ["My first maze\n", "Level 1\n\n", "# The cellar\n", "Maze10\n", "Puzzle #3\n"])
@pytest.mark.parametrize("body", [CLEAN, separated(","), separated(" ")])
def test_a_title_is_skipped_with_a_warning(title, body):
    with pytest.warns(UserWarning, match="line 1"):
        assert gw.parse(title + body).tiles.tolist() == list(map(list, ROWS))


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("#####\n#S #\n# # G", ["#####", "#S # ", "# # G"]),
        ("S #\n# G", ["S #", "# G"]),
        ("S#\n\n #G", ["S# ", "   ", " #G"]),
        ("# # #\nS   #\n# # G", ["###", "S #", "##G"]),
        ("S,,#\n#,,G", ["S #", "# G"]),
        ("S\t\t\n\t#\t#\n\t\tG", ["S  ", " ##", "  G"]),
        ("  S\n## ##\n#   #\n###G#", ["  S  ", "## ##", "#   #", "###G#"]),
        ("~~~~\nS##G", ["~~~~", "S##G"]),
        ("S.,#\n,,.G", ["S.,#", ",,.G"]),
        ("Sabc\n#..#", ["Sabc", "#..#"]),
        ("Sabqponm\nabcryxxl", ["Sabqponm", "abcryxxl"]),
        ("S█\n G", ["S█", " G"]),
    ],
)
def test_floors_of_spaces_commas_and_letters(text, rows):
    assert gw.parse(text).tiles.tolist() == list(map(list, rows))


@pytest.mark.parametrize("text", ["1.5,20\n3,nan", "1,5;20\n3;nan", " 1.5  20\n 3   NaN", "1.5\t2e1\n3\t#"])
def test_tables_of_costs(text):
    assert gw.parse(text, costs="values").cost.tolist() == [[1.5, 20], [3, math.inf]]


@pytest.mark.parametrize(
    "text",
    [
        *(caption + CLEAN for caption in ("4 5\n", "; 1\n", "// v2.1\n", "Cellar\n======\n", "Crypts\n")),
        *(CLEAN + footer for footer in ("by them", "\nS = start\nG = goal\n")),
        *(header + separated(",") for header in ("c1,c2,c3,c4,c5\n", "The cellar,,,,\n")),
        ",1,2,3,4,5\n" + "".join(f"{n},{','.join(row)}\n" for n, row in enumerate(ROWS, 1)),
        '"","V1","V2","V3","V4","V5"\n' + "".join(f'"{n}",{",".join(row)}\n' for n, row in enumerate(ROWS)),
    ],
)
def test_what_surrounds_a_maze_is_never_floor(text):
    with pytest.warns(UserWarning, match="Skipped line"):
        assert gw.parse(text).tiles.tolist() == list(map(list, ROWS))


def test_a_size_line_over_a_floor_of_spaces():
    with pytest.warns(UserWarning, match="Skipped line 1"):
        assert gw.parse("2 5\n#S# #\n#  G#").shape == (2, 5)


@pytest.mark.parametrize(
    ("first", "body", "options"),
    [
        *((title, CLEAN, {}) for title in ("Maze1", "Crypt", "by me")),
        *((header, separated(","), {}) for header in ("0,1,2,3,4", "A,B,C,D,E")),
        ("0,1,2", "0,1,0\n0,0,0", {"walls": [1]}),
        ("0,1,2", "5,7,5\n9,5,7", {"costs": "values"}),
        ("0,1,2", "1,2,1\n1,9,1", {"costs": "values"}),
        ("0,1", "5,7\n9,5", {"costs": "values"}),
        ("col1,col2", "road,sea\nsea,road", {}),
        ("   ", "S #\n# G", {}),
        (",,", "S,,#\n#,,G", {}),
    ],
)
def test_a_heading_that_fits_as_a_row_needs_skip(first, body, options):
    text, clean = f"{first}\n{body}", gw.parse(body, **options).tiles
    with pytest.raises(gw.GridwaveError, match=r"line 1.*skip=1.*skip=0"):
        gw.parse(text, **options)
    assert gw.parse(text, skip=1, **options).tiles.tolist() == clean.tolist()
    assert gw.parse(text, skip=0, **options).shape == (len(clean) + 1, clean.shape[1])


@pytest.mark.parametrize("text", ["S#G\n # \n   \n", "S,#,G\n,#,\n,,\n"])
def test_a_last_row_of_blanks_may_be_floor(text):
    with pytest.raises(gw.GridwaveError, match=r"line 3.*skip=0"):
        gw.parse(text)
    assert route(gw.parse(text, skip=0)) == 6


def route(grid):
    return gw.shortest_path(grid, *gw.find_ends(grid)).cost


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("0,1\n1,0", [[0, 1], [1, 0]]),
        ("0,1\n0,0", [[0, 1], [0, 0]]),
        ("1,2,3\n4,5,6", [[1, 2, 3], [4, 5, 6]]),
        ("0,1,2\n2,1,0", [[0, 1, 2], [2, 1, 0]]),
        ("[0,1,2,3]\n[7,6,5,4]", [[0, 1, 2, 3], [7, 6, 5, 4]]),
        ("grid = [[0,1,2],[3,4,5]]", [[0, 1, 2], [3, 4, 5]]),
        ("1,\uff11\uff0e\uff15\n1,1", [[1, 1.5], [1, 1]]),
        ("1,\uff19,1\n1,1,1", [[1, 9, 1], [1, 1, 1]]),
    ],
)
def test_a_small_grid_loads_as_it_is(text, rows):
    assert gw.parse(text, costs="values").cost.tolist() == rows


@pytest.mark.parametrize(
    ("text", "walls", "shape"),
    [
        ('["S..","...","..G"]', None, (3, 3)),
        ("['S..', '...', '..G']", None, (3, 3)),
        ('[["1","0"],["0","1"]]', "0", (2, 2)),
        ("#######\n# $ . #\n# @ $ #\n# . * #\n#######", None, (5, 7)),
        ("  ###\n ##.#\n##..#\n#@.##\n####", None, (5, 5)),
    ],
)
def test_parse_reads_what_load_reads(tmp_path, text, walls, shape):
    assert gw.parse(text, walls=walls).shape == load(tmp_path, text, walls=walls).shape == shape


@pytest.mark.parametrize("title", ["My map", "My map,", "Report: 2024,\n,"])
def test_a_title_over_two_rows_of_words(title):
    with pytest.warns(UserWarning, match="Skipped line 1"):
        assert gw.parse(f"{title}\nroad,sea\nsea,sand").tiles.tolist() == [["road", "sea"], ["sea", "sand"]]


def test_moves_after_a_puzzle_are_no_part_of_it():
    with pytest.warns(UserWarning, match="Skipped line 5"):
        assert route(gw.parse("#####\n#S.G#\n#####\n\n" + "<^^>>>vv<v>>v<<\n" * 10)) == 2


def test_two_gaps_in_the_border_are_the_ends():
    assert route(gw.parse("#.###\n#...#\n###.#")) == 4
    assert route(gw.parse("#####\n#S..#\n###.#")) == 3


def test_letters_with_no_floor_need_their_walls_named():
    text = "S,W,E\nR,W,R\nR,R,R"
    with pytest.raises(gw.GridwaveError, match="walls='W'"):
        gw.parse(text)
    assert route(gw.parse(text, walls="W")) == 6


@pytest.mark.parametrize("kind", ["", "type octile\n", "type hex\n", "type tile\n"])
def test_a_moving_ai_map_of_any_type_keeps_its_walls(tmp_path, kind):
    text = kind + "height 3\nwidth 3\nmap\n.T.\n.T.\n...\n"
    is_other = "hex" in kind or "tile" in kind.split()
    if is_other:
        with pytest.raises(gw.GridwaveError, match="moves="):
            load(tmp_path, text, "a.map")
    for grid in (load(tmp_path, text, "a.map", moves=4 if is_other else None), gw.parse(text)):
        assert gw.shortest_path(grid, (0, 0), (0, 2)).cost == 6


@pytest.mark.parametrize(
    "text",
    [
        f"```text\n{CLEAN}```",
        "".join(f'"{row}",\n' for row in ROWS),
        "maze = [\n" + "".join(f"    {list(row)},\n" for row in ROWS) + "]",
        "".join(f"{{{', '.join(row)}}},\n" for row in ROWS),
    ],
)
def test_rows_pasted_from_code(text):
    assert gw.parse(text).tiles.tolist() == list(map(list, ROWS))


@pytest.mark.parametrize("sep", ["", " ", ",", "\t"])
@pytest.mark.parametrize(
    "tiles", ["....##", "...##~T", "...##abcAB", "..#<>^v", "#123456789", "#abcdefgh", "   ##", "   ##ab"]
)
def test_an_ordinary_maze_is_read_as_it_stands(tiles, sep):
    sep = "" if sep == " " and " " in tiles else sep
    for seed in range(60):
        rng = np.random.default_rng(seed)
        cells = rng.choice(list(tiles), rng.integers(3, 9, 2))
        cells[0, 0], cells[-1, -1], cells[1, 1:3] = "S", "G", ("#", tiles[0])
        assert gw.parse("\n".join(map(sep.join, cells))).tiles.tolist() == cells.tolist()


def test_sep_overrides_the_guess():
    assert (gw.parse("S . G", sep="").shape, gw.parse("S|#|G", sep="|").shape) == ((1, 5), (1, 3))


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("", {}, "empty"),
        (" \n\n", {}, "empty"),
        (b"\x00\x01\x02\xff" * 9, {}, "binary"),
        ("S..\n.#\n..G", {}, "line 2 has 2 cells"),
        ("\nS . .\n. #\n. . G", {}, "line 3 has 2 cells"),
        ("S..\n\n..G", {}, "line 2 has 0 cells"),
        ("S01\n10G", {}, "'0', '1'.*walls="),
        ("S.X\nX.G", {}, "'X'.*walls="),
        ("+-+\nS G\n+-+", {}, r"'\+', '-'.*walls="),
        ("WWWWW\nWS.GW\nWWWWW", {}, "'W'.*walls="),
        (" ___\n|S G|", {}, "walls="),
        ("1,X,1\n1,X,1", {"costs": "values"}, "'X'.*walls="),
        ("S..#\n#. .#\n...G", {}, "line 2 has 5"),
        ("0,1\n1,0", {}, "walls="),
        ("NRRD0004\n# Complete file format specification\ntype: short\ndimension: 3\nsizes: 4 4 4\n", {}, "A scan"),
        ("Dear all,\nthe maze is attached.\nBest wishes\n", {}, "no map"),
        (CLEAN, {"skip": -1}, "skip must be"),
        (CLEAN, {"skip": 10**30}, "empty"),
        ("1,,3\n1,2,3", {"costs": "values"}, "line 1: value 2 is empty"),
        ("1,2\nN/A,3\n4,5", {"costs": "values"}, "'N/A'"),
        ("1,5;1.200\n3;4", {"costs": "values"}, "one decimal mark"),
        ("1,500;2\n3;4", {"costs": "values"}, "decimal or a thousand"),
        ('["S.", "G"', {}, "line 1.*JSON"),
        ("type octile\nheight 2\nwidth 2\nmap\n..\n", {}, "height of 2, but 1"),
        ("type octile\nheight 1\nwidth 2\nmap\n.x\n", {}, "line 5: 'x'"),
        (CLEAN, {"threshold": 3}, "threshold= doesn't apply"),
    ],
)
def test_a_bad_file_names_itself_and_the_cause(tmp_path, content, options, cause):
    with pytest.raises(gw.GridwaveError, match=f"map.txt: .*{cause}"):
        load(tmp_path, content, **options)


def test_a_missing_file_is_the_usual_error(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"none\.txt"):
        gw.load(tmp_path / "none.txt")


def test_moving_ai_letters(tmp_path):
    grid = load(tmp_path, "type octile\r\nheight 1\r\nwidth 7\r\nmap\r\n.GS@OTW", "a.MAP", corners="one")
    assert (grid.passable.tolist(), grid.moves) == ([[True] * 3 + [False] * 4], gw.Moves("octile", corners="one"))


def test_npy_is_never_unpickled(tmp_path):
    file = tmp_path / "a.npy"
    np.save(file, np.array([[True, False]]))
    assert gw.load(file).passable.tolist() == [[True, False]]
    np.save(file, np.array([[2, 0]], ">i2"))
    assert (gw.load(file, costs="values").cost.tolist(), gw.load(file, walls=[0]).tiles.tolist()) == ([[2, 0]],) * 2
    file.write_bytes(file.read_bytes()[:-1])
    with pytest.raises(ValueError, match="cut short"):
        gw.load(file, walls=[0])
    np.save(file, np.array([[{}]]), allow_pickle=True)
    with pytest.raises(ValueError, match="objects"):
        gw.load(file)


def test_a_title_is_not_taken_for_a_moving_ai_header(tmp_path):
    (tmp_path / "maze.txt").write_text("Type B maze of width 4\nS.#.\n#..G\n")
    with pytest.warns(UserWarning, match="line 1"):
        assert gw.load(tmp_path / "maze.txt").shape == (2, 4)


@pytest.mark.parametrize("odd", ["sea★", "cafe\u0301", "5%", "❤️"])
def test_a_table_of_words_may_have_a_symbol_in_a_cell(odd):
    assert gw.parse(f"grass,wall\n{odd},grass", walls=["wall"]).tiles.tolist() == [["grass", "wall"], [odd, "grass"]]


@pytest.mark.parametrize(("wall", "encoding"), [("█", "cp437"), ("é", "cp1252")])
def test_text_that_is_not_utf_8_needs_its_encoding(tmp_path, wall, encoding):
    (tmp_path / "map.txt").write_bytes(f"S{wall}G\r\n...\r\n".encode(encoding))
    with pytest.raises(gw.GridwaveError, match=f"map.txt: This isn't UTF-8.*encoding='{encoding}'"):
        gw.load(tmp_path / "map.txt", walls=wall)
    grid = gw.load(tmp_path / "map.txt", walls=wall, encoding=encoding)
    assert gw.shortest_path(grid, (0, 0), (0, 2)).cost == 4


@pytest.mark.parametrize("encoding", ["klingon", "hex", "", 8])
def test_an_unknown_encoding_is_refused(tmp_path, encoding):
    (tmp_path / "map.txt").write_text("S.G")
    with pytest.raises(gw.GridwaveError, match="is no encoding of text"):
        gw.load(tmp_path / "map.txt", encoding=encoding)


WIDTH = 100_000


@pytest.mark.parametrize("first", ["#", "'", "["])
def test_a_floor_of_spaces_with_no_left_wall(first):
    grid = gw.parse("\n".join([first + "#" * (WIDTH - 1), *[" " * (WIDTH - 1) + "#"] * 3, "#" * WIDTH]))
    assert grid.shape == (5, WIDTH)
    assert grid.passable[1:-1, :-1].all()


def test_a_table_of_decimal_costs_with_a_start():
    costs = 1 + 9 * np.random.default_rng(0).random((25, 25)).round(6)
    words = costs.astype(str)
    words[0, 0], costs[0, 0] = "S", 1
    text = "\n".join(map(",".join, words))
    assert np.array_equal(gw.parse(text, costs="values").cost, costs)
    walled = gw.parse(text, costs="values", walls="5-10")
    assert np.array_equal(walled.cost, np.where(costs >= 5, np.inf, costs))
    assert walled.find("S") == (0, 0)


def test_many_characters_with_prices():
    letters = "abcdefghijklmnopqrst"
    prices = {letter: place + 2 for place, letter in enumerate(letters)} | {"absent": 7}
    with pytest.warns(UserWarning, match="'absent'"):
        assert gw.parse(f"{letters}.#", costs=prices).cost.tolist() == [[*range(2, 22), 1, np.inf]]


IDS = [-3, 1, 53, 54, 83, 84]


@pytest.mark.parametrize("dtype", [np.int8, np.float32])
@pytest.mark.parametrize(
    ("walls", "expected"),
    [
        ("54-83", [54, 83]),
        ("1, 54-83", [1, 54, 83]),
        ([1, "54-83"], [1, 54, 83]),
        ("54-99999999999999999999", [54, 83, 84]),
        ("-3", [-3]),
        ("-5--1", [-3]),
        ("-5-1", [-3, 1]),
        ("10e-1", [1]),
    ],
)
def test_a_range_includes_both_ends(dtype, walls, expected):
    grid = gw.Grid.from_tiles(np.array([IDS], dtype), walls=walls)
    assert grid.tiles[~grid.passable].tolist() == expected


def test_a_range_in_a_table_with_letters():
    assert gw.parse("S,5,60,G", walls="54-83").passable.tolist() == [[True, True, False, True]]


def test_characters_stay_characters():
    assert gw.Grid.from_tiles(["1-23"], walls="1-3").passable.tolist() == [[False, False, True, False]]


def test_a_backward_range_is_refused():
    with pytest.raises(gw.GridwaveError, match="Write it as 54-83"):
        gw.Grid.from_tiles([IDS], walls="83-54")


def test_a_trailing_comma_makes_no_labels():
    assert gw.parse("1,2\n1,5,\n2,7,", costs="values", skip=0).cost.tolist() == [[1, 2], [1, 5], [2, 7]]
