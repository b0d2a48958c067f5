"""A plain search starts quickly, since it loads no library that it has no use for."""

import subprocess
import sys

SCRIPT = """
import atexit, sys
before = set(sys.modules)
from gridwave.cli import main
atexit.register(lambda: print(*set(sys.modules) - before))
main(["path", "-"])
"""


def test_a_plain_path_needs_only_numpy_and_click():
    loaded = subprocess.check_output([sys.executable, "-c", SCRIPT], input="#####\n#S.G#\n#####", text=True)
    modules = loaded.splitlines()[-1].split()
    libraries = {name.partition(".")[0] for name in modules if not name.startswith(("_", "cython"))}
    assert libraries - sys.stdlib_module_names == {"click", "gridwave", "lazy_loader", "numpy"}
    assert "numpy.ma" not in modules
