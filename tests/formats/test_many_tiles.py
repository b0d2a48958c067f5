"""A table with a letter in it is text, in which each number is a tile of its own."""

import time

import numpy as np

import gridwave as gw


def test_a_table_of_decimal_costs_with_a_start():
    costs = 1 + 9 * np.random.default_rng(0).random((250, 250)).round(6)
    words = costs.astype(str)
    words[0, 0], costs[0, 0] = "S", 1
    text, began = "\n".join(map(",".join, words)), time.process_time()
    assert np.array_equal(gw.parse(text, costs="values").cost, costs)
    walled = gw.parse(text, costs="values", walls="5-10")
    assert np.array_equal(walled.cost, np.where(costs >= 5, np.inf, costs))
    assert walled.find("S") == (0, 0)
    assert time.process_time() - began < 10


def test_many_characters_with_prices():
    letters = "abcdefghijklmnopqrst"
    prices = {letter: place + 2 for place, letter in enumerate(letters)} | {"absent": 7}
    assert gw.parse(f"{letters}.#", costs=prices).cost.tolist() == [[*range(2, 22), 1, np.inf]]
