# Every way of leaving a cell, and its price. `successors` has a quicker way for the plainest maps, and else asks here.

cimport numpy as cnp
from libc.math cimport INFINITY
from libc.stdint cimport int64_t
from libc.stdlib cimport free


cdef extern from "core/pace.h" nogil:
    void gw_times(int pace, double steepest, double rise, double length, double* there, double* back) noexcept
    void gw_slide_times(
        int pace, double steepest, double rise, double next_rise, double length, double* there, double* back
    ) noexcept


cdef struct Stride:
    # A move as it is really made, whichever way the graph runs
    int64_t row, col, to_row, to_col, down, right
    int move


cdef int list_edges(const Terrain* terrain, int64_t row, int64_t col, Edge* edges, bint onto_walls) noexcept nogil:
    """As `successors`. With `onto_walls` it also lists the moves that a rule might allow by breaking a wall."""
    cdef int count
    if terrain.moves.is_volume:
        count = list_volume_edges(terrain, row, col, edges, onto_walls)
    else:
        count = list_flat_edges(terrain, row, col, edges, onto_walls)
    if is_marked(terrain.links.tails, row, col) and is_set(terrain.open, row, col):
        count += list_links(terrain, row * terrain.cols + col, edges + count)
    return count


cdef inline int list_flat_edges(
    const Terrain* terrain, int64_t row, int64_t col, Edge* edges, bint onto_walls
) noexcept nogil:
    cdef const Moves* moves = terrain.moves
    cdef int move, count = 0, line = parity(moves, row, col)
    cdef int64_t to_row, to_col
    cdef double length, ends, crossed, here = terrain.share_here * cost_if_broken(terrain, row, col)
    cdef Stride stride
    for move in range(moves.count):
        if not lands(terrain, row, col, line, move, &stride):
            continue
        to_row, to_col = stride.to_row, stride.to_col
        if not may_enter(terrain, to_row, to_col, onto_walls):
            continue
        if terrain.is_reversed:
            stride = Stride(to_row, to_col, row, col, -stride.down, -stride.right, moves.undo[line][move])
        ends = here + terrain.share_there * cost_if_broken(terrain, to_row, to_col)
        if is_slide(moves, move):
            crossed = cells_crossed(terrain, &stride)
            if crossed < 0:
                continue
            if are_given(terrain.costs):
                ends = slide_cost(terrain.share_here, ends, crossed)
        elif not may_step(terrain, &stride):
            continue
        length = price(terrain, &stride, terrain.lengths[row * terrain.lengths_per_row + move])
        if length < INFINITY:
            edges[count] = Edge(to_row, to_col, move, length * ends)
            count += 1
    return count


cdef int list_moves(const Terrain* terrain, int64_t row, int64_t col, Edge* edges) noexcept nogil:
    """As `neighbours`: the same edges, but with no costs unless it takes those to tell which are allowed."""
    cdef int move, count = 0, line = parity(terrain.moves, row, col)
    cdef Stride stride
    if not terrain.is_plain or terrain.links.count:
        return list_edges(terrain, row, col, edges, False)
    if terrain.moves.is_volume:
        return list_volume_moves(terrain, row, col, edges, False)
    for move in range(terrain.moves.count):
        if not lands(terrain, row, col, line, move, &stride):
            continue
        if not terrain.moves.sides_needed or may_step(terrain, &stride):
            edges[count].row, edges[count].col, edges[count].move = stride.to_row, stride.to_col, move
            count += is_set(terrain.open, stride.to_row, stride.to_col)
    return count


cdef inline bint lands(
    const Terrain* terrain, int64_t row, int64_t col, int line, int move, Stride* stride
) noexcept nogil:
    """Make a move, and say whether it stays on the map."""
    cdef const Moves* moves = terrain.moves
    cdef int64_t down = moves.down[line][move], right = moves.right[line][move]
    cdef int64_t to_row = wrapped(row + down, terrain.rows) if moves.wrap_rows else row + down
    cdef int64_t to_col = wrapped(col + right, terrain.cols) if moves.wrap_cols else col + right
    stride[0] = Stride(row, col, to_row, to_col, down, right, move)
    return 0 <= to_row < terrain.rows and 0 <= to_col < terrain.cols


cdef inline bint may_enter(const Terrain* terrain, int64_t row, int64_t col, bint onto_walls) noexcept nogil:
    return is_set(terrain.open, row, col) or onto_walls and not is_marked(terrain.avoided, row, col)


cdef inline double cost_if_broken(const Terrain* terrain, int64_t row, int64_t col) noexcept nogil:
    return cell_cost(terrain, row, col) if is_set(terrain.open, row, col) else 1


cdef inline bint may_step(const Terrain* terrain, const Stride* step) noexcept nogil:
    """Whether a move obeys the fences and the corner rule. One of more than a cell jumps them."""
    cdef const Moves* moves = terrain.moves
    cdef bint down_first = True, across_first = True  # a diagonal's two ways round
    if not (-1 <= step.down <= 1 and -1 <= step.right <= 1):
        return True
    if not (step.down and step.right) or moves.row_parity or moves.col_parity:
        return not (terrain.has_fences and is_fenced(terrain, step.row, step.col, step.down, step.right))
    if terrain.has_fences:
        down_first = not is_fenced(terrain, step.row, step.col, step.down, 0)
        down_first &= not is_fenced(terrain, step.to_row, step.col, 0, step.right)
        across_first = not is_fenced(terrain, step.row, step.col, 0, step.right)
        across_first &= not is_fenced(terrain, step.row, step.to_col, step.down, 0)
    if not moves.sides_needed:
        return down_first or across_first
    down_first &= is_set(terrain.open, step.to_row, step.col)
    across_first &= is_set(terrain.open, step.row, step.to_col)
    return down_first + across_first >= moves.sides_needed


