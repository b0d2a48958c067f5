"""timed_path against its plain twin, and on cases worked by hand."""

import math
import pickle
from itertools import pairwise

import numpy as np
import pytest
from support import KINDS, VOLUME_KINDS, grid_of, open_cells, pick, random_mask, random_moves, random_sides, seeds

import gridwave as gw
from gridwave import reference
from gridwave.agents.obstacles import sorted_rows
from gridwave.errors import BoundsError, InputError, TooLargeError
from gridwave.grid.moves import stagger
from gridwave.grid.space import Space

SHAPES = [(1, 1), (1, 9), (2, 2), (2, 5), (3, 3), (4, 4), (5, 6), (7, 11), (2, 66)]
SHAPES += [(2, 2, 2), (3, 3, 3), (1, 4, 5), (3, 4, 6)]
ROW = grid_of("...")


def masks_of(*texts):
    return np.array([[[char == "x" for char in row] for row in text.split("/")] for text in texts])


def random_tick_grid(rng):
    shape = pick(rng, SHAPES)
    moves = random_moves(rng, shape, KINDS if len(shape) == 2 else VOLUME_KINDS)
    grid = gw.Grid(random_mask(rng, shape), moves=moves)
    if len(shape) == 2 and rng.random() < 0.3:
        grid = grid.with_fences(*random_sides(rng, grid, 0.1), one_way=rng.random() < 0.5)
    if rng.random() < 0.3:
        grid = grid.with_links(*rng.integers(0, shape, (2, 3, len(shape))), one_way=rng.random() < 0.5)
    return grid


def delayed(grid, walk, ticks):
    path = gw.Path(Space(grid.shape, grid.moves), np.array(walk), 0, "", 0)
    path.depart = ticks
    return path


def random_walk(rng, grid):
    cells = open_cells(rng, grid, 1)
    for _ in range(rng.integers(14)):
        step = pick(rng, [cells[-1], *(cell for cell, _ in reference.neighbours(grid, cells[-1]))])
        cells += [step] * pick(rng, [1, 1, 1, 1, 5])
    return cells


def midpoint(grid, here, there):
    """In half cells. None for a step that is no diagonal of a square or cube."""
    step = np.subtract(there, here)
    sides = np.array(grid.shape)
    step = np.where(grid.moves.wrap & (abs(step) > 1) & (abs(step) == sides - 1), -np.sign(step), step)
    if abs(step).max() > 1 or abs(step).sum() < 2 or any(stagger(grid.moves)):
        return None
    return ((2 * np.array(here) + step) % (2 * sides)).tolist()


def check_legal(grid, path, others, blocked, repeat, stay):
    cells = list(path) + [path[-1]] * 100 * stay
    for tick, cell in enumerate(cells, path.depart):
        assert not len(blocked) or not blocked[tick % len(blocked) if repeat else min(tick, len(blocked) - 1)][cell]
        assert all(other[min(tick, len(other) - 1)] != cell for other in others)
    for tick, (here, there) in enumerate(pairwise(path), path.depart):
        assert here == there or there in [cell for cell, _ in reference.neighbours(grid, here)]
        steps = [other[tick : tick + 2] for other in others if tick + 1 < len(other)]
        assert [there, here] not in steps
        if steps and (middle := midpoint(grid, here, there)):
            assert middle not in [midpoint(grid, *step) for step in steps]


