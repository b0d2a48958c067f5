"""Start-up, and memory and time on huge maps. Each job runs in a process of its own, on Linux."""

import json
import os
import resource
import signal
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import numpy as np
from harness import duration, judge, race

import gridwave as gw

SIDE = 20_000
ENDS = (0, 0), (SIDE - 1, SIDE - 1)
JOBS = {
    "path": lambda mask: gw.shortest_path(mask, *ENDS).cost,
    "edge path": lambda mask: gw.shortest_path(mask, ENDS[0], (0, SIDE - 1)).cost,
    "bfs path": lambda mask: gw.shortest_path(mask, *ENDS, method="bfs").cost,
    "octile path": lambda mask: gw.shortest_path(mask, *ENDS, moves="octile").cost,
    "field": lambda mask: gw.distance_field(mask, np.array(mask.shape) // 2),
    "label": lambda mask: gw.label(mask),
    "reachable": lambda mask: gw.reachable(mask, ENDS[0]),
}


def scattered(side, walls):
    """Random walls, but none near the corners or the centre."""
    mask, rng = np.ones((side, side), bool), np.random.default_rng(int(os.environ.get("BENCH_SEED", "1")))
    for row in mask if walls else []:
        row[:] = rng.random(side, np.float32) >= walls
    for at in (0, side // 2 - 10, side - 20):
        mask[at : at + 20, at : at + 20] = True
    mask[:20, -20:] = True
    return mask


def resident(figure):
    return int(Path("/proc/self/status").read_text().split(figure)[1].split()[0]) * 1024


def in_child(function, *arguments):
    return json.loads(subprocess.check_output([sys.executable, __file__, function.__name__, json.dumps(arguments)]))


def measure(job, walls):
    mask = scattered(SIDE, walls)
    Path("/proc/self/clear_refs").write_text("5")  # forget the peak so far
    before, began = resident("VmRSS:"), time.perf_counter()
    result = JOBS[job](mask)
    seconds, peak = time.perf_counter() - began, resident("VmHWM:") - before
    if job == "field" and not walls:
        assert result.distance[0, 0] == SIDE
    assert (
        "path" not in job
        or walls
        or np.isclose(result, (SIDE - 1) * {"octile path": 2**0.5, "edge path": 1}.get(job, 2))
    )
    del result
    # A virtual machine may be slow to hand out memory that it hasn't used lately, so take the best of several.
    return peak, min(seconds, *race(lambda: JOBS[job](mask), rounds=3)) if job in ("field", "label") else seconds


def memory():
    """20,000², peak above the input array"""
    for walls in (0, 0.25):
        times = {}
        for job in JOBS if not walls else [job for job in JOBS if job != "octile path"]:
            name, (peak, seconds) = f"{job}, {walls:.0%} walls", in_child(measure, job, walls)
            times[job] = seconds
            estimate = gw.estimate((SIDE, SIDE), job.split()[-1], moves="octile" if "octile" in job else 4)
            assert estimate.worst >= peak, f"{name}: the estimate's worst case is below the peak"
            if job in ("field", "label"):
                judge(f"{name}, over its output", peak / (4 * SIDE**2), most=1.25, detail=duration(seconds))
                judge("  the typical estimate is off by", 100 * abs(estimate.typical / peak - 1), most=25, unit="%")
            else:
                most = 200 if job == "path" else 300 if "path" in job else None
                judge(name, peak / 1e6, most=most, unit=" MB", detail=duration(seconds))
            if job == "field":
                small = scattered(2048, walls)
                (quick,) = race(lambda: JOBS["field"](small), rounds=9)
                judge("  time a cell, over that at 2048²", seconds / SIDE**2 / (quick / 2048**2), most=2)
        for job in ("path", "edge path"):
            judge(f"{job}, over the field's time", times[job] / times["field"], most=0.5)


def measure_volume(job):
    """On caves that repeat, since smoothing so much noise would take minutes."""
    from scipy import ndimage

    smooth = ndimage.gaussian_filter(np.random.default_rng(1).random((175,) * 3), 4, mode="wrap")
    mask = np.tile(smooth > np.quantile(smooth, 1 / 3), (4, 4, 4))
    source = tuple(350 + int(place) for place in np.unravel_index(smooth.argmax(), smooth.shape))
    Path("/proc/self/clear_refs").write_text("5")
    before, began = resident("VmRSS:"), time.perf_counter()
    if job == "field":
        result = gw.distance_field(mask, source)
    else:
        result = gw.label(mask) if job == "label" else gw.shortest_path(mask, source, tuple(np.subtract(source, 175)))
    seconds, peak = time.perf_counter() - began, resident("VmHWM:") - before
    assert result.reached.mean() > 0.6 if job == "field" else result
    return peak, seconds


def volume_memory():
    """700³ of caves, peak above the input array"""
    for job in ("field", "label", "path"):
        peak, seconds = in_child(measure_volume, job)
        assert gw.estimate((700,) * 3, job).worst >= peak, f"{job}: the estimate's worst case is below the peak"
        if job == "path":
            judge("path across a quarter of it", peak / 1e6, unit=" MB", detail=duration(seconds))
        else:
            judge(f"{job}, over its output", peak / (4 * 700**3), most=1.3, detail=duration(seconds))


def refusal():
    resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))
    began = time.perf_counter()
    try:
        gw.distance_field(np.broadcast_to(True, (SIDE, SIDE)), ENDS[0])
    except gw.GridwaveError:
        return time.perf_counter() - began


