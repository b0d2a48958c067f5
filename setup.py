"""Compiles the kernels, a module for each folder of them. Everything else about the package is in pyproject.toml."""

import os
import sys
from pathlib import Path

import numpy
from Cython.Build import cythonize
from setuptools import Extension, setup

KERNELS = Path("src/gridwave/_kernels")
# A fused multiply-add rounds differently, and one call must give one result on every CPU.
# MSVC fuses nothing unless asked. The last two flags change no result; they let loops be vectorised.
FLAGS = (
    ["/O2"] if sys.platform == "win32" else ["-O3", "-g0", "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math"]
)
# For `make sanitize`. These come last, so they win.
EXTRA_FLAGS = os.environ.get("GRIDWAVE_CFLAGS", "").split()

extensions = [
    Extension(
        f"gridwave._kernels.{source.stem}",
        [source.as_posix()],
        include_dirs=[KERNELS.as_posix(), numpy.get_include()],
        depends=[header.as_posix() for header in KERNELS.rglob("*.h")],
        define_macros=[("NPY_NO_DEPRECATED_API", "NPY_1_7_API_VERSION")],
        extra_compile_args=FLAGS + EXTRA_FLAGS,
        extra_link_args=EXTRA_FLAGS,
    )
    for source in sorted(KERNELS.glob("*.pyx"))
]

setup(
    ext_modules=cythonize(
        extensions,
        # Elsewhere a new process would start by running this file again.
        nthreads=os.cpu_count() if sys.platform == "linux" and sys.version_info < (3, 14) else 0,
        build_dir="build/cython",
        include_path=["src"],
        compiler_directives={
            "language_level": 3,
            "boundscheck": False,
            "wraparound": False,
            "cdivision": True,
            "auto_pickle": False,
            "freethreading_compatible": True,
            # Plain built-in functions compile sooner than Cython's own, and these keep their signatures.
            "binding": False,
            "embedsignature": True,
            "embedsignature.format": "clinic",
            "emit_code_comments": False,
        },
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
