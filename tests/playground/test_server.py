"""The playground's server, asked as its page asks, and held to the library."""

import base64
import contextlib
import http.client
import json
import math
import os
import pickle
import random
import signal
import subprocess
import sys
import threading
import tomllib
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatch
from itertools import product
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pytest

import gridwave as gw
from gridwave.playground import maps, replay, server
from gridwave.playground.server import Playground
from gridwave.runtime import slices

ROOT = Path(__file__).parents[2]
EDITS = [
    {"paint": "wall", "cells": [[1, 1], [1, 2], [2, 2], [3, 2]]},
    {"paint": "cost", "cells": [[2, 2], [2, 3], [3, 3]], "value": 5},
    {"paint": "cost", "cells": [[4, 4]], "value": 2.5},
    {"paint": "key", "cells": [[0, 3]], "value": "a"},
    {"paint": "door", "cells": [[4, 5]], "value": "a"},
    {"paint": "open", "cells": [[1, 1], [0, 0], [5, 5]]},
]
PAINTED = {"edits": EDITS, "starts": [[0, 0]], "goals": [[5, 5]], "rules": {"keys": True}}
WALLED_IN = {"edits": [{"paint": "wall", "cells": [[0, 1], [1, 1], [1, 0]]}], "goals": [[0, 0]]}


@pytest.fixture(scope="module")
def play():
    with Playground() as playground:
        yield playground


def send(play, name, body=None, headers=None, token=None):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", play.port, timeout=30)) as connection:
        path = f"/{play.token if token is None else token}/{name}"
        connection.request("GET" if body is None else "POST", path, body, headers or {})
        response = connection.getresponse()
        return response.status, response.read(), response.headers


def ask(play, call, status=200, **question):
    got, body, _ = send(play, f"api/{call}", json.dumps(question))
    assert got == status, body
    return json.loads(body)


def array(parcel):
    return np.frombuffer(base64.b64decode(parcel["data"]), parcel["type"].lower())


def run_python(play, folder, **question):
    """The reply, and what its lines of Python give beside the map's download."""
    _, contents, headers = send(play, "api/download", json.dumps(question | {"what": "map"}))
    (folder / headers["X-Filename"]).write_bytes(contents)
    reply, names = ask(play, "solve", **question), {}
    with contextlib.chdir(folder):
        exec(reply["python"], names)
    return reply, names


def check_path(reply, names):
    for search, name in zip(reply["searches"], ("path", "other"), strict=False):
        assert (search["cost"], search["cells"]) == (names[name].cost, names[name].cells.tolist())


@pytest.mark.parametrize("name", maps.STARTERS)
def test_each_starter_has_a_path_that_its_python_finds(play, tmp_path, name):
    opened = ask(play, "map", map=name)
    reply, names = run_python(play, tmp_path, map=name, rules=opened["rules"])
    check_path(reply, names)
    assert reply["searches"][0]["steps"] > 20
    assert (array(opened["open"]) == names["grid"].passable.ravel()).all()
    assert bool(opened["rules"]) == bool(opened["locks"]) == (name == "keys")


@pytest.mark.parametrize(
    "more",
    [
        {},
        {"moves": "any", "rules": {}, "trace": True},
        {"moves": "8", "corners": "allow", "versus": "dijkstra", "trace": True},
        {"moves": "hex-odd-q", "weight": "inf", "rules": {}},
        {"rules": {"collect_all": True, "wall_breaks": 1, "turn_cost": 0.5, "max_run": 3}},
        {"rules": {"fewest_turns": True, "min_run": 2}},
    ],
)
def test_the_python_gives_the_path_on_a_painted_map(play, tmp_path, more):
    reply, names = run_python(play, tmp_path, **PAINTED | more)
    check_path(reply, names)
    grid = names["grid"]
    assert [grid.cost[cell] for cell in [(1, 1), (1, 2), (2, 2), (4, 4)]] == [1, math.inf, 5, 2.5]
    assert (grid.find("a"), grid.find("A"), grid.find("S")) == ((0, 3), (4, 5), (0, 0))


def test_any_scribble_loads_again_as_it_was_drawn(tmp_path):
    rng = random.Random(0)
    brushes = [("wall", 0), ("cost", 0), ("cost", 5), ("cost", 12.5), ("key", "a"), ("door", "a"), ("door", "e")]
    for shape in [(1, 1), (1, 6), (6, 1), (3, 3), (7, 9)]:
        cells = list(product(*map(range, shape)))
        with Playground(gw.Grid(np.ones(shape, bool))) as play:
            for _ in range(15):
                strokes = [(*brush, rng.sample(cells, rng.randint(1, len(cells)))) for brush in brushes]
                edits = [dict(zip(("paint", "value", "cells"), each, strict=True)) for each in strokes]
                question = {"edits": rng.sample(edits, rng.randint(0, 3)), "rules": {"keys": True}}
                reply, names = run_python(play, tmp_path, **question)
                assert (array(ask(play, "map", **question)["open"]) == names["grid"].passable.ravel()).all()
                assert reply["searches"][0]["cost"] == (names["path"] and names["path"].cost)