@pytest.mark.parametrize("kind", ["masks", "others", "both"])
@seeds(40)
def test_it_arrives_when_its_twin_does_by_a_legal_path(kind, seed):
    rng = np.random.default_rng([seed, len(kind)])
    for _ in range(8):
        grid = random_tick_grid(rng)
        starts, goals = (open_cells(rng, grid, pick(rng, [1, 1, 1, 3])) for _ in range(2))
        walks = [random_walk(rng, grid) for _ in range(0 if kind == "masks" else pick(rng, [0, 1, 2, 4, 8]))]
        delays = [pick(rng, [0, 0, 3]) for _ in walks]
        paths = [delayed(grid, walk, delay) if delay else walk for walk, delay in zip(walks, delays, strict=True)]
        others = [walk[:1] * delay + walk for walk, delay in zip(walks, delays, strict=True)]
        count = 0 if kind == "others" else pick(rng, [1, 2, 3, 7, 12])
        blocked = rng.random((count, *grid.shape)) < pick(rng, [0.05, 0.2, 0.4])
        options = {"repeat": rng.random() < 0.6, "depart": pick(rng, [0, 0, 2, 17]), "stay": rng.random() < 0.3}
        shut = [set(map(tuple, np.argwhere(mask).tolist())) for mask in blocked]
        ticks = reference.timed_wave(grid, starts, goals, others, shut, **options)

        for max_cost in [None] if not ticks else [None, ticks, ticks - 1]:
            path = gw.timed_path(grid, starts, goals, others=paths, blocked=blocked, max_cost=max_cost, **options)
            if ticks is None or max_cost == ticks - 1:
                assert path is None
                continue
            assert (path.cost, path.steps, path.depart) == (ticks, ticks, options["depart"])
            assert path[0] in starts
            assert path[-1] in goals
            assert math.isfinite(path.length)
            check_legal(grid, path, others, blocked, options["repeat"], options["stay"])


@seeds(20)
def test_both_searches_agree_over_many_laps_of_a_storm(seed):
    rng = np.random.default_rng(seed)
    mask = np.ones((3, 60), bool)
    mask[-1] = False
    for _ in range(20):
        blocked = rng.random((pick(rng, [4, 9, 30]), *mask.shape)) < pick(rng, [0.15, 0.25, 0.35])
        blocked[:, 0, 0] = False
        # Someone who stands in the wall is in nobody's way, but calls for the other search.
        wave, intervals = (
            gw.timed_path(mask, (0, 0), (1, 59), blocked=blocked, repeat=True, others=others)
            for others in ([], [[(2, 0)]])
        )
        assert (wave and wave.cost) == (intervals and intervals.cost)


@pytest.mark.parametrize("others", [[], [[(1, 0)]]])
def test_it_waits_for_a_cell_to_open_and_ends_if_it_never_does(others):
    grid = grid_of(".../.##")
    path = gw.timed_path(grid, (0, 0), (0, 2), blocked=masks_of(".../...", *[".x./..."] * 2, ".../..."), others=others)
    assert (path.cost, path.length, list(path)) == (4, 2, [(0, 0)] * 3 + [(0, 1), (0, 2)])
    cycle = masks_of(".x./...", ".xx/...")
    assert gw.timed_path(grid, (0, 0), (0, 2), blocked=cycle, repeat=True, others=others) is None


def test_it_follows_but_neither_swaps_nor_crosses():
    assert gw.timed_path(grid_of("...."), (0, 0), (0, 2), others=[[(0, 1), (0, 2), (0, 3)]]).cost == 2
    assert gw.timed_path(grid_of(".."), (0, 0), (0, 1), others=[[(0, 1), (0, 0)]]) is None
    assert gw.timed_path(grid_of("../.."), (0, 0), (1, 1), others=[[(0, 1), (1, 0)]], moves=8).cost == 2
    assert (
        gw.timed_path(np.ones((2, 2, 2), bool), (0, 0, 0), (1, 1, 1), others=[[(0, 0, 1), (1, 1, 0)]], moves=26).cost
        == 2
    )


def test_a_long_wait_costs_nothing_to_search():
    grid, late = grid_of(".../#.#"), 10**12
    door = gw.timed_path(grid, (0, 1), (1, 1), depart=late)
    path = gw.timed_path(grid, (0, 0), (0, 2), others=[door], depart=late - 10**5)
    assert (path.cost, path.length) == (10**5 + 2, 2)
    assert path.explored < 5
    assert gw.timed_path(grid, (0, 0), (0, 2), others=door, max_cost=10**9) is None
    with pytest.raises(TooLargeError, match="A path of 1,000,000,000,002 ticks"):
        np.asarray(gw.timed_path(grid, (0, 0), (0, 2), others=[door]))


