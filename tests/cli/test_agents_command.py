"""gridwave agents, and --animate."""

import json
import sys
from pathlib import Path

import pytest
from cli.running import result

import gridwave as gw
from gridwave.cli import output
from gridwave.errors import TimeLimitError

SWAP = [((0, 0), (0, 2)), ((0, 2), (0, 0))]


@pytest.fixture
def agents(run):
    def call(flags, rows=("...", "@.@"), ends=SWAP):
        height, width = len(rows), len(rows[0])
        Path("a.map").write_text(f"type octile\nheight {height}\nwidth {width}\nmap\n" + "\n".join(rows))
        lines = [f"0 a.map {width} {height} {x} {y} {to_x} {to_y} 1" for (y, x), (to_y, to_x) in ends]
        Path("a.scen").write_text("\n".join(["version 1", *lines]))
        return run(f"agents a.scen {flags}")

    return call


@pytest.fixture
def terminal(monkeypatch, capsys):
    monkeypatch.setattr(type(sys.stdout), "isatty", lambda _: True)
    monkeypatch.setattr(output.time, "sleep", lambda _: None)
    for name, value in (("NO_COLOR", "1"), ("COLUMNS", "80"), ("LINES", "24")):
        monkeypatch.setenv(name, value)


def test_it_prints_the_librarys_plan(agents):
    printed = result(agents("--count 2 --seed 3 --json --out a.json"))
    plan = gw.plan_agents(gw.load("a.map", moves=4), *zip(*SWAP, strict=True), seed=3)
    assert printed["cells"] == plan.cells.tolist()
    assert printed == json.loads(Path("a.json").read_text())
    summary = f"2 agents: cost {plan.cost}, lower bound 4, makespan {plan.makespan}\n"
    assert agents("--count 2 --seed 3")[1].endswith(summary)


@pytest.mark.parametrize(("flags", "cost"), [("", 6), ("--moves 8", 3), ("--wrap", 2), ("--link 0,0:3,3", 1)])
def test_moves(agents, flags, cost):
    assert result(agents(f"--count 1 --json {flags}", ["...."] * 4, [((0, 0), (3, 3))]))["cost"] == cost


def test_a_voxel_scenario_has_six_moves(run):
    Path("a.3dmap").write_text("voxel 2 2 2\n")
    Path("a.3dscen").write_text("version 1\na.3dmap\n0 0 0 1 1 1 1.73 1\n")
    assert result(run("agents a.3dscen --count 1 --json"))["cost"] == 3
    assert result(run("agents a.3dscen --count 1 --json --moves 26"))["cost"] == 1


@pytest.mark.parametrize(
    ("row", "reason"), [("...", "get past each other"), (".@.", "agent 0 (line 2) is cut off"), ("..@", "is on a wall")]
)
def test_no_plan(agents, row, reason):
    status, printed, _ = agents("--count 2 --json --out a.csv", [row])
    assert (status, json.loads(printed)["found"], Path("a.csv").exists()) == (1, False, False)
    assert reason in printed


def test_out_of_time(agents):
    status, printed, errors = agents("--count 2 --time-limit 0")
    assert (status, printed) == (2, "")
    with pytest.raises(TimeLimitError) as caught:
        gw.plan_agents(gw.load("a.map", moves=4), *zip(*SWAP, strict=True), time_limit=0)
    assert str(caught.value) in errors


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("", "--count"),
        ("--count 0", "--count"),
        ("--count 3", "a.scen has 2 agents"),
        ("--count 2 --time-limit nan", "--time-limit"),
        ("--count 2 --out a.geojson", "Use one of .csv, .json, .png"),
        ("--count 2 --link 0,0:1,1:5", "links that don't cost 1"),
        ("--count 2 --map map.txt", "line 2 is for a map 3 wide"),
    ],
)
def test_bad_input(agents, flags, words):
    status, printed, errors = agents(flags)
    assert (status, printed, errors.count("\n")) == (2, "", 1)
    assert words in errors


def test_the_scenario_is_not_written_over(agents, run):
    agents("--count 1")
    Path("a.scen").rename("a.csv")
    assert "write over the input" in run("agents a.csv --count 1 --out a.csv")[2]


@pytest.mark.usefixtures("terminal")
def test_a_plan_is_played(agents):
    printed = agents("--count 1 --animate")[1].replace("\x1b[K", "")
    assert printed.split("\x1b[3F")[:3] == [
        f"{row}\n@.@\nTick {at} of 2\n" for at, row in enumerate(["0.G", ".0G", "..0"])
    ]


@pytest.mark.usefixtures("terminal")
@pytest.mark.parametrize("text", [".\n" * 30, "." * 100], ids=["tall", "wide"])
def test_animate_says_when_the_picture_does_not_fit(run, text):
    status, _, errors = run("field map.txt --from 0,0 --animate", text)
    assert status == 0
    assert "doesn't fit the terminal's 24 lines of 80 columns. To watch it, add --out FILE.gif" in errors


def test_animate_says_when_there_is_no_terminal(run):
    assert "plays only on a terminal" in run("path map.txt --animate")[2]


@pytest.mark.parametrize("command", ["path --from 0,0,0 --to 1,1,1", "field --from 0,0,0", "regions"])
def test_a_volume_is_offered_only_what_it_can_take(run, command):
    errors = run(f"{command} map.txt --out a.xyz", "voxel 2 2 2\n")[2]
    assert (".csv" in errors, ".geojson" in errors, ".asc" in errors) == (True, False, False)


@pytest.mark.parametrize(("command", "answer"), [("scen map.scen", "1 of 1"), ("agents map.scen --count 1", "cost 6")])
def test_a_scenario_takes_its_maps_options(run, tmp_path, command, answer):
    text = "type octile\nheight 3\nwidth 3\nmap\n.E.\n.E.\n...\n"
    (tmp_path / "map.scen").write_text("version 1\n0 map.txt 3 3 0 0 2 0 6\n")
    assert "--walls" in run(command, text)[2]
    assert answer in run(f"{command} --walls E", text)[1]