@pytest.mark.parametrize("view", ["field", "catchments", "regions", "chokepoints", "view"])
def test_the_python_and_the_download_give_each_view(play, tmp_path, view):
    question = {"map": "keys", "view": view, "starts": [[2, 2], [12, 3]], "radius": 4}
    reply, names = run_python(play, tmp_path, **question)
    if view in ("field", "catchments"):
        field = names["field"]
        assert (array(reply["distance"]) == np.where(field.reached, field.distance, np.inf).ravel()).all()
        expected = field.distance if view == "field" else names["catchments"]
    else:
        expected = names["regions"].labels if view == "regions" else names["mask"]
    if view != "field":
        assert (array(reply.get("labels") or reply["mask"]) == expected.ravel()).all()
    assert expected.max() > 0
    status, contents, headers = send(play, "api/download", json.dumps(question | {"what": "result"}))
    assert (status, headers["X-Filename"]) == (200, f"{view}.csv")
    saved = np.genfromtxt(contents.decode().splitlines(), delimiter=",")
    assert (saved[expected > 0] == expected[expected > 0]).all()


@pytest.mark.parametrize(
    ("file", "options"), [("flat.yaml", {}), ("hill.asc", {"pace": "tobler"}), ("warehouse.map", {})]
)
def test_any_map_can_be_painted_and_loads_again(tmp_path, file, options):
    path = str(ROOT / "examples" / file)
    with Playground(gw.load(path, **options), file, origin=(path, options)) as play:
        reply, names = run_python(play, tmp_path, moves="8")
        check_path(reply, names)
        assert file in reply["python"]
        check_path(*run_python(play, tmp_path, **PAINTED | {"rules": {"keys": True, "wall_breaks": 9}}))
        assert [lock["cell"] for lock in ask(play, "map", **PAINTED)["locks"]] == [[4, 5], [0, 3]]


@pytest.mark.parametrize(
    ("name", "method"),
    [("maze", "bfs"), ("caves", "jps"), *product(["caves", "terrain"], ["dijkstra", "astar", "bidirectional"])],
)
def test_a_trace_has_the_librarys_order_and_costs(play, tmp_path, name, method):
    reply, names = run_python(play, tmp_path, map=name, method=method, trace=True)
    grid, path = names["grid"], names["path"]
    trace = {name: part and array(part) for name, part in reply["searches"][0]["trace"].items()}
    assert (trace["cells"] == np.ravel_multi_index(path.trace.T, grid.shape)).all()
    costs = gw.distance_field(grid, path[0]).distance.take(trace["cells"])
    left = gw.distance_field(grid, path[-1], toward=True).distance.take(trace["cells"])
    assert (np.isclose(trace["cost"], costs) | np.isclose(trace["cost"], left) & (method == "bidirectional")).all()
    if method in ("astar", "jps"):
        assert (np.diff(trace["cost"] + trace["estimate"]) > -1e-6).all()
        assert 0 < trace["estimate"][0] <= path.cost
    for turn in range(0, len(costs), 7) if method != "jps" else ():
        waiting = (trace["entered"] <= turn) & (turn < trace["left"])
        keys = trace["frontierCost"] + (trace["frontierEstimate"] if method == "astar" else 0)
        is_next = trace["frontier"] == trace["cells"][turn]
        assert keys[waiting & is_next].min() == pytest.approx(keys[waiting].min())


def test_a_long_trace_has_costs_but_no_frontier(play, monkeypatch):
    short = ask(play, "solve", method="astar", trace=True)["searches"][0]["trace"]
    monkeypatch.setattr(replay, "MOST_REPLAYED_IF_PLAIN", 5)
    long = ask(play, "solve", method="astar", trace=True)["searches"][0]["trace"]
    assert (long["cost"], long["frontier"]["data"]) == (short["cost"], "")


def test_a_search_that_fails_plays_and_says_why(play, tmp_path):
    reply, names = run_python(play, tmp_path, **WALLED_IN, trace=True, method="bfs")
    search = reply["searches"][0]
    assert (search["found"], names["path"]) == (False, None)
    assert search["why"] == names["why"] == "The goal (0, 0) is cut off from the start (9, 3)."
    assert len(array(search["trace"]["cells"])) == names["grid"].passable.sum() - 1
    assert "cut off" in ask(play, "download", 400, **WALLED_IN, what="result")["error"]
    assert "on a wall" in ask(play, "solve", starts=[[4, 6]], trace=True)["summary"]


