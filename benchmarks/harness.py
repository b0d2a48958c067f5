"""Timing and reporting. A figure is a ratio from one run: the peer's time over ours, best of several."""

import math
import statistics
from functools import partial
from time import perf_counter

import gridwave as gw

# Figures are for one thread, unless a benchmark asks for more.
gw.distance_field = partial(gw.distance_field, workers=1)

missed = []


def race(*calls, rounds=5):
    """The best time of each call, taken in turns so that all meet the same conditions.

    A quick race goes on for a second. On a shared machine, a few short rounds may all be disturbed for one side.
    """
    best, end = [math.inf] * len(calls), perf_counter() + 1
    while rounds > 0 or perf_counter() < end:
        rounds -= 1
        for index, call in enumerate(calls):
            began = perf_counter()
            call()
            best[index] = min(best[index], perf_counter() - began)
    return best


def duration(seconds):
    for unit, size in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e9:.3g} ns"


def judge(name, figure, *, least=None, most=None, goal=None, unit="×", detail=""):
    """Print a figure, beside its bar if it has one. Missing a bar fails the run; a `goal` is only aimed at."""
    bar = ""
    if least is not None or most is not None:
        met = figure >= least if most is None else figure <= most
        bar = f"at {'least' if most is None else 'most'} {least if most is None else most:g}{unit}"
        bar += "" if met else "  MISSED"
        missed.extend([] if met else [name])
    if goal is not None:
        bar += f"  (goal {goal:g}{unit}{'' if figure >= goal else ', not met'})"
    print(f"  {name:<40} {detail:<44} {figure:>8.2f}{unit:<3} {bar}", flush=True)
    return figure


def compare(name, ours, peers, *, least=None, goal=None, rounds=5, calls=1):
    """Race our call against each of `peers`, a dict by name, and report against the fastest."""
    mine, *theirs = (time / calls for time in race(ours, *peers.values(), rounds=rounds))
    best, peer = min(zip(theirs, peers, strict=True))
    return judge(name, best / mine, least=least, goal=goal, detail=f"{duration(mine)} against {duration(best)}, {peer}")


def overall(ratios, least, goal=None):
    judge("geometric mean", statistics.geometric_mean(ratios), least=least, goal=goal)


def growth(call_at):
    """Judge the time at ten times the cells. `call_at(share)` returns the call for that share of the full size."""
    small, large = race(call_at(0.1), call_at(1), rounds=9)
    return judge(
        "  at ten times the cells", large / small, most=15, detail=f"{duration(large)} against {duration(small)}"
    )
