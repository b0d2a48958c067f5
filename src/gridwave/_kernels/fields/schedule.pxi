# The order in which the blocks of a field are visited, on one thread or several: the nearest gain first.
#
# A block is visited again whenever it gains, so the order affects only the speed, and never the field. A large
# map is cut into districts: squares of blocks, each with its own queue. A thread holds one district for a short
# turn. A visit reaches into the blocks around it, so no two threads hold districts that touch.

cimport cython
from cpython.pythread cimport (
    PyThread_acquire_lock, PyThread_allocate_lock, PyThread_free_lock, PyThread_release_lock, PyThread_type_lock,
    WAIT_LOCK,
)
from libc.math cimport INFINITY
from libc.stdint cimport int64_t
from libc.stdlib cimport free

from gridwave._kernels.core cimport Buffer, Entry, Kernel, allocate, append, heap_pop, heap_push


cdef enum:
    MOST_DISTRICTS = 1024  # each turn begins with a look at them all


cdef struct District:
    Buffer heap
    double key  # the least in its heap when it was last let go or added to; else inf
    int64_t held_nearby  # among itself and the eight around it


@cython.final
cdef class Schedule:
    """What the kernels that fill one field share. In a volume, blocks are stacked as cells are."""

    cdef bint has_districts
    cdef PyThread_type_lock lock
    cdef District* districts
    cdef int64_t down, across  # in districts
    cdef int shift  # from blocks to districts
    cdef int64_t layer_rows, cols  # in blocks
    cdef double* waiting  # the key that each block is queued with, or inf
    cdef bint is_open  # to all kernels. Between sweeps, the first kernel works alone.
    cdef int64_t held

    def __init__(self, bint has_districts):
        self.has_districts = has_districts
        self.lock = PyThread_allocate_lock()
        if self.lock == NULL:
            raise MemoryError

    def __dealloc__(self):
        cdef int64_t i
        for i in range(self.down * self.across if self.districts != NULL else 0):
            free(self.districts[i].heap.start)
        free(self.districts)
        free(self.waiting)
        if self.lock != NULL:
            PyThread_free_lock(self.lock)

    cdef int lay_out(self, int64_t layers, int64_t rows, int64_t cols) except -1:
        cdef int64_t i
        self.layer_rows, self.cols = rows, cols
        self.shift = 31 if not self.has_districts else 4 if layers == 1 else 1
        while (((rows - 1) >> self.shift) + 1) * (((cols - 1) >> self.shift) + 1) > MOST_DISTRICTS:
            self.shift += 1
        self.down, self.across = ((rows - 1) >> self.shift) + 1, ((cols - 1) >> self.shift) + 1
        self.waiting = <double*>allocate(layers * rows * cols * sizeof(double), False)
        self.districts = <District*>allocate(self.down * self.across * sizeof(District), True)
        for i in range(layers * rows * cols):
            self.waiting[i] = INFINITY
        for i in range(self.down * self.across):
            self.districts[i].key = INFINITY
        return 0

    cdef inline District* district_of(self, int64_t row, int64_t col) noexcept nogil:
        if not self.has_districts:
            return self.districts
        row = row if row < self.layer_rows else row % self.layer_rows
        return self.districts + (row >> self.shift) * self.across + (col >> self.shift)

    cdef void hold(self, District* district, int change) noexcept nogil:
        cdef int64_t y, x, row = (district - self.districts) // self.across
        cdef int64_t col = (district - self.districts) % self.across
        self.held += change
        for y in range(max(row - 1, 0), min(row + 2, self.down)):
            for x in range(max(col - 1, 0), min(col + 2, self.across)):
                self.districts[y * self.across + x].held_nearby += change

    cdef District* trade(self, District* district, Buffer* outbox) except? NULL nogil:
        """Take back a district, if any, and the blocks that were woken outside it. Return the next one, or NULL."""
        cdef District* best = NULL
        cdef Entry entry
        cdef int64_t i
        if district != NULL:
            self.hold(district, -1)
            district.key = (<Entry*>district.heap.head).key if district.heap.head != district.heap.tail else INFINITY
        while outbox.tail != outbox.head:
            outbox.tail -= sizeof(Entry)
            entry = (<Entry*>outbox.tail)[0]
            district = self.district_of(entry.row, entry.col)
            heap_push(&district.heap, entry)
            district.key = min(district.key, entry.key)
        for i in range(self.down * self.across if self.is_open else 0):
            district = self.districts + i
            if district.key < (best.key if best != NULL else INFINITY) and not district.held_nearby:
                best = district
        if best != NULL:
            self.hold(best, 1)
        return best


