# A* over safe intervals (Phillips and Likhachev, 2011). A state is a cell and a run of ticks in which it is free,
# and of two arrivals in one interval the earlier is better, since it can wait. So a wait costs nothing to search.
#
# Intervals are cut from the obstacles as they are reached, and are known by their last tick. Once all else has
# settled, repeating masks bring the same intervals round again, so these are known by their phase, and the search ends.
#
# timetable.pxi has the same idea for a fleet, over tables of the whole map. This one runs once, so it pays only for the
# cells that it explores. It also takes what a fleet never has: masks, others that overlap, and ticks beyond 32 bits.

cimport cython
cimport numpy as cnp
from libc.math cimport ceil
from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint32_t, uint64_t, uint8_t, uintptr_t
from libc.stdlib cimport free

from gridwave._kernels.core cimport (
    Arena, Cell, Entry, Frontier, Graph, Kernel, Pages, Table, Terrain, borrow_cell_pages, close_frontier, data_of,
    free_arena, heed_signals, insert, length_of, neighbours, new_cells, open_frontier, open_table, place_in_page, pop,
    probe, push, return_pages, take, touch_page,
)


cdef enum:
    UNTRIED = -1


cdef struct Visit:
    Cell cell
    int64_t arrival
    int64_t last  # of its interval. UNTRIED marks a reminder to try the step from the parent, from `arrival` on.
    Visit* parent


cdef struct VisitPage:
    Visit* endless[256]  # the best visit to each cell's last interval, which for most cells is the only one
    uint8_t is_goal[256]


cdef inline Visit visit_to(Cell cell, int64_t arrival, int64_t last, Visit* parent) noexcept nogil:
    cdef Visit visit
    visit.cell, visit.arrival, visit.last, visit.parent = cell, arrival, last, parent
    return visit


cdef inline int64_t time_to_spare(const Visit* visit) noexcept nogil:
    return visit.last - visit.arrival


cdef inline bint beats(const Visit* best, const Visit* visit) noexcept nogil:
    """In a later lap of the masks, a visit may still be of use if it comes earlier in its interval."""
    return best != NULL and best.arrival <= visit.arrival and time_to_spare(best) >= time_to_spare(visit)


