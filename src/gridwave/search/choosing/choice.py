"""Chooses from the table of kernels: of those that may take a problem, the first that pays.

Every choice is made here, from the problem alone, so one call gives one result.
"""

from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

from gridwave.search.features import Features
from gridwave.search.kernel_table import KERNELS, Kernel, Query
from gridwave.search.kernel_table import Job as Job
from gridwave.search.methods import InexactError, check_method
from gridwave.search.states.bfs import GaveWayError


@lru_cache(maxsize=256)
def _supporting(job: Job, features: Features) -> list[Kernel]:
    return [kernel for kernel in KERNELS if kernel.answers is job and kernel.lists(features)]


def eligible(job: Job, query: Query) -> list[Kernel]:
    """Every kernel that would give the right answer."""
    return [kernel for kernel in _supporting(job, query.features) if not kernel.fits or kernel.fits(query)]


def general(job: Job) -> Kernel:
    return next(kernel for kernel in KERNELS if kernel.answers is job and kernel.supports is None)


def choose(job: Job, query: Query, method: str = "auto") -> Kernel:
    if isinstance(method, str) and method == "auto":
        for kernel in _supporting(job, query.features):
            if (not kernel.fits or kernel.fits(query)) and (not kernel.pays or kernel.pays(query)):
                return kernel
    check_method(method)
    for kernel in eligible(job, query):
        if kernel.method == method:
            return kernel
    named = [kernel for kernel in KERNELS if kernel.method == method]
    lacking = sorted(query.features - (named[-1].supports or query.features))
    raise InexactError.of(method, f"{named[-1].needs}, and this search has {' and '.join(lacking)}")


def traced(kernel: Kernel) -> Kernel:
    """The textbook search that a kernel for paths is a quick form of."""
    from gridwave.search.paths.textbook import textbook

    return replace(kernel, solve=partial(textbook, method=kernel.method or kernel.traced_as))


def solve(job: Job, query: Query) -> Any:
    """Run the first kernel that pays, or if that gives way, the next."""
    for kernel in eligible(job, query):
        if not kernel.pays or kernel.pays(query):
            try:
                return kernel.solve(query)
            except GaveWayError:
                continue
    raise AssertionError("A general kernel takes every problem.")