cdef class BlockKernel(Kernel):
    """One thread's part in a field. The first kernel of a schedule leads: it plants the seeds, and ends the job.

    With links, which reach into any district, a schedule may have only one kernel.
    """

    cdef Schedule schedule
    cdef bint leads, is_sweeping
    cdef District* district
    cdef int64_t visits_left  # in this turn
    cdef Buffer outbox
    cdef const double* goal  # if it may stop once this distance is settled
    cdef readonly bint is_idle  # it ended its slice early, for want of a district

    def __dealloc__(self):
        free(self.outbox.start)

    cdef int join(self, Schedule schedule, int64_t layers, int64_t rows, int64_t cols) except -1:
        self.schedule, self.leads = schedule, schedule.districts == NULL
        self.is_sweeping = not self.leads
        return schedule.lay_out(layers, rows, cols) if self.leads else 0

    cdef int lead(self) except -1 nogil:
        """Do a little of the work between sweeps, and set `is_sweeping` when one is due. Say whether all is done."""
        return True

    cdef int visit(self, int64_t row, int64_t col) except -1 nogil:
        """Settle a block, and wake the blocks that gain by it."""
        return 0

    cdef inline int wake(self, int64_t row, int64_t col, double key) except -1 nogil:
        cdef double* waiting = self.schedule.waiting + row * self.schedule.cols + col
        if key < waiting[0]:
            waiting[0] = key
            if self.schedule.district_of(row, col) == self.district:
                heap_push(&self.district.heap, Entry(key, row, col))
            else:
                (<Entry*>append(&self.outbox, sizeof(Entry)))[0] = Entry(key, row, col)
        return 0

    cdef inline const Entry* likely_next(self) noexcept nogil:
        return <Entry*>self.district.heap.head if self.district.heap.head != self.district.heap.tail else NULL

    cdef int run(self, int64_t until) except -1 nogil:
        cdef Entry entry
        cdef double* waiting
        self.is_idle = False
        while self.explored < until and not self.is_idle:
            if not self.is_sweeping:
                if self.lead():
                    return True
            elif self.district == NULL or self.visits_left == 0 or self.likely_next() == NULL:
                self.take_turn()
            else:
                entry = heap_pop(&self.district.heap)
                if self.goal != NULL and entry.key >= self.goal[0]:
                    return True
                waiting = self.schedule.waiting + entry.row * self.schedule.cols + entry.col
                if waiting[0] == entry.key:
                    waiting[0] = INFINITY
                    self.visits_left -= self.schedule.has_districts
                    self.visit(entry.row, entry.col)
        return False

    cdef int take_turn(self) except -1 nogil:
        PyThread_acquire_lock(self.schedule.lock, WAIT_LOCK)
        try:
            self.schedule.is_open |= self.leads
            self.district = self.schedule.trade(self.district, &self.outbox)
            if self.district != NULL:
                # Enough to move its front on by a block or two. More would run ahead of its neighbours, in vain.
                self.visits_left = 16 + 2 * (<Entry*>self.district.heap.tail - <Entry*>self.district.heap.head)
            elif self.leads and self.schedule.held == 0:
                self.schedule.is_open = self.is_sweeping = False
            else:
                self.is_idle = True
        finally:
            PyThread_release_lock(self.schedule.lock)
        return 0