@cython.final
cdef class SafeIntervals(Kernel):
    """Searches from `starts` at tick `depart` to the first of `goals`, by tick `deadline`. It writes in `stays`.

    Starts and goals are places. `prices` are as `set_bound` takes them. With `stay`, the goal must be free for ever.
    `opens` and `closes` have a tick for each place, or are empty. From tick `settled` on, they change nothing.
    """

    cdef tuple owners
    cdef const Terrain* terrain
    cdef Masks masks
    cdef Masks ever_shut  # one mask: the union of them all
    cdef Others others
    cdef Bound bound
    cdef Frontier queue
    cdef Pages* pages
    cdef Table best  # by place and interval, for those that end
    cdef Arena visits
    cdef Visit* end
    cdef const int64_t* opens  # each is NULL if there are none
    cdef const int64_t* closes
    cdef int64_t depart, deadline
    cdef int64_t settled  # the tick from which nothing changes but the masks
    cdef int64_t effort  # a slice is measured by this, since one step may read every mask
    cdef bint stay
    cdef readonly bint found

    def __init__(
        self, Graph graph, cnp.ndarray starts, cnp.ndarray goals, cnp.ndarray masks, bint repeat,
        int64_t depart, int64_t deadline, cnp.ndarray ever_shut, cnp.ndarray stays, bint stay, tuple prices,
        cnp.ndarray opens, cnp.ndarray closes, int64_t settled,
    ):
        cdef int64_t i
        self.use(graph)
        self.owners = masks, ever_shut, stays, opens, closes
        self.opens = <int64_t*>data_of(opens) if length_of(opens) else NULL
        self.closes = <int64_t*>data_of(closes) if length_of(closes) else NULL
        self.terrain = &graph.terrain
        self.masks = masks_of(masks, repeat)
        self.ever_shut = masks_of(ever_shut, False)
        self.depart, self.deadline, self.stay = depart, deadline, stay
        self.pages = borrow_cell_pages(self.terrain, sizeof(VisitPage) // 32)
        open_others(&self.others, self.terrain, stays)
        self.settled = max(settled, self.others.last_move)
        open_frontier(&self.queue, 0, 1, False)
        open_table(&self.best, 6)
        self.aim_at(goals, prices)
        for i in range(length_of(starts)):
            heed_signals(i)
            self.enter(NULL, cell_at(self.terrain, (<int64_t*>data_of(starts))[i]), depart)

    def __dealloc__(self):
        return_pages(self.pages)
        close_others(&self.others)
        close_frontier(&self.queue)
        free(self.best.slots)
        free_arena(&self.visits)

    cdef int aim_at(self, cnp.ndarray goals, tuple prices) except -1:
        """Mark the goals. The bound goes by their box, so two of its corners can stand for them all."""
        cdef Box box = Box(INT32_MAX, 0, INT32_MAX, 0, INT32_MAX, 0)
        cdef int64_t i, rows = self.terrain.layer_rows
        cdef Cell cell
        for i in range(length_of(goals)):
            heed_signals(i)
            cell = cell_at(self.terrain, (<int64_t*>data_of(goals))[i])
            self.page_of(cell).is_goal[place_in_page(cell.row, cell.col)] = True
            take_in(&box, self.terrain, cell.row, cell.col)
        corners = [(box.front * rows + box.top, box.left), (box.back * rows + box.bottom, box.right)]
        return set_bound(&self.bound, self.terrain, prices, corners)

    cdef int run(self, int64_t until) except -1 nogil:
        cdef Entry entry
        cdef Visit* visit
        cdef Visit* best
        cdef Cell cell
        cdef int i
        cdef int64_t budget = until - self.explored
        self.effort = 0
        while self.effort < budget:
            if self.queue.size == 0:
                return True
            entry = pop(&self.queue)
            visit = <Visit*><uintptr_t>(<uint64_t><uint32_t>entry.row << 32 | <uint32_t>entry.col)
            cell = visit.cell
            self.effort += 1
            if visit.last == UNTRIED:
                self.enter(visit.parent, cell, visit.arrival)
                continue
            best = self.best_like(visit)
            if best != visit and beats(best, visit):
                continue
            self.explored += 1
            if self.page_of(cell).is_goal[place_in_page(cell.row, cell.col)]:
                if visit.last == FOR_EVER or not self.stay:
                    self.found, self.end = True, visit
                    return True
            # Backward, since the newest of equal keys comes first and the early moves are the straight ones.
            for i in range(neighbours(self.terrain, cell.row, cell.col, self.edges) - 1, -1, -1):
                self.enter(visit, Cell(self.edges[i].row, self.edges[i].col), visit.arrival + 1)
        return False

    cdef int enter(self, Visit* parent, Cell cell, int64_t tick) except -1 nogil:
        """Step to a cell as soon as can be, from `tick` on, and leave a reminder for its later intervals."""
        cdef const Visit* endless = self.page_of(cell).endless[place_in_page(cell.row, cell.col)]
        cdef int64_t latest = self.latest_step(parent), place = place_of(self.terrain, cell)
        cdef int64_t last = FOR_EVER if self.closes == NULL else self.closes[place] - 1
        cdef const Stay* near
        latest = min(latest, last)
        if self.opens != NULL:
            tick = max(tick, self.opens[place])
        if endless != NULL:
            latest = min(latest, endless.arrival - 1)
        while True:
            tick = self.first_masked(place, False, tick, latest + 1)
            if tick > latest:
                return 0
            near = stay_near(&self.others, place, tick)
            if near != NULL and near.first <= tick <= near.last:
                tick = near.last + 1
            elif parent != NULL and self.collides(parent, cell, tick):
                tick += 1
            else:
                break
        last = self.first_masked(place, True, tick, min(last, vacant_until(&self.others, near, tick)) + 1) - 1
        if last + 2 <= latest:
            self.enqueue(visit_to(cell, last + 2, UNTRIED, parent))
        return self.offer(visit_to(cell, tick, last, parent))

    cdef inline int64_t latest_step(self, const Visit* parent) noexcept nogil:
        """The last tick at which it is worth arriving from a visit."""
        if parent == NULL:
            return self.depart
        if parent.last == FOR_EVER and self.masks.repeat:  # a further lap would bring nothing new
            return min(self.deadline, max(parent.arrival, self.settled) + self.masks.count)
        return min(self.deadline, parent.last + 1)

    cdef inline int64_t first_masked(self, int64_t place, bint shut, int64_t tick, int64_t stop) noexcept nogil:
        """As `first_tick`, but at once for a cell that no mask shuts."""
        if self.masks.count == 0 or not self.ever_shut.words[place >> 6] >> (place & 63) & 1:
            return stop if shut else tick
        cdef int64_t first = first_tick(&self.masks, place, shut, tick, stop)
        self.effort += max(min(first - tick, self.masks.count), 0) >> 4
        return first

    cdef inline bint collides(self, const Visit* parent, Cell cell, int64_t tick) noexcept nogil:
        if tick > parent.last:  # only then can someone be coming the other way
            if is_swap(&self.others, place_of(self.terrain, parent.cell), place_of(self.terrain, cell), tick):
                return True
        return is_crossed(&self.others, self.terrain, parent.cell, cell, tick)

    cdef int offer(self, Visit visit) except -1 nogil:
        cdef Visit* best = self.best_like(&visit)
        if beats(best, &visit):
            return 0
        cdef Visit* kept = self.enqueue(visit)
        cdef int64_t place = place_of(self.terrain, visit.cell)
        if kept == NULL or best != NULL and time_to_spare(best) > time_to_spare(kept):
            return 0
        if visit.last == FOR_EVER:
            self.page_of(visit.cell).endless[place_in_page(visit.cell.row, visit.cell.col)] = kept
        elif best == NULL:
            insert(&self.best, place, self.interval_of(kept), kept)
        else:
            probe(&self.best, place, self.interval_of(kept)).value = kept
        return 0

    cdef Visit* enqueue(self, Visit visit) except? NULL nogil:
        """Return the lasting copy, or NULL if it can't reach a goal in time."""
        cdef int64_t to_come = <int64_t>ceil(cost_to_come(&self.bound, self.terrain, visit.cell.row, visit.cell.col))
        if visit.arrival + to_come > self.deadline:
            return NULL
        cdef Visit* kept = <Visit*>take(&self.visits, sizeof(Visit))
        cdef uint64_t address = <uintptr_t>kept  # which rides in the entry's row and column
        kept[0] = visit
        push(&self.queue, visit.arrival - self.depart + to_come, <int32_t>(address >> 32), <int32_t>address)
        return kept

    cdef inline int64_t interval_of(self, const Visit* visit) noexcept nogil:
        if self.masks.repeat and visit.arrival >= self.settled:
            return ~(visit.last % self.masks.count)
        return visit.last

    cdef inline Visit* best_like(self, const Visit* visit) except? NULL nogil:
        """Of the visits to the same interval, the one that comes earliest in it. NULL if there is none."""
        if visit.last == FOR_EVER:
            return self.page_of(visit.cell).endless[place_in_page(visit.cell.row, visit.cell.col)]
        return <Visit*>probe(&self.best, place_of(self.terrain, visit.cell), self.interval_of(visit)).value

    cdef inline VisitPage* page_of(self, Cell cell) except NULL nogil:
        return <VisitPage*>touch_page(self.pages, cell.row, cell.col)

    def arrivals(self):
        """The path that was found, as rows of a place and the tick of arrival there."""
        cdef const Visit* visit = self.end
        cdef int64_t step, count = 0
        while visit != NULL:
            visit = visit.parent
            count += 1
        cdef cnp.ndarray rows = new_cells(count)
        cdef int64_t* row = <int64_t*>data_of(rows)
        visit = self.end
        for step in range(count - 1, -1, -1):
            row[2 * step], row[2 * step + 1] = place_of(self.terrain, visit.cell), visit.arrival
            visit = visit.parent
        return rows