def test_length_goes_by_the_grids_moves_and_skips_waits_and_links():
    grid = grid_of("..#./..#.", moves="octile").with_links((1, 1), (1, 3))
    for obstacle in ({"others": [[(1, 3)] * 4 + [(0, 3)]]}, {"blocked": masks_of(*["..../...x"] * 4, "..../....")}):
        path = gw.timed_path(grid, (0, 0), (1, 3), **obstacle)
        assert (path.cost, path.length) == (4, math.sqrt(2))


def test_a_path_keeps_its_departure():
    path = gw.timed_path(ROW, (0, 0), (0, 2), depart=7)
    assert pickle.loads(pickle.dumps(path)) == path != gw.shortest_path(ROW, (0, 0), (0, 2))
    assert gw.timed_path(ROW, (0, 0), (0, 2)) == gw.shortest_path(ROW, (0, 0), (0, 2))
    assert "from tick 7" in repr(path)


def test_masks_come_in_any_form():
    masks = masks_of("...", ".x.", ".x.", "...")
    for blocked in (list(masks), masks.tolist(), np.asfortranarray(masks), masks[::-1]):
        assert gw.timed_path(ROW, (0, 0), (0, 2), blocked=blocked).cost == 4
    assert gw.timed_path(ROW, (0, 0), (0, 2), blocked=masks[1]) is None
    assert gw.timed_path(ROW, (0, 0), (0, 2), blocked=[], repeat=True).cost == 2


@pytest.mark.parametrize("obstacle", [{"others": [[(399, 399)]]}, {"blocked": np.pad([[True]], (399, 0))}])
def test_progress_is_reported_and_can_stop_it(obstacle):
    def interrupt(done, total):
        assert 0 < done < total
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        gw.timed_path(np.ones((400, 400), bool), (0, 0), (399, 399), progress=interrupt, **obstacle)


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"blocked": np.zeros((2, 3, 1), bool)}, InputError, r"\(1, 3\).*got the shape \(2, 3, 1\)"),
        ({"blocked": [np.zeros((1, 3), bool), np.zeros((1, 4), bool)]}, InputError, r"got the shape \(1, 4\)"),
        ({"blocked": np.zeros((2, 1, 3))}, InputError, "float64"),
        ({"blocked": len}, InputError, "boolean mask"),
        ({"blocked": [[[True], [True, False]]]}, InputError, "boolean mask"),
        ({"others": [(0, 1), (0, 2)]}, InputError, r"others=\[path\]"),
        ({"others": [[]]}, InputError, "a cell for each tick"),
        ({"others": [None]}, InputError, r"others\[0\]"),
        ({"others": [{(0, 1), (0, 2)}]}, InputError, "a cell for each tick"),
        ({"others": 3}, InputError, "a list of paths"),
        ({"others": [[(0, 1)], [(0, 3)]]}, BoundsError, r"others\[1\] \(0, 3\) is off the map"),
        ({"depart": -1}, InputError, "depart"),
        ({"depart": 1.5}, InputError, "depart"),
        ({"depart": 2**70}, InputError, "at most"),
        ({"max_cost": -1}, InputError, "max_cost"),
    ],
)
def test_bad_input_is_named(options, error, words):
    with pytest.raises(error, match=words):
        gw.timed_path(ROW, (0, 0), (0, 2), **options)


def test_priced_steps_are_refused():
    for grid in (gw.Grid.from_cost([[1, 2, 1]]), ROW.with_links((0, 0), (0, 2), 2)):
        with pytest.raises(InputError, match="one tick"):
            gw.timed_path(grid, (0, 0), (0, 2))


