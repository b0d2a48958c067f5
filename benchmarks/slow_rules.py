"""Searches under rules that are easy to make slow, beside plain Python or an easier case of their own."""

import heapq
import itertools
from collections import deque
from functools import partial

import maps
import numpy as np
from harness import compare, duration, growth, judge, race
from scipy import ndimage

import gridwave as gw

SIDES = ((-1, 0), (0, 1), (1, 0), (0, -1))


def scaled(shape, share):
    return tuple(round(side * share**0.5) for side in shape)


def judge_against(name, call, other, most, rounds=5):
    mine, theirs = race(call, other, rounds=rounds)
    judge(name, mine / theirs, most=most, detail=f"{duration(mine)} against {duration(theirs)}")


def hall(stretch=1):
    """A hall with eight side passages, each with a key at its end, and eight more keys along the way."""
    rows = [
        "#################",
        "#i.G..c...e..H.p#",
        "########.########",
        "#j.A..b...f..D.o#",
        "########@########",
        "#k.E..a...g..B.n#",
        "########.########",
        "#l.F..d...h..C.m#",
        "#################",
    ]
    return [row[:7] + row[7] * (1 + 8 * (stretch - 1)) + row[8] + row[9] * (9 * stretch - 8) + row[10:] for row in rows]


def textbook_keys(rows, start):
    frontier, seen = deque([(*start, 0, 0)]), {(*start, 0)}
    while frontier:
        row, col, keys, steps = frontier.popleft()
        if keys == 0xFFFF:
            return steps
        for y, x in ((row + 1, col), (row - 1, col), (row, col + 1), (row, col - 1)):
            tile = rows[y][x]
            if tile == "#" or ("A" <= tile <= "Z" and not keys >> (ord(tile) - 65) & 1):
                continue
            held = keys | 1 << (ord(tile) - 97) if tile >= "a" else keys
            if (y, x, held) not in seen:
                seen.add((y, x, held))
                frontier.append((y, x, held, steps + 1))


def many_keys():
    """Collecting 16 keys in 9 × 17"""

    def call_at(share):
        grid = gw.Grid.from_tiles(hall(round(10 * share)))
        return partial(gw.shortest_path, grid, grid.find("@"), None, rules=gw.rules.Keys(collect_all=True))

    ours, plain = call_at(0.1), partial(textbook_keys, hall(), (4, 8))
    assert ours().cost == plain()
    compare("Keys(collect_all=True)", ours, {"plain Python": plain}, least=10, rounds=3)
    growth(call_at)


def textbook_turns(is_open, start, goal, cost):
    frontier, best = [(0, *start, way) for way in range(4)], {}
    while frontier:
        so_far, row, col, way = heapq.heappop(frontier)
        if (row, col) == goal:
            return so_far
        if so_far > best.get((row, col, way), 0):
            continue
        for after, (down, right) in enumerate(SIDES):
            y, x = row + down, col + right
            if 0 <= y < len(is_open) and 0 <= x < len(is_open[0]) and is_open[y][x]:
                total = so_far + 1 + cost * (0, 1, 2, 1)[after - way]
                if total < best.get((y, x, after), total + 1):
                    best[y, x, after] = total
                    heapq.heappush(frontier, (total, y, x, after))


class Steering(gw.rules.Rule):
    """`Turns` as a user would write it, of which the search knows nothing beforehand."""

    def __init__(self, cost):
        self.cost = cost

    def step(self, state, move):
        quarters = 0 if state is None else 1 - int(np.dot(state, move.offset))
        return gw.rules.Step(move.offset, extra=self.cost * quarters)


def across_caves(share=1):
    smooth = ndimage.gaussian_filter(maps.noise(scaled((300, 400), share)), 4)
    mask = smooth > np.quantile(smooth, 1 / 3)
    cells = maps.mainland(mask)
    return mask, tuple(cells[cells.sum(axis=1).argmin()].tolist()), tuple(cells[cells.sum(axis=1).argmax()].tolist())


def turns():
    """Steps of mixed cost, across 300 × 400 caves"""

    def call_at(rule, share):
        mask, start, goal = across_caves(share)
        return partial(gw.shortest_path, gw.Grid(mask), start, goal, rules=rule)

    mask, start, goal = across_caves()
    for name, rule, cost in (
        ("Turns(1)", gw.rules.Turns(1), 1),
        ("Turns(1000)", gw.rules.Turns(1000), 1000),
        ("a user's rule for turns", Steering(1), 1),
        ("a user's rule for dear turns", Steering(1000), 1000),
    ):
        ours, plain = call_at(rule, 1), partial(textbook_turns, mask.tolist(), start, goal, cost)
        assert ours().cost == plain()
        compare(name, ours, {"plain Python": plain}, least=60, rounds=3)
        growth(partial(call_at, rule))


class Car(gw.rules.Rule):
    """Turns only after three moves, and must within ten. It reads no tile, but doesn't say so."""

    def __init__(self, cost):
        self.cost = cost

    def step(self, state, move):
        heading, run = state or (move.offset, 0)
        if heading == move.offset:
            return gw.rules.Step((heading, run + 1)) if run < 10 else None
        is_reversing = heading == (-move.offset[0], -move.offset[1])
        return None if run < 3 or is_reversing else gw.rules.Step((move.offset, 1), extra=self.cost)


