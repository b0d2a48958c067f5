"""Doors and keys as bits, for the kernels to follow without asking (_kernels/states/locks.pxi)."""

from collections.abc import Mapping

import numpy as np

from gridwave.rules.terrain import Locks

MOST_KEYS = 64


class Keyring:
    """`codes` gives the code of each tile by its name, and all are below `count`."""

    def __init__(self, rule: Locks, codes: Mapping[str, int], count: int) -> None:
        self._bits = {key: 1 << place for place, key in enumerate(sorted(rule.named_keys))}
        self.wanted = sum(self._bits[key] for key in rule.keys) if rule.wants_all else 0
        self.locks = np.zeros((count, 2), np.uint64)  # what each tile needs, and what it gives
        for door in filter(codes.__contains__, rule.doors):
            self.locks[codes[door], 0] = self._bits[rule.doors[door]]
        for key in filter(codes.__contains__, rule.keys):
            self.locks[codes[key], 1] = self._bits[key]
        self._sets: dict[int, frozenset[str]] = {}

    def names(self, keys: int) -> frozenset[str]:
        if keys not in self._sets:
            self._sets[keys] = frozenset(key for key, bit in self._bits.items() if keys & bit)
        return self._sets[keys]
