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


@pytest.mark.parametrize("title", ["My first maze\n", "Level 1\n\n", "# The cellar\n", "Maze1\n"])
@pytest.mark.parametrize("body", [CLEAN, separated(","), separated(" ")])
def test_a_title_is_skipped_with_a_warning(title, body):
    with pytest.warns(UserWarning, match="line 1.*title"):
        assert gw.parse(title + body).tiles.tolist() == list(map(list, ROWS))


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("#####\n#S #\n# # G", ["#####", "#S # ", "# # G"]),
        ("S #\n# G", ["S #", "# G"]),
        ("S#\n\n #G", ["S# ", "   ", " #G"]),
        ("# # #\nS   #\n# # G", ["###", "S #", "##G"]),
        ("S,,#\n#,,G", ["S #", "# G"]),
        ("S.,#\n,,.G", ["S.,#", ",,.G"]),
        ("Sabc\n#..#", ["Sabc", "#..#"]),
        ("Sabqponm\nabcryxxl", ["Sabqponm", "abcryxxl"]),
        ("S█\n G", ["S█", " G"]),
    ],
)
def test_floors_of_spaces_commas_and_letters(text, rows):
    assert gw.parse(text).tiles.tolist() == list(map(list, rows))


@pytest.mark.parametrize(
    "text", ["1.5,20\n3,nan", "1,5;20\n3;nan", " 1.5  20\n 3   NaN", ",0,1\n0,1.5,20\n1,3,inf", "1.5\t2e1\n3\t#"]
)
def test_tables_of_costs(text):
    assert gw.parse(text, costs="values").cost.tolist() == [[1.5, 20], [3, math.inf]]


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
        ("S01\n10G", {}, "'0', '1'.*--walls"),
        ("S.X\nX.G", {}, "'X'.*--walls"),
        ("+-+\nS G\n+-+", {}, r"'\+', '-'.*--walls"),
        ("0,1\n1,0", {}, "--walls"),
        ("1,,3\n1,2,3", {"costs": "values"}, "line 1: value 2 is empty"),
        ("1,2\nN/A,3\n4,5", {"costs": "values"}, "'N/A'"),
        ("1,5;1.200\n3;4", {"costs": "values"}, "one decimal mark"),
        ("1,500;2\n3;4", {"costs": "values"}, "decimal or a thousand"),
        ('["S.", "G"', {}, "line 1.*JSON"),
        ("type octile\nheight 2\nwidth 2\nmap\n..\n", {}, "height of 2, but 1"),
        ("type octile\nheight 1\nwidth 2\nmap\n.x\n", {}, "line 5: 'x'"),
        (CLEAN, {"threshold": 3}, "'threshold' doesn't apply"),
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