def interruption():
    """The longest that any of these calls keeps Ctrl-C waiting: a timer's signal is handled just as that is."""
    mask = scattered(SIDE, 0.25)
    part = gw.Grid(mask[:6000, :6000])
    priced, corner = gw.Grid.from_cost(1 + 9 * mask[:6000, :6000]), (5999, 5999)
    calls = {name: (lambda job=job: job(mask)) for name, job in JOBS.items() if name != "octile path"} | {
        "nearest": lambda: gw.distance_field(part, ENDS[0]).nearest,
        "areas": lambda: gw.label(mask).areas,
        "jump points": lambda: gw.shortest_path(part, ENDS[0], part.nearest_open(corner), moves="octile"),
        "costs": lambda: gw.shortest_path(priced, ENDS[0], corner),
        "rules": lambda: gw.distance_field(part, ENDS[0], rules=gw.rules.Turns(1), max_cost=3000),
        "many sources": lambda: gw.distance_field(np.ones(part.shape, bool), ~part.passable),
        "clearance": lambda: gw.clearance(mask),
        "inflate": lambda: gw.inflate(part, 3),
        "holes": lambda: gw.fill_holes(mask),
    }
    return longest_wait(calls)


def interruption_among_ends():
    """The same, with nine million sources, starts, goals or targets."""
    mask = np.ones((3003, 3000), bool)
    mask[3000, 1:] = False
    grid, priced = gw.Grid(mask), gw.Grid.from_cost(np.where(mask, 1 + 9 * scattered(3003, 0.25)[:, :3000], np.inf))
    many, far, turns = np.argwhere(mask[:3000]), (3002, 2999), gw.rules.Turns(1)
    tuples, initial = list(zip(*many.T.tolist(), strict=True)), np.random.default_rng(1).random(len(many))
    calls = {
        "starts": lambda: gw.shortest_path(grid, many, far),
        "goals": lambda: gw.shortest_path(grid, far, many),
        "goals as tuples": lambda: gw.shortest_path(grid, far, tuples),
        "starts and goals": lambda: gw.shortest_path(grid, many, many),
        "jump points": lambda: gw.shortest_path(grid, many, many, moves="octile", method="jps"),
        "starts over costs": lambda: gw.shortest_path(priced, many, far),
        "goals over costs": lambda: gw.shortest_path(priced, far, many),
        "goals of a trace": lambda: gw.shortest_path(grid, far, many, trace=True),
        "goals under rules": lambda: gw.shortest_path(grid, far, many, rules=turns),
        "starts under rules": lambda: gw.shortest_path(grid, many, far, rules=gw.rules.WallBreaks(1)),
        "corridor": lambda: gw.corridor(grid, far, many),
        "approach": lambda: gw.approach(grid, far, many, max_cost=9),
        "sources": lambda: gw.distance_field(grid, many).nearest,
        "sources with starting costs": lambda: gw.distance_field(priced, many, initial=initial).nearest,
        "layers": lambda: next(gw.distance_field(grid, far).layers()),
        "reachable": lambda: gw.reachable(grid, many, avoid=many[::2]),
        "targets": lambda: gw.distance_matrix(grid, far, many, avoid=[(3001, 9)]),
    }
    return longest_wait(calls)


