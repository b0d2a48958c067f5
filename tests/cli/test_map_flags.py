"""Each flag for reading a map, or for a rule, changes the answer as it says."""

from pathlib import Path

import pytest
from cli.running import result

FILES = {
    "room.txt": "S..\n...\n..G\n",
    "corner.txt": "S#\n.G\n",
    "belt.txt": "S><.G\n",
    "bars.txt": "S|.|G\n",
    "numbers.csv": "1,2,9\n3,9,1\n",
    "grey.pgm": "P2 3 2 255\n255 250 0\n100 180 255\n",
    "robot.yaml": "image: grey.pgm\nresolution: 0.5\norigin: [1, 2, 0]\nnegate: 0\n"
    "occupied_thresh: 0.65\nfree_thresh: 0.196\n",
    "level.tmx": """<map orientation="orthogonal" width="3" height="1" tilewidth="16" tileheight="16">
        <tileset firstgid="1" name="set" tilecount="3"><tile id="1"><properties>
        <property name="solid" type="bool" value="true"/></properties></tile></tileset>
        <layer name="ground" width="3" height="1"><data encoding="csv">1,1,2</data></layer>
        <layer name="trees" width="3" height="1"><data encoding="csv">3,0,0</data></layer></map>""",
    "arena.map": "type octile\nheight 2\nwidth 3\nmap\n..@\nT..\n",
    "stale.scen": "version 1\n0\tgone.map\t3\t2\t0\t0\t2\t1\t5\n",
}


@pytest.fixture(autouse=True)
def _files(run):
    for name, text in FILES.items():
        Path(name).write_text(text)


@pytest.mark.parametrize(
    ("line", "key", "expected"),
    [
        ("path room.txt --moves 0,2;1,0", "cost", 3),
        ("path corner.txt --moves 8 --corners one", "cost", 1),
        ("path room.txt --moves 8 --metric length", "cost", pytest.approx(8**0.5)),
        ("path room.txt --wrap", "cost", 2),
        ("field room.txt --wrap rows", "distance", [[0, 1, 2], [1, 2, 3], [1, 2, 3]]),
        ("field room.txt --wrap cols", "distance", [[0, 1, 1], [1, 2, 2], [2, 3, 3]]),
        ("path numbers.csv --from 0,0 --to 0,1 --costs values --charge mean", "cost", 1.5),
        ("info bars.txt --sep |", "shape", [1, 3]),
        ("info bars.txt --sep none", "shape", [1, 5]),
        ("regions grey.pgm --threshold 200", "labels", [[1, 1, 0], [0, 0, 2]]),
        ("regions grey.pgm --threshold 128 --invert", "labels", [[0, 0, 1], [2, 0, 0]]),
        ("regions robot.yaml --unknown free", "labels", [[1, 1, 0], [1, 1, 1]]),
        ("regions robot.yaml --unknown wall", "labels", [[1, 1, 0], [0, 0, 2]]),
        ("regions level.tmx --layer trees", "labels", [[0, 1, 1]]),
        ("regions level.tmx --layer trees --layer ground", "labels", [[0, 0, 0]]),
        ("regions level.tmx --property solid", "labels", [[1, 1, 0]]),
        ("field belt.txt --runs 2:3", "distance", [[0, None, 2, 3, None]]),
        ("field belt.txt --conveyors", "distance", [[0, 1, 1, 2, 3]]),
        ("field belt.txt --one-way", "distance", [[0, 1, 1, None, None]]),
    ],
)
def test_a_flag_changes_the_answer(run, line, key, expected):
    assert result(run(f"{line} --json"))[key] == expected


def test_a_scenario_on_another_map_lists_its_mismatches(run):
    status, out, _ = run("scen stale.scen --map arena.map --json")
    (mismatch,) = result((0, out))["mismatches"]
    assert (status, mismatch["line"], mismatch["expected"], mismatch["cost"]) == (1, 2, 5, 3)
