"""The rules, alone and in pairs, against a search that has them written into its own loop."""

import heapq
import itertools
import math

import numpy as np
import pytest
from support import as_float, pick, seeds

import gridwave as gw
from gridwave import reference, rules

# A random map may well lack keys, or a priced tile.
pytestmark = pytest.mark.filterwarnings("ignore:There are no keys", "ignore:costs names")
ARROWS = {"<": (0, -1), ">": (0, 1), "^": (-1, 0), "v": (1, 0)}
NAMES = ["breaks", "keys", "turns", "fewest", "runs", "belts"]
FIRST = (0, frozenset(), None, 0)  # breaks used, keys held, last move, length of its run


class World:
    def __init__(self, rng, names):
        self.tiles = rng.choice(list("......##~abAB<>v^"), rng.integers(2, 7, 2))
        self.tiles[0, 0] = "."
        self.kind, self.mud = pick(rng, [4, 4, 8, "octile"]), pick(rng, [1, 1, 3, 0.3])
        self.grid = gw.Grid.from_tiles(self.tiles, costs={"~": self.mud} if self.mud != 1 else None, moves=self.kind)
        settings = {
            "breaks": (pick(rng, [0, 1, 2]), pick(rng, [0, 2])),
            "keys": (None, bool(rng.integers(2))),
            "turns": (pick(rng, [1, 2.5]), pick(rng, [None, (0, 1), (-1, 0)])),
            "fewest": (),
            "runs": pick(rng, [(1, 2), (2, None), (2, 3)]),
            "belts": (bool(rng.integers(2)),),
        }
        kinds = [
            rules.WallBreaks,
            rules.Keys,
            rules.Turns,
            rules.FewestTurns,
            rules.Momentum,
            rules.Conveyors,
        ]
        self.on = {name: settings[name] for name in names}
        self.rules = [kinds[NAMES.index(name)](*settings[name]) for name in names]

    def moves(self, cell, state):
        """Each (cell, state, cost, whether it turned) that one move leads to."""
        (broken, keys, last, run), on, tiles = state, self.on, self.tiles
        for move in self.grid.moves.offsets:
            row, col = cell[0] + move[0], cell[1] + move[1]
            if not (0 <= row < len(tiles) and 0 <= col < len(tiles[0])):
                continue
            tile, turned = str(tiles[row, col]), last not in (None, move)
            if all(move) and "#" in (tiles[row, cell[1]], tiles[cell[0], col]):
                continue
            cost = (self.mud if tile == "~" else 1) * (math.hypot(*move) if self.kind == "octile" else 1)
            if "belts" in on and tiles[cell] in ARROWS:
                if ARROWS[tiles[cell]] == move:
                    cost = 0
                elif on["belts"][0]:
                    continue
            if tile == "#":
                if "breaks" not in on or broken == on["breaks"][0]:
                    continue
                cost += on["breaks"][1]
            if "keys" in on and tile in "AB" and tile.lower() not in keys:
                continue
            if "turns" in on and (facing := last or on["turns"][1]):
                eighths = round(np.angle(complex(*move) / complex(*facing)) / (math.pi / 4))
                cost += on["turns"][0] * abs(eighths) / 2
            length = 1 if turned else run + 1
            if "runs" in on:
                too_long = length > (on["runs"][1] or math.inf)
                if too_long or (turned and (run < on["runs"][0] or last == (-move[0], -move[1]))):
                    continue
            held = keys | {tile} if tile.islower() and "keys" in on else keys
            yield (row, col), (broken + (tile == "#"), held, move, length * ("runs" in on)), cost, turned

    def is_key(self, tile):
        return tile in "ab" or (tile == "v" and not set("<>^") & set(self.tiles.flat))

    def is_done(self, state):
        if self.on.get("keys", (0, 0))[1] and any(
            self.is_key(tile) and tile not in state[1] for tile in self.tiles.flat
        ):
            return False
        return "runs" not in self.on or state[2] is None or state[3] >= self.on["runs"][0]

    def solve(self):
        """The least (cost, turns) of every (cell, state)."""
        order, best = itertools.count(), {}
        frontier = [(0, 0, 0, 0, (0, 0), FIRST)]
        while frontier:
            _, turns, _, cost, cell, state = heapq.heappop(frontier)
            if (cell, state) not in best:
                best[cell, state] = cost, turns
                for there, after, step, turned in self.moves(cell, state):
                    entry = round(cost + step, 9), turns + turned, next(order), cost + step, there, after
                    heapq.heappush(frontier, entry)
        return best

    def replay(self, path):
        state, total, turns = FIRST, 0, 0
        for here, there in itertools.pairwise(path):
            ((state, step, turned),) = [move[1:] for move in self.moves(here, state) if move[0] == there]
            total, turns = total + step, turns + turned
        assert self.is_done(state)
        return total, turns


@pytest.mark.parametrize("names", [*zip(NAMES), *itertools.combinations(NAMES, 2)], ids="+".join)
@seeds(5)
def test_paths_and_fields(seed, names):
    rng = np.random.default_rng([seed, *map(NAMES.index, names)])
    world = World(rng, names)
    best = {}
    for (cell, state), (cost, turns) in world.solve().items():
        if world.is_done(state):
            best[cell] = min(best.get(cell, (math.inf, 0)), (round(cost, 9), turns))
    field = gw.distance_field(world.grid, (0, 0), rules=world.rules)
    for goal in np.ndindex(world.grid.shape):
        cost, turns = best.get(goal, (math.inf, 0))
        assert as_float(field.distance[goal]) == pytest.approx(cost)
        for path in (gw.shortest_path(world.grid, (0, 0), goal, rules=world.rules), field.path_to(goal)):
            assert (path is None) == (cost == math.inf)
            if path:
                replayed, turned = world.replay(path)
                assert (path.cost, replayed, len(path.states)) == pytest.approx((cost, cost, len(path)))
                assert "fewest" not in names or turned == turns
    plain = reference.search_states(world.grid, (0, 0), goal, world.rules)
    assert (plain[0] if plain else math.inf) == pytest.approx(cost)


@pytest.mark.parametrize("name", NAMES)
@seeds(5)
def test_corridors(seed, name):
    rng = np.random.default_rng([seed, NAMES.index(name)])
    world = World(rng, [name])
    goal, slack, so_far = tuple(rng.integers(world.grid.shape).tolist()), pick(rng, [0, 2]), world.solve()
    to_come = {node: 0 if node[0] == goal and world.is_done(node[1]) else math.inf for node in so_far}
    edges = [(node, move[:2], move[2]) for node in so_far for move in world.moves(*node)]
    while gains := [(node, step + to_come[to]) for node, to, step in edges if step + to_come[to] < to_come[node]]:
        for node, cost in gains:
            to_come[node] = min(to_come[node], cost)
    limit = to_come[(0, 0), FIRST] + slack + 1e-9
    expected = {node[0] for node in so_far if so_far[node][0] + to_come[node] < limit}
    found = gw.corridor(world.grid, (0, 0), goal, slack=slack, rules=world.rules)
    assert set(map(tuple, np.argwhere(found).tolist())) == expected
