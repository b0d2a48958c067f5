"""Chooses from the table of kernels: of those that may take a problem, the first that pays.

Every choice is made here, from the problem alone, so one call gives one result.
"""

from functools import lru_cache, partial
from typing import Any

from gridwave.errors import InputError, option
from gridwave.grid.moves import refusal_of_any
from gridwave.search.choosing.features import Feature, Features
from gridwave.search.choosing.giving_way import GaveWayError
from gridwave.search.choosing.kernel_table import KERNELS, AnyQuery, Job, Kernel
from gridwave.search.choosing.methods import InexactError, check_method
from gridwave.search.paths.textbook import textbook

_IN_ANY_DIRECTION = {Job.PATH: Job.ANY_PATH, Job.FIELD: Job.ANY_FIELD}  # reaching and labelling don't change


@lru_cache(maxsize=256)
def _supporting(job: Job, features: Features) -> list[Kernel]:
    if Feature.ANY_DIRECTION in features:
        job, features = _IN_ANY_DIRECTION.get(job, job), features - {Feature.ANY_DIRECTION}
    return [kernel for kernel in KERNELS if kernel.answers is job and kernel.lists(features)]


def eligible(job: Job, query: AnyQuery) -> list[Kernel]:
    """Every kernel that would give the right answer."""
    return [kernel for kernel in _supporting(job, query.features) if not kernel.fits or kernel.fits(query)]


def general(job: Job) -> Kernel:
    return next(kernel for kernel in KERNELS if kernel.answers is job and kernel.supports is None)


def choose(job: Job, query: AnyQuery, method: str = "auto") -> Kernel:
    if isinstance(method, str) and method == "auto":
        for kernel in _supporting(job, query.features):
            if (not kernel.fits or kernel.fits(query)) and (not kernel.pays or kernel.pays(query)):
                return kernel
    check_method(method)
    if Feature.ANY_DIRECTION in query.features:
        raise _unfit_for_any(query) if method == "auto" else refusal_of_any(option("method", method))
    for kernel in eligible(job, query):
        if kernel.method == method:
            return kernel
    named = [kernel for kernel in KERNELS if kernel.method == method]
    lacking = sorted(query.features - (named[-1].supports or query.features))
    raise InexactError.of(method, f"{named[-1].needs}, and this search has {' and '.join(lacking)}")


def _unfit_for_any(query: AnyQuery) -> InputError:
    """The refusal names the features that the closest kernel doesn't support."""
    features = query.features - {Feature.ANY_DIRECTION}
    if Feature.MOVE_COSTS in features:  # a user's own were refused with the grid
        return refusal_of_any("a projection that distorts each cell differently")
    gaps = [features - (kernel.supports or features) for kernel in KERNELS if kernel.answers is Job.ANY_FIELD]
    lacking = min(map(sorted, gaps), key=len) if gaps else sorted(features)
    return refusal_of_any(f"a map with {' and '.join(lacking)}" if lacking else "a map of this size or range of costs")


def traced(kernel: Kernel) -> Kernel:
    """The textbook search that a kernel for paths is a quick form of."""
    return kernel._replace(solve=partial(textbook, method=kernel.method or kernel.traced_as))


def solve(job: Job, query: AnyQuery) -> Any:
    """Run the first kernel that pays, or if that gives way, the next."""
    return solve_with(choose(job, query), query)


def solve_with(kernel: Kernel, query: AnyQuery) -> Any:
    """If the kernel gives way, the next that pays takes over. There is always one, as general kernels never do."""
    while True:
        try:
            return kernel.solve(query)
        except GaveWayError:
            kernels = eligible(kernel.answers, query)
            kernel = next(each for each in kernels[kernels.index(kernel) + 1 :] if not each.pays or each.pays(query))
