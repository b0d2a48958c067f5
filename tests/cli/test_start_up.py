"""A plain search loads no code that it has no use for."""

import subprocess
import sys

UNUSED = [
    "cli.no_path",
    "cli.pictured_maze",
    "cli.snapping",
    "formats.array_files",
    "formats.lines",
    "formats.polygons",
]
SCRIPT = """
import atexit, sys
from gridwave.cli import main
atexit.register(lambda: print(*sys.modules))
main(["path", "-"])
"""


def test_what_a_plain_path_loads():
    loaded = subprocess.check_output([sys.executable, "-c", SCRIPT], input="#####\n#S.G#\n#####", text=True).split()
    assert "gridwave.cli.path" in loaded
    assert not {f"gridwave.{name}" for name in UNUSED} & set(loaded)
    assert "numpy.ma" not in loaded