cdef inline bint is_slide(const Moves* moves, int move) noexcept nogil:
    return moves.slides and move >= 8


cdef inline Stride middle_of(const Terrain* terrain, const Stride* slide) noexcept nogil:
    """A knight's move slides one cell the long way, one aside, and one more the long way. This is the step aside."""
    cdef int down = slide.down // 2, right = slide.right // 2  # the long way: the halves round toward zero
    cdef int64_t row = wrapped(slide.row + down, terrain.rows), col = wrapped(slide.col + right, terrain.cols)
    cdef int64_t to_row = row if down else slide.to_row, to_col = col if right else slide.to_col
    return Stride(row, col, to_row, to_col, slide.down - 2 * down, slide.right - 2 * right, slide.move)


cdef inline double cells_crossed(const Terrain* terrain, const Stride* slide) noexcept nogil:
    """The summed cost of the two cells that a knight's move slides across, or -1 if a wall or a fence is in its way."""
    cdef Stride aside = middle_of(terrain, slide)
    cdef int down = slide.down // 2, right = slide.right // 2
    cdef int64_t row = aside.row, col = aside.col, next_row = aside.to_row, next_col = aside.to_col
    if not (is_set(terrain.open, row, col) and is_set(terrain.open, next_row, next_col)):
        return -1
    if terrain.has_fences and (
        is_fenced(terrain, slide.row, slide.col, down, right)
        or is_fenced(terrain, row, col, aside.down, aside.right)
        or is_fenced(terrain, next_row, next_col, down, right)
    ):
        return -1
    return cell_cost(terrain, row, col) + cell_cost(terrain, next_row, next_col)


cdef inline double price(const Terrain* terrain, const Stride* stride, double length) noexcept nogil:
    """What a move costs where every cell costs 1. inf forbids it."""
    cdef int64_t here = stride.row * terrain.cols + stride.col, there = stride.to_row * terrain.cols + stride.to_col
    cdef double first, middle, last, time, time_back
    cdef Stride aside
    if are_given(terrain.move_costs):
        return float_at(terrain.move_costs, here * terrain.moves.count + stride.move)
    if not are_given(terrain.heights):
        return length
    first, last = float_at(terrain.heights, here), float_at(terrain.heights, there)
    if not is_slide(terrain.moves, stride.move):
        gw_times(terrain.pace, terrain.steepest, last - first, length, &time, &time_back)
        return time
    aside = middle_of(terrain, stride)
    here, there = aside.row * terrain.cols + aside.col, aside.to_row * terrain.cols + aside.to_col
    middle = 0.5 * (float_at(terrain.heights, here) + float_at(terrain.heights, there))
    gw_slide_times(terrain.pace, terrain.steepest, middle - first, last - middle, length, &time, &time_back)
    return time


cdef inline int64_t first_link(const Links* links, int64_t place) noexcept nogil:
    """The number of the first link whose tail is at this flat index, or beyond it."""
    cdef int64_t middle, low = 0, high = links.count
    while low < high:
        middle = (low + high) >> 1
        if links.places[middle] < place:
            low = middle + 1
        else:
            high = middle
    return low


cdef int list_links(const Terrain* terrain, int64_t place, Edge* edges) noexcept nogil:
    """List the links from the open cell at a flat index, and return their number."""
    cdef const Links* links = &terrain.links
    cdef int64_t row, col, link = first_link(links, place)
    cdef int count = 0
    while link < links.count and links.places[link] == place:
        row, col = links.heads[2 * link], links.heads[2 * link + 1]
        if is_set(terrain.open, row, col):
            edges[count] = Edge(row, col, LINK, links.costs[link] / terrain.link_unit)
            count += 1
        link += 1
    return count


def slowest_pace(int pace, double slope):
    """The most seconds that a metre takes, on slopes up to this."""
    cdef double up, down
    gw_times(pace, INFINITY, slope, 1, &up, &down)
    return max(up, down)


def links_taken(Graph graph, cnp.ndarray cells):
    """The steps of a path, a C-ordered int64 array, for which a link is cheaper than any move."""
    cdef const Terrain* terrain = &graph.terrain
    cdef const int64_t* cell = <int64_t*>data_of(cells)
    cdef Edge* edges = <Edge*>allocate(terrain.most_edges * sizeof(Edge), False)
    cdef Edge* best
    cdef int64_t step
    cdef int i
    steps = []
    try:
        for step in range(length_of(cells) - 1):
            best = NULL
            if is_marked(terrain.links.tails, cell[0], cell[1]):
                for i in range(list_edges(terrain, cell[0], cell[1], edges, False)):
                    if edges[i].row == cell[2] and edges[i].col == cell[3] and (not best or edges[i].cost < best.cost):
                        best = &edges[i]
            if best and best.move == LINK:
                steps.append(step)
            cell += 2
    finally:
        free(edges)
    return tuple(steps)