def unread_tiles():
    """A user's rule of 41 states that reads no tile, on 300 × 400 caves with tiles, against the bare mask"""
    mask, start, goal = across_caves()
    for kinds, cost in itertools.product((4, 100), (1, 0)):
        tiles = mask * np.random.default_rng(maps.SEED).integers(1, kinds, mask.shape)
        tiled, bare = (
            partial(gw.shortest_path, grid, start, goal, rules=Car(cost))
            for grid in (gw.Grid.from_tiles(tiles, walls=[0]), gw.Grid(mask))
        )
        assert tiled().cost == bare().cost
        judge_against(f"{kinds} tiles, turns that cost {cost}", tiled, bare, most=1.5)


def many_breaks():
    """WallBreaks on 200², 40% walls"""

    def call_at(k, share=1):
        mask = maps.noise(scaled((200, 200), share)) > 0.4
        mask[0, 0] = mask[-1, -1] = True
        return partial(
            gw.shortest_path, gw.Grid(mask), (0, 0), np.subtract(mask.shape, 1), rules=gw.rules.WallBreaks(k)
        )

    assert call_at(150)().cost == 398
    judge_against("k = 64 against 62", call_at(64), call_at(62), most=1.5)
    judge_against("k = 150 against 60", call_at(150), call_at(60), most=4)
    growth(partial(call_at, 150))


def short_paths():
    """A four-step path on 2000², against one on 20²"""

    def call_at(rule, share):
        tiles = np.full(scaled((2000, 2000), share), ".")
        tiles[5, 5:10] = list(".a>A.")
        return partial(gw.shortest_path, gw.Grid.from_tiles(tiles), (5, 5), (5, 9), rules=rule)

    for rule in (gw.rules.Keys(), gw.rules.Conveyors()):
        large = call_at(rule, 1)
        assert len(large()) == 5
        judge_against(type(rule).__name__, large, call_at(rule, 1e-4), most=3)
        growth(partial(call_at, rule))


class Climb(gw.rules.Rule):
    def step(self, state, move):
        return gw.rules.Step(None, extra=max(move.there - move.here, 0))


def textbook_climb(heights):
    frontier, best = [(0, 0, 0)], {(0, 0): 0}
    while frontier:
        so_far, row, col = heapq.heappop(frontier)
        if row == col == len(heights) - 1:
            return so_far
        if so_far > best[row, col]:
            continue
        for y, x in ((row + 1, col), (row - 1, col), (row, col + 1), (row, col - 1)):
            if 0 <= y < len(heights) and 0 <= x < len(heights):
                total = so_far + 1 + max(heights[y][x] - heights[row][col], 0)
                if total < best.get((y, x), total + 1):
                    best[y, x] = total
                    heapq.heappush(frontier, (total, y, x))


def many_tiles():
    """A user's rule over 5,000 different tiles, 300²"""

    def heights_at(share):
        return (maps.noise(scaled((300, 300), share)) * 5000).astype(int)

    def call_at(share):
        grid = gw.Grid.from_tiles(heights_at(share), walls=[])
        return partial(gw.shortest_path, grid, (0, 0), np.subtract(grid.shape, 1), rules=Climb())

    ours, plain = call_at(1), partial(textbook_climb, heights_at(1).tolist())
    assert ours().cost == plain()
    judge_against("against plain Python", ours, plain, most=2, rounds=9)
    growth(call_at)


def free_ground():
    """FewestTurns where every step is free, 400² with 20% walls"""

    def call_at(share):
        costs = np.where(maps.noise(scaled((400, 400), share)) < 0.2, np.inf, 0)
        costs[:3, :3] = costs[-3:, -3:] = 0
        grid = gw.Grid.from_cost(costs)
        return partial(gw.shortest_path, grid, (0, 0), np.subtract(grid.shape, 1), rules=gw.rules.FewestTurns())

    path = call_at(0.1)()
    assert path.cost == 0
    assert len(list(itertools.groupby(path.states[1:]))) < len(path) / 2
    growth(call_at)


class Counter(gw.rules.Rule):
    def start(self, tile):
        return 0

    def step(self, state, move):
        return gw.rules.Step(state + 1)


class UnrankedCounter(Counter):
    def dominates(self, a, b):
        return False


def endless_states():
    """A rule whose state counts for ever, on 4 × 4"""

    def refuse(rule):
        try:
            gw.distance_field(np.ones((4, 4), bool), (0, 0), rules=rule)
        except MemoryError:
            return
        raise AssertionError("An endless search ended.")

    for name, rule in (("the error", Counter()), ("with a dominates that never holds", UnrankedCounter())):
        judge(name, *race(partial(refuse, rule), rounds=1), unit=" s")


ROWS = [many_keys, turns, unread_tiles, many_breaks, short_paths, many_tiles, free_ground, endless_states]