def test_only_the_page_that_was_opened_is_served(play):
    own = {"Origin": f"http://127.0.0.1:{play.port}"}
    for name, body in (("", None), ("shared/colours.js", None), ("api/setup", "{}")):
        assert send(play, name, body, own)[0] == 200
        for token in ("", play.token[:-1], play.token + "x"):
            assert send(play, name, body, own, token)[0] == 403
        for header in ({"Host": f"other.test:{play.port}"}, {"Origin": "http://other.test"}, {"Origin": "null"}):
            assert send(play, name, body, header)[0] == 403
    with Playground() as other:
        assert (other.token != play.token, other.server_address[0]) == (True, "127.0.0.1")


def test_a_request_names_no_file_and_carries_no_pickle_or_code(play):
    for name in ("../server.py", "shared/../../scene.py", "shared/document.py", "%2e%2e/server.py", __file__):
        assert send(play, name)[0] == 404
    assert send(play, "api/_open", "{}")[0] == 404
    for body in (pickle.dumps({"map": "small"}), b"[" * 100_000, b"[]"):
        assert send(play, "api/solve", body)[0] == 400
    for question in (
        {"map": str(ROOT / "examples/maze.txt")},
        {"method": "print(1)"},
        {"rules": {"os.getcwd": True}},
        {"rules": {"turn_cost": "1+1"}},
        {"rules": {"wall_breaks": 1.5}},
        {"weight": math.nan},
        {"starts": [[99, 0]]},
        {"starts": [[0, 0]] * 1001},
        {"goals": [[10**30, 0]]},
        {"edits": [{"paint": "wall", "cells": [[-1, 0]]}]},
        {"edits": [{"paint": "key", "cells": [[0, 0]], "value": "<b>"}]},
    ):
        assert ask(play, "solve", 400, **question)["error"]


def test_a_request_has_a_limit_of_size(play):
    status, body, _ = send(play, "api/solve", b"", {"Content-Length": str(server.MOST_BYTES + 1)})
    assert (status, b"4,000,000 bytes" in body) == (413, True)
    assert send(play, "api/solve", b"", {"Content-Length": "-1"})[0] == 411


@pytest.fixture
def endless(monkeypatch):
    """Makes `label` a kernel that never finishes. The event is set once it runs."""
    began = threading.Event()

    class Kernel:
        explored = 0

        def advance(self, budget):
            began.set()
            return threading.Event().wait(0.005)

    monkeypatch.setattr(gw, "label", lambda *_, **__: slices.run(Kernel(), 1))
    return began


@pytest.mark.parametrize("call", ["solve", "map"])
def test_a_newer_search_or_drawing_drops_the_search_before(play, endless, call):
    with ThreadPoolExecutor() as pool:
        older = pool.submit(ask, play, "solve", 409, view="regions")
        assert endless.wait(10)
        ask(play, call, edits=EDITS)
        assert "replaced" in older.result()["error"]


def test_a_search_that_is_too_large_is_refused_and_the_server_goes_on(play, endless, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(server, "MOST_SECONDS", 0.05)
        assert "too large" in ask(play, "solve", 422, view="regions")["error"]
    monkeypatch.setattr(gw, "label", lambda *_, **__: gw.Islands((10**6, 10**6)))
    assert ask(play, "solve", 422, view="regions")["error"]
    assert ask(play, "solve")["searches"][0]["found"]


def test_a_volume_a_huge_map_and_a_busy_port_are_refused(play):
    with pytest.raises(gw.GridwaveError, match="volume"):
        Playground(gw.Grid(np.ones((5, 5, 5), bool), moves=6))
    with pytest.raises(gw.GridwaveError, match="16,777,216 cells at most"):
        Playground(gw.Grid(np.ones((4097, 4096), bool)))
    with pytest.raises(gw.GridwaveError, match=f"Port {play.port}"):
        Playground(port=play.port)


def test_every_file_that_is_served_is_package_data(play):
    patterns = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["package-data"]["*"]
    assert play.files
    assert all(any(fnmatch(name, pattern) for pattern in patterns) for name in play.files)


@pytest.mark.skipif(os.name == "nt", reason="It sends SIGINT.")
def test_the_command_serves_a_map_until_ctrl_c():
    start = "import signal, gridwave.cli as c; signal.signal(signal.SIGINT, signal.default_int_handler); c.main()"
    words = [sys.executable, "-c", start, "play", ROOT / "examples/maze.txt", "--no-browser", "--moves", "8"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = urlsplit(process.stdout.readline().split()[-1])
            play = type("Served", (), {"port": address.port, "token": address.path.strip("/")})
            assert ask(play, "setup")["maps"][0] == {"id": "own", "title": "maze.txt"}
            assert "maze.txt', moves=" in ask(play, "solve")["python"]
            process.send_signal(signal.SIGINT)
            assert (process.wait(10), process.stderr.read().strip()) == (130, "")
        finally:
            process.kill()
