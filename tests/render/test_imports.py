"""Start-up has no room for parts of render that a command doesn't use."""

import subprocess
import sys


def test_a_small_maze_loads_only_what_plain_text_needs(tmp_path):
    (tmp_path / "maze.txt").write_text("S.#\n..G\n")
    command = [sys.executable, "-X", "importtime", "-m", "gridwave", "path", str(tmp_path / "maze.txt")]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "gridwave.render.text" in loaded
    unused = "images page model.colours model.layers model.fences model.links model.marks text.maze text.terminal"
    for part in unused.split():
        assert f"gridwave.render.{part}" not in loaded
