# Picks a path's waypoints.
#
# From each, the next is the farthest cell of the path that a shortcut is found to. The looks spread out with distance,
# and go on for a while past the last one that succeeded, since a path may come back into sight.

cimport numpy as cnp
from libc.math cimport INFINITY, sqrt
from libc.stdint cimport int64_t, uint8_t
from libc.stdlib cimport llabs

from gridwave._kernels.core cimport (
    HEED_EVERY, Graph, Terrain, cell_cost, data_of, in_c_order, is_fenced, is_set, length_of, run_signal_handlers,
)


cdef enum:
    LEAST_LOOK_AHEAD = 16  # cells of the path


cdef bint meets_fence(const Terrain* terrain, const int64_t* start, const int64_t* end) noexcept nogil:
    """Whether a traveller one cell in size is ever on both sides of a fence that bars its way."""
    cdef int64_t rows = llabs(end[0] - start[0]), cols = llabs(end[1] - start[1]), tall = max(rows, 1), row, col, last
    cdef int down = 1 if end[0] > start[0] else -1, right = 1 if end[1] > start[1] else -1
    for row in range(rows + 1):
        last = (min(row + 1, tall) * cols + tall - 1) // tall
        for col in range(max(row - 1, 0) * cols // tall, last):
            if is_fenced(terrain, start[0] + row * down, start[1] + col * right, 0, right):
                return True
        for col in range(row * cols // tall, last + 1 if row < rows else 0):
            if is_fenced(terrain, start[0] + row * down, start[1] + col * right, down, 0):
                return True
    return False


cdef struct Route:
    const Terrain* terrain
    int64_t layer_rows, axes, count
    const int64_t* cells
    const uint8_t* kept_steps  # or NULL
    double* so_far  # the cost up to each cell, or NULL if no straight line can cost more than a detour
    double tolerance
    void* measure  # a Python function, or NULL
    int64_t work  # since the last look for Ctrl-C


cdef inline const int64_t* cell_at(const Route* route, int64_t place) noexcept nogil:
    return route.cells + place * route.axes


cdef inline int64_t row_at(const Route* route, int64_t place) noexcept nogil:
    cdef const int64_t* cell = cell_at(route, place)
    return cell[0] * route.layer_rows + cell[1] if route.axes == 3 else cell[0]


cdef inline int64_t col_at(const Route* route, int64_t place) noexcept nogil:
    return cell_at(route, place)[route.axes - 1]


cdef inline bint is_open_at(const Route* route, int64_t place) noexcept nogil:
    return is_set(route.terrain.open, row_at(route, place), col_at(route, place))


cdef double mean_between(const Route* route, int64_t start, int64_t end) noexcept nogil:
    cdef const int64_t* a = cell_at(route, start)
    cdef const int64_t* b = cell_at(route, end)
    if route.axes == 3:
        return mean_cost_in_volume(route.terrain, route.layer_rows, a, b)
    return mean_cost(route.terrain, a[0], a[1], b[0], b[1])


cdef double length_between(const Route* route, int64_t start, int64_t end) except -1 nogil:
    cdef double squares = 0, gap
    cdef int64_t axis
    if route.measure != NULL:
        with gil:
            return (<object>route.measure)(start, end)
    for axis in range(route.axes):
        gap = cell_at(route, end)[axis] - cell_at(route, start)[axis]
        squares += gap * gap
    return sqrt(squares)


cdef void price_steps(Route* route, const double* lengths) noexcept nogil:
    cdef int64_t step
    cdef double mean
    route.so_far[0] = 0
    for step in range(route.count - 1):
        mean = 0 if is_kept(route, step) else mean_between(route, step, step + 1)
        if mean == INFINITY:  # a step that cuts a corner is priced by its two ends
            mean = cell_cost(route.terrain, row_at(route, step), col_at(route, step)) / 2
            mean += cell_cost(route.terrain, row_at(route, step + 1), col_at(route, step + 1)) / 2
        route.so_far[step + 1] = route.so_far[step] + lengths[step] * mean


cdef inline bint is_kept(const Route* route, int64_t step) noexcept nogil:
    if route.kept_steps != NULL and route.kept_steps[step]:
        return True
    return not (is_open_at(route, step) and is_open_at(route, step + 1))


cdef inline int is_shortcut(Route* route, int64_t start, int64_t end) except -1 nogil:
    cdef const int64_t* a = cell_at(route, start)
    cdef const int64_t* b = cell_at(route, end)
    route.work += end - start
    if route.work > 16 * HEED_EVERY:
        route.work = 0
        run_signal_handlers()
    if route.axes == 3:
        if not is_line_clear_in_volume(route.terrain.open, route.layer_rows, a, b):
            return False
    elif not is_line_clear(route.terrain.open, a[0], a[1], b[0], b[1]):
        return False
    elif route.terrain.has_fences and meets_fence(route.terrain, a, b):
        return False
    if route.so_far == NULL:
        return True
    cdef double cost = length_between(route, start, end) * mean_between(route, start, end)
    return cost <= (route.so_far[end] - route.so_far[start]) * (1 + route.tolerance)


cdef inline int64_t next_turn(const Route* route, int64_t start, int64_t end) noexcept nogil:
    cdef const int64_t* cells = route.cells
    cdef int64_t axes = route.axes, at = (start + 1) * axes
    while at < end * axes and cells[at + axes] - cells[at] == cells[at] - cells[at - axes]:
        at += 1
    return at // axes


cdef int64_t farthest(Route* route, int64_t start, int64_t end, int64_t turn) except -1 nogil:
    # Going at least as far as the path's next turn, the waypoints never have more turns than it has.
    cdef int64_t best = turn if turn == start + 1 or is_shortcut(route, start, turn) else start + 1
    cdef int64_t seen = best, hidden = best + 1, middle
    while seen < end and seen - best < LEAST_LOOK_AHEAD + (best - start):
        middle = min(seen + 1 + (seen - start) // 4, end)
        if is_shortcut(route, start, middle):
            best, hidden = middle, middle + 1
        elif seen == best:
            hidden = middle
        seen = middle
    while hidden - best > 1:
        middle = (best + hidden) // 2
        if is_shortcut(route, start, middle):
            best = middle
        else:
            hidden = middle
    return best


cdef int64_t pick_waypoints(Route* route, int64_t* picked) except -1 nogil:
    cdef int64_t count = 1, fixed, here = 0, end, turn = 0
    picked[0] = 0
    while here < route.count - 1:
        fixed, end = count, here + 1
        if not is_kept(route, here):
            while end < route.count - 1 and not is_kept(route, end):
                end += 1
        while here < end:
            if turn <= here:
                turn = next_turn(route, here, end)
            here = farthest(route, here, end, turn)
            # Greedy steps overshoot their corners, so a waypoint's two neighbours can often see each other.
            if count > fixed and is_shortcut(route, picked[count - 2], here):
                count -= 1
            picked[count] = here
            count += 1
    return count


def waypoints(Graph graph, int64_t layer_rows, cells, kept_steps, lengths, measure, double tolerance):
    """The waypoints among one or more cells. No shortcut passes one of `kept_steps`, or a step on a wall.

    Given the steps' `lengths`, none costs more than the stretch that it replaces. Its own length is then in cells,
    or what `measure` gives for the places of its ends in the path.
    """
    cells = in_c_order(cells, cnp.NPY_INT64)
    cdef Route route = Route(
        &graph.terrain, layer_rows, cnp.PyArray_DIM(cells, 1), length_of(cells), <int64_t*>data_of(cells),
        <uint8_t*>data_of(kept_steps), NULL, tolerance, NULL, 0,
    )
    cdef cnp.npy_intp count = route.count
    cdef cnp.ndarray picked = cnp.PyArray_EMPTY(1, &count, cnp.NPY_INT64, 0)
    cdef cnp.ndarray so_far = None if lengths is None else cnp.PyArray_EMPTY(1, &count, cnp.NPY_FLOAT64, 0)
    cdef const double* step_lengths = <double*>data_of(lengths)
    cdef int64_t* places = <int64_t*>data_of(picked)
    route.so_far = <double*>data_of(so_far)
    if measure is not None:
        route.measure = <void*>measure
    with nogil:
        if route.so_far != NULL:
            price_steps(&route, step_lengths)
        count = pick_waypoints(&route, places)
    return cells.take(picked[:count], 0)