def longest_wait(calls):
    """The most CPU time between two looks for a signal, and the name of the call that took it."""
    stamps, waits = [], {}
    signal.signal(signal.SIGALRM, lambda *_: stamps.append(time.thread_time()))
    signal.setitimer(signal.ITIMER_REAL, 0.01, 0.01)
    for name, call in calls.items():
        stamps[:] = [time.thread_time()]
        call()
        waits[name] = np.diff([*stamps, time.thread_time()]).max()
    signal.setitimer(signal.ITIMER_REAL, 0)
    return max(zip(waits.values(), waits, strict=True))


def limits():
    """Refusing a job, and stopping one"""
    judge("a 1.6 GB field, with 1 GB of addresses", in_child(refusal), most=1, unit=" s")
    wait, name = in_child(interruption)
    judge("the longest wait for Ctrl-C", wait, most=0.5, unit=" s", detail=name)
    wait, name = in_child(interruption_among_ends)
    judge("  among nine million ends", wait, most=0.5, unit=" s", detail=name)


def on_cluster(side, limit):
    import dask.array as da
    import psutil
    import zarr
    from distributed import Client

    done, peaks = threading.Event(), [0]
    mask = da.random.default_rng(1).random((side, side), dtype=np.float32, chunks=2000) > 0.25
    options = {"n_workers": 2, "threads_per_worker": 1, "memory_limit": limit, "dashboard_address": None}
    with tempfile.TemporaryDirectory() as folder, Client(**options) as client:
        processes = [psutil.Process(pid) for pid in [os.getpid(), *client.run(os.getpid).values()]]

        def watch():
            while not done.wait(0.1):
                peaks.append(max(process.memory_info().rss for process in processes))

        mask.to_zarr(f"{folder}/map.zarr")
        threading.Thread(target=watch, daemon=True).start()
        sources, began = (
            [(side // 2, side // 2 + i) for i in range(9) if mask[side // 2, side // 2 + i]],
            time.perf_counter(),
        )
        gw.distributed.distance_field(f"{folder}/map.zarr", sources).to_zarr(f"{folder}/field.zarr")
        seconds = time.perf_counter() - began
        done.set()
        expected = gw.distance_field(zarr.load(f"{folder}/map.zarr"), sources).distance
        assert np.array_equal(zarr.load(f"{folder}/field.zarr"), expected)
    return seconds, max(peaks)


def cluster():
    """A field on two Dask workers of 450 MB each"""
    side, limit = 22_000, 450_000_000
    seconds, peak = in_child(on_cluster, side, limit)
    judge(f"{side:,}², over the workers' memory", 4 * side**2 / (2 * limit), least=2, detail=duration(seconds))
    judge("the largest process", peak / 1e6, unit=" MB")


def start_up():
    """A whole run of the command line on a small maze"""
    maze = Path(__file__).parents[1] / "examples" / "maze.txt"
    ours, theirs = race(
        lambda: subprocess.check_output([Path(sys.executable).with_name("gridwave"), "path", maze]),
        lambda: subprocess.check_output([sys.executable, "-c", "import numpy"]),
        rounds=15,
    )
    judge("over importing NumPy", ours / theirs, most=2, detail=f"{duration(ours)} against {duration(theirs)}")


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*json.loads(sys.argv[2]))))
