"""On Windows, ~ and * are expanded in the names of files, and nowhere else."""

import os
import subprocess
import sys

import pytest
from cli.running import result

import gridwave as gw

# Click asks os.name when it reads the process's own arguments.
AS_ON_WINDOWS = """
import os, types, click.core
from gridwave.cli import main, values
click.core.os = types.SimpleNamespace(**vars(os) | {"name": "nt"})
values._IS_WINDOWS = True
main()
"""


def test_tiles_are_taken_as_typed(tmp_path):
    (tmp_path / "map.txt").write_text("S~G\n***\n")
    command = [sys.executable, "-c", AS_ON_WINDOWS, "path", "map.txt", "--costs", "~=5", "--walls", "*", "--to", "~"]
    environment = os.environ | {"PYTHONPATH": os.path.dirname(gw.__path__[0])}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=60)
    assert (done.stderr, done.stdout.splitlines()[-1]) == ("", "1 move from (0, 0) to (0, 1), cost 5")


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setattr("gridwave.cli.values._IS_WINDOWS", True)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / "short.txt").write_text("S.G")
    return tmp_path / "home"


@pytest.mark.parametrize("name", ["~/short.txt", "$HOME/short.txt", "~/sh*.txt"])
def test_a_file_is_found(run, home, name):
    assert result(run(f"path {name} --json --out ~/path.csv"))["steps"] == 2
    assert (home / "path.csv").exists()


def test_a_name_that_exists_is_no_pattern(run, home):
    (home / "a1.txt").write_text("SG")
    (home / "a[1].txt").write_text("S..G")
    assert result(run("path ~/a[1].txt --json"))["steps"] == 3
    assert "matches 3 files" in run("path ~/*.txt")[2]