@seeds(40)
def test_among_opening_times_it_arrives_when_its_twin_does(seed):
    rng = np.random.default_rng(seed)
    for _ in range(8):
        grid = random_tick_grid(rng)
        starts, goals = (open_cells(rng, grid, pick(rng, [1, 3])) for _ in range(2))
        others = [random_walk(rng, grid) for _ in range(pick(rng, [0, 0, 1, 3]))]
        blocked = rng.random((pick(rng, [0, 0, 2, 5]), *grid.shape)) < 0.15
        times = {
            "opens": rng.choice([0] * 9 + [-3, 2, 4.5, 11, 30, math.inf], grid.shape),
            "closes": rng.choice([math.inf] * 7 + [0, 3, 6.5, 12, 31, 40], grid.shape),
        }
        times.pop(pick(rng, ["opens", "closes", None, None]), None)
        options = {"repeat": rng.random() < 0.6, "depart": pick(rng, [0, 0, 2, 17]), "stay": rng.random() < 0.3}
        shut = [set(map(tuple, np.argwhere(mask).tolist())) for mask in blocked]
        by_cell = {name: dict(np.ndenumerate(array)) for name, array in times.items()}
        ticks = reference.timed_wave(grid, starts, goals, others, shut, **options, **by_cell)

        for limit in [None] if not ticks else [None, ticks, ticks - 1]:
            path = gw.timed_path(
                grid, starts, goals, others=others, blocked=blocked, max_cost=limit, **options, **times
            )
            if ticks is None or limit == ticks - 1:
                assert path is None
                continue
            unbuilt = pickle.loads(pickle.dumps(path))
            assert path.cost == ticks
            check_legal(grid, path, others, blocked, options["repeat"], options["stay"])
            for tick, cell in enumerate(path, path.depart):
                assert by_cell.get("opens", {}).get(cell, 0) <= tick < by_cell.get("closes", {}).get(cell, math.inf)
            assert [unbuilt[i] for i in range(len(unbuilt))] == list(path)
            assert (unbuilt, unbuilt.length) == (path, path.length)


def test_a_late_opening_builds_no_cells():
    grid, late = grid_of(".../#.#"), 10**12  # too many cells for any memory
    opens = [[0, late, 0], [math.nan, 0, math.nan]]
    path = gw.timed_path(grid, (0, 0), (0, 2), opens=opens)
    assert (path.steps, len(path), path.length, path[late - 1], path[late]) == (late + 1, late + 2, 2, (0, 0), (0, 1))
    assert repr(path).startswith(f"<Path (0, 0) to (0, 2): {late + 1} steps")
    assert pickle.loads(pickle.dumps(path)) == path
    assert gw.timed_path(grid, (1, 1), (0, 0), opens=opens, others=path).cost == late + 2
    with pytest.raises(IndexError):
        path[late + 2]
    storm = {"opens": opens, "blocked": masks_of(".../...", "..x/..."), "repeat": True}
    with pytest.raises(InputError, match="With repeat=True, opens and closes may be at most 10,000 ticks"):
        gw.timed_path(grid, (0, 0), (0, 2), **storm)
    assert gw.timed_path(grid, (0, 0), (0, 2), depart=late - 5, **storm).cost == 7


@pytest.mark.parametrize("name", ["opens", "closes"])
@pytest.mark.parametrize(
    ("times", "cause"),
    [
        ([0, 1, 2], r"shape, \(1, 3\); got the shape \(3,\)"),
        (5, "got 5"),
        ([[True, False, True]], "type bool"),
        ([[0, math.nan, 0]], r"NaN at the open cell \(0, 1\)"),
        ([[0, 0, 2**60]], r"past 2\*\*52, at the open cell \(0, 2\)"),
    ],
)
def test_bad_opening_times_are_refused(name, times, cause):
    with pytest.raises(InputError, match=f"{name} .*{cause}"):
        gw.timed_path(ROW, (0, 0), (0, 2), **{name: times})


def test_others_that_are_one_number_are_refused():
    with pytest.raises(InputError, match="a list of paths"):
        gw.timed_path(grid_of("..."), (0, 0), (0, 2), others=np.array(3))


@pytest.mark.parametrize("most", [1, 5, 2**16 + 1, 2**52])
def test_rows_sort_as_numpy_sorts_them(most):
    rng = np.random.default_rng(most)
    table = rng.choice(rng.integers(0, most, 40), (3000, 3))
    assert np.array_equal(sorted_rows(table, by=[2, 0]), table[np.lexsort((table[:, 0], table[:, 2]))])
    assert sorted_rows(table[:0], by=[1]).shape == (0, 3)
