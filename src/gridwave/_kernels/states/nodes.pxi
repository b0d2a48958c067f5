# A node is a cell in a state, with the way that it was reached. Number 0 means no node.

cimport numpy as cnp
from libc.math cimport fabs
from libc.stdint cimport int32_t, uint32_t

from gridwave._kernels.core cimport data_of

cdef double TIE = 1e-11  # far above rounding, and far enough below 1e-9 for a path's ties to add up


cdef struct Node:
    double cost, tiebreak
    int32_t row, col
    uint32_t state, parent, source
    uint32_t earlier  # the node expanded before it at this cell, in its group


NODE_FIELDS = [
    ("cost", "f8"), ("tiebreak", "f8"), ("row", "i4"), ("col", "i4"), ("state", "u4"), ("parent", "u4"),
    ("source", "u4"), ("earlier", "u4"),
]


cdef struct Transition:
    double cost
    uint32_t source, target


cdef inline bint beats(const Node* node, const Node* other) noexcept nogil:
    if node.tiebreak == other.tiebreak:
        return node.cost < other.cost or node.cost == other.cost and node.source < other.source
    cdef double tie = fabs(other.cost) * TIE
    return node.cost <= other.cost + tie if node.tiebreak < other.tiebreak else node.cost < other.cost - tie


def lineage(cnp.ndarray table, uint32_t number):
    """The numbers of the nodes from a source to this one."""
    cdef const Node* nodes = <Node*>data_of(table)
    numbers = []
    while number:
        numbers.append(number)
        number = nodes[number].parent
    return numbers[::-1]
