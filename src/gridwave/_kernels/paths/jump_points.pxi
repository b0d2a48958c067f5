# Jump point search, for octile moves on a map of walls alone.
#
# Of the equal paths across open ground it follows only the one that takes its diagonals first, so it can run
# along a line until a wall's corner offers a turn (scan.h). The scans read the wall bits: there is no table
# to build, and none to mend after an edit.
#
# Lengths are whole multiples of a tiny unit, so equal paths tie exactly. The queue is a ring of unsorted
# buckets; a point that is later reached more cheaply is simply queued again. A line that meets no wall would be
# run again from each point along it, so a long run stops at fixed rows or columns, its posts, where all runs meet.
#
# Among regular pillars, that still repeats too much work. The search then calls the map crowded: from there on it
# takes each bucket in order, so that no point is expanded twice, and sets the posts close together.
#
# Landmarks lie far apart in memory, so a search that goes straight to its goal never reads them. In any other, a point
# is queued without them while they are fetched, and is put off when its turn comes if they raise its key. Their bound
# needn't be consistent: no key is queued behind the current bucket.

cimport cython
cimport numpy as cnp
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport sqrt
from libc.stdint cimport INT64_MAX, UINT32_MAX, int32_t, int64_t, uint32_t, uint64_t, uint8_t
from libc.stdlib cimport free, llabs
from libc.string cimport memset

from gridwave._kernels.core cimport (
    Buffer, Cell, Entry, Graph, Pages, Plane, append, around, borrow_cell_pages, clear_pages, data_of, heap_pop,
    heap_push, length_of, lowest_bit, place_in_page, plane_of, prefetch, return_pages, touch_page,
)

from gridwave.errors import TooLargeError


cdef extern from "paths/scan.h" nogil:
    int scan "gw_scan"(const uint8_t* line, int64_t stride, int64_t at, int way, bint cut, int posts) noexcept


cdef enum:
    # Their ratio is within 3e-19 of the square root of two.
    STRAIGHT = 1311738121
    DIAGONAL = 1855077841
    BUCKET_SHIFT = 29  # a bucket is 0.41 cells wide
    BUCKETS = 2048  # and the ring spans more than a jump can add to a key
    DETOUR = 48  # buckets that a diagonal may stray before the rest of it waits in the queue
    CORRIDOR = 600  # buckets that a corridor is followed without queuing
    ROUNDING = 1 << 20  # keys this close count as tied, since landmarks are rounded
    PATIENCE = 20  # points expanded and buckets passed, together, before landmarks are read
    POSTS = 256  # cells apart
    CROWDED_POSTS = 32
    DIAGONAL_POSTS = 32
    CROWDED_DIAGONAL_POSTS = 4
    STEPS_PER_PAGE = 64  # along long diagonals, beyond which they are taken to overlap
    OUTDONE = -1  # in place of a way, once a nearer point has the same cell
    EXPANDED = -2  # likewise, once it has been expanded
    UNREAD = -1  # in place of a lift


cdef struct Point:
    int64_t length
    int32_t row, col
    uint32_t parent
    uint32_t next  # in its bucket
    int32_t way  # of the last step
    float lift  # what the landmarks add to its key


cdef inline int64_t least_gain(int64_t length) noexcept nogil:
    """Any shorter path is shorter by more than this, as |a - b√2| is at least 1 / (a + b√2) for whole a and b.

    So a key that has been rounded down still ties with the best path, and its point is dropped.
    """
    return <int64_t>(0.45 * STRAIGHT * STRAIGHT / (length + STRAIGHT))


@cython.final
cdef class JumpSearch(PairSearch):
    """Searches from open cells to the nearest open goal, within `limit` cells. `transposed` is the plane's twin.

    If there are several goals, `lines` holds the arrays of their `GoalLines`: by columns, and by rows.
    `landmarks`, which may be None, serve a search for one goal. `unit` is the cost of a straight step.
    """

    cdef tuple owners
    cdef Plane by_rows, by_cols
    cdef Pages* pages  # each cell's best point, by number; the points lie in the scratch buffer
    cdef uint8_t* onward
    cdef bint cut
    cdef int64_t corner[2]  # of the goals' box: its first column, and row
    cdef int64_t extent[2]  # from there to its last
    cdef bint has_many_goals
    cdef GoalLines goals[2]  # if so: by columns, and by rows
    cdef Buffer starts  # a heap, by bucket, of those that aren't yet due
    cdef int64_t next_start  # the bucket of the first
    cdef int64_t repeats  # points that were outdone after they had been expanded
    cdef object landmarks
    cdef double unit
    cdef int64_t cols
    cdef Landmarks marks  # set when first needed
    cdef int64_t landmarks_due  # by explored + bucket
    cdef bint is_guided  # by them
    cdef int64_t lift  # buckets that they add to the key of the point being expanded
    cdef int64_t diagonal_steps
    cdef int posts
    cdef int64_t post_mask
    cdef int64_t to_post[2]  # down, and up: a diagonal stops at (row + to_post) & post_mask
    cdef bint is_crowded
    cdef Buffer ordered  # if so, a heap of the current bucket's points
    cdef int64_t least_key  # of the point last taken from it
    cdef int64_t best  # only a path shorter than this is of use
    cdef int64_t bucket, waiting
    cdef uint32_t end
    cdef uint32_t ring[BUCKETS]
    cdef double limit

    def __init__(
        self, Graph graph, cnp.ndarray transposed, starts, goals, tuple lines, double limit, landmarks, double unit
    ):
        cdef Cell start, goal = end_at(goals, 0, &graph.terrain)
        cdef int64_t i, bucket
        self.owners = graph, transposed, lines
        self.by_rows, self.by_cols = graph.terrain.open, plane_of(transposed)
        self.onward = &ONWARD[graph.terrain.moves.sides_needed][0][0]
        self.cut = graph.terrain.moves.sides_needed < 2
        self.pages = borrow_cell_pages(&graph.terrain, 32)
        self.limit = limit
        self.landmarks, self.unit, self.cols = landmarks if lines is None else None, unit, graph.terrain.cols
        self.aim(goal.row, goal.col)
        if lines is not None:
            self.aim_at_many(lines)
        if len(starts) == len(goals) == 1:
            start = end_at(starts, 0, &graph.terrain)
            self.set_out(start.row, start.col)
            return
        for i in range(len(starts)):
            start = end_at(starts, i, &graph.terrain)
            bucket = self.length_to_come(start.row, start.col) >> BUCKET_SHIFT
            heap_push(&self.starts, Entry(bucket, start.row, start.col))
        self.bucket = self.next_start = <int64_t>(<Entry*>self.starts.head).key
        self.await_landmarks()
        while self.bucket == self.next_start:  # all those in the goals' box, which may be millions
            PyErr_CheckSignals()
            self.take_start()

    cdef int aim_at_many(self, tuple lines) except -1:
        cdef int axis
        self.has_many_goals = True
        for axis in range(2):
            self.goals[axis] = GoalLines(<int64_t*>data_of(lines[axis]), length_of(lines[axis]))
            self.corner[axis] = self.goals[axis].places[0] >> 32
            self.extent[axis] = (self.goals[axis].places[self.goals[axis].count - 1] >> 32) - self.corner[axis]
        return 0

    cdef int begin(self, int64_t row, int64_t col, int64_t goal_row, int64_t goal_col) except -1 nogil:
        self.aim(goal_row, goal_col)
        return self.set_out(row, col)

    cdef int set_out(self, int64_t row, int64_t col) except -1 nogil:
        self.bucket = self.length_to_come(row, col) >> BUCKET_SHIFT
        self.await_landmarks()
        return self.offer(row, col, 0, 0, ANY_WAY)

    cdef inline void await_landmarks(self) noexcept nogil:
        self.is_guided, self.lift = False, 0
        self.landmarks_due = INT64_MAX if self.landmarks is None else self.bucket + PATIENCE

    cdef int take_up_landmarks(self) except -1 nogil:
        if not self.marks.table:
            with gil:
                set_landmarks(&self.marks, self.landmarks, self.cols, self.unit)
        forget_goals(&self.marks)
        add_goal(&self.marks, self.corner[1], self.corner[0])
        self.is_guided = True
        return 0

    cdef int aim(self, int64_t goal_row, int64_t goal_col) except -1 nogil:
        if self.pages.scratch.tail != self.pages.scratch.start:
            clear_pages(self.pages)
            memset(self.ring, 0, sizeof(self.ring))
        self.corner[1], self.corner[0], self.explored, self.waiting, self.end = goal_row, goal_col, 0, 0, 0
        self.found = self.is_crowded = False
        self.post_mask, self.to_post[0], self.to_post[1] = -DIAGONAL_POSTS, 2 * DIAGONAL_POSTS, -DIAGONAL_POSTS
        self.repeats = self.diagonal_steps = self.least_key = 0
        self.posts, self.next_start, self.ordered.tail = POSTS, INT64_MAX, self.ordered.head
        self.best = <int64_t>(min(self.limit, 6e9) * STRAIGHT) + 1
        append(&self.pages.scratch, sizeof(Point))  # number 0 means no point
        return 0

    def __dealloc__(self):
        return_pages(self.pages)
        free(self.starts.start)
        free(self.ordered.start)

    cdef inline Point* point(self, uint32_t number) noexcept nogil:
        return <Point*>self.pages.scratch.start + number

    cdef inline int64_t length_to_come(self, int64_t row, int64_t col) noexcept nogil:
        cdef int64_t rows = row - self.corner[1], cols = col - self.corner[0]
        if self.has_many_goals:
            rows, cols = rows - clamp(rows, self.extent[1]), cols - clamp(cols, self.extent[0])
        rows, cols = llabs(rows), llabs(cols)
        return (rows + cols) * STRAIGHT - min(rows, cols) * (2LL * STRAIGHT - DIAGONAL)

    cdef inline int64_t key_of(self, const Point* point) noexcept nogil:
        return point.length + self.length_to_come(point.row, point.col) + <int64_t>point.lift

    cdef inline bint is_goal(self, int64_t row, int64_t col, int64_t to_come) noexcept nogil:
        return to_come == 0 and (not self.has_many_goals or steps_to_goal(&self.goals[1], row, col, 1) == 0)

    cdef inline int64_t record(
        self, int64_t row, int64_t col, int64_t length, uint32_t parent, int way
    ) except -1 nogil:
        """Make a point and return its number, or 0 if its cell has one as near."""
        cdef uint32_t* known = <uint32_t*>touch_page(self.pages, row, col) + place_in_page(row, col)
        if known[0]:
            if self.point(known[0]).length <= length:
                return 0
            if self.point(known[0]).way == EXPANDED:
                self.repeats += 1
                if 8 * self.repeats > self.explored + 256:
                    self.crowd()
            self.point(known[0]).way = OUTDONE
        known[0] = self.add(Point(length, row, col, parent, 0, way, UNREAD))
        return known[0]

    cdef inline int64_t add(self, Point point) except -1 nogil:
        cdef Point* added = <Point*>append(&self.pages.scratch, sizeof(Point))
        added[0] = point
        return added - self.point(0)

    cdef inline int offer(self, int64_t row, int64_t col, int64_t length, uint32_t parent, int way) except -1 nogil:
        cdef uint32_t number = self.record(row, col, length, parent, way)
        if not number:
            return 0
        cdef int64_t key = length + self.length_to_come(row, col)
        if key >= self.best:
            return 0
        if self.is_goal(row, col, key - length):
            self.best, self.end, self.found = length - least_gain(length), number, True
        elif self.is_guided:
            prefetch(landmarks_at(&self.marks, row, col))
            self.queue(number, max(key >> BUCKET_SHIFT, self.bucket))
        else:
            self.queue(number, key >> BUCKET_SHIFT)
        return 0

    cdef inline void queue(self, uint32_t number, int64_t bucket) noexcept nogil:
        self.point(number).next = self.ring[bucket & (BUCKETS - 1)]
        self.ring[bucket & (BUCKETS - 1)] = number
        self.waiting += 1

    cdef inline bint put_off(self, uint32_t number) noexcept nogil:
        """Read a point's landmarks, and say whether it must wait, or is of no use."""
        cdef Point* point = self.point(number)
        cdef int64_t to_come = self.length_to_come(point.row, point.col)
        cdef double bound = landmark_bound(&self.marks, point.row, point.col) * STRAIGHT
        if bound >= self.best - point.length:
            return True
        point.lift = <float>(max(bound - to_come, 0) * (1 - 1.2e-7))  # so that it is never rounded up
        cdef int64_t key = point.length + to_come + <int64_t>point.lift
        if key >> BUCKET_SHIFT <= self.bucket and not self.is_crowded:
            return False
        self.queue(number, self.bucket + clamp((key >> BUCKET_SHIFT) - self.bucket, BUCKETS - 1))
        return True

    cdef inline int jump(self, int64_t row, int64_t col, int way) noexcept nogil:
        """The steps to the goal or the next jump point along a row or column; not positive at a dead end."""
        cdef bint along_row = way >> 1
        cdef int64_t line = row if along_row else col, at = col if along_row else row
        cdef Plane* plane = &self.by_rows if along_row else &self.by_cols
        cdef int sign = 1 - 2 * (way & 1)
        cdef int steps = scan(plane.origin + line * plane.stride, plane.stride, at, sign, self.cut, self.posts)
        if <uint64_t>(line - self.corner[along_row]) > <uint64_t>self.extent[along_row]:
            return steps
        return self.stop_at_goal(along_row, line, at, sign, steps)

    cdef int stop_at_goal(self, int along_row, int64_t line, int64_t at, int sign, int steps) noexcept nogil:
        """Cut a scan short at the first goal, if it passes one."""
        cdef int64_t to_goal = sign * (self.corner[1 - along_row] - at)
        if self.has_many_goals:
            if to_goal - (self.extent[1 - along_row] if sign < 0 else 0) > llabs(steps):  # it ends short of their box
                return steps
            to_goal = 1 + steps_to_goal(&self.goals[along_row], line, at + sign, sign) if at + sign >= 0 else 0
        return to_goal if 0 < to_goal <= llabs(steps) else steps

    cdef inline int go_straight(
        self, int64_t row, int64_t col, int64_t length, uint32_t parent, int way
    ) except -1 nogil:
        cdef int64_t steps = self.jump(row, col, way)
        if steps > 0:
            self.offer(row + steps * DOWN[way], col + steps * RIGHT[way], length + steps * STRAIGHT, parent, way)
        return 0

    cdef void crowd(self) noexcept nogil:
        self.is_crowded, self.posts = True, CROWDED_POSTS
        self.post_mask, self.to_post[0], self.to_post[1] = -CROWDED_DIAGONAL_POSTS, CROWDED_DIAGONAL_POSTS, -1

    cdef void count_long_diagonal(self, int64_t steps) noexcept nogil:
        cdef int64_t pages = (self.pages.used.tail - self.pages.used.head) >> 3
        self.diagonal_steps += steps
        if self.diagonal_steps > STEPS_PER_PAGE * (pages + 64):
            self.crowd()

    cdef inline int go_diagonal(
        self, int64_t row, int64_t col, int64_t length, uint32_t parent, int way
    ) except -1 nogil:
        """Walk a diagonal and scan from each cell of it. Those cells need no points of their own."""
        cdef int vertical = way >> 1 & 1, horizontal = 2 + (way & 1)
        cdef int64_t key, horizon = min(self.best, (self.bucket - self.lift + DETOUR) << BUCKET_SHIFT)
        cdef int64_t post = (row + self.to_post[vertical]) & self.post_mask
        cdef uint32_t ways = 1 << way, usual = 1 << way | 1 << vertical | 1 << horizontal
        while ways >> way & 1:
            row, col, length = row + DOWN[way], col + RIGHT[way], length + DIAGONAL
            ways = self.onward[way << 9 | around(self.by_rows, row, col)]
            key = length + self.length_to_come(row, col)
            if row == post or key >= horizon:
                self.count_long_diagonal(llabs(row - self.point(parent).row))
                ways = ~usual
            if ways & ~usual or self.is_goal(row, col, key - length):
                return self.offer(row, col, length, parent, way)
            self.go_straight(row, col, length, parent, vertical)
            self.go_straight(row, col, length, parent, horizontal)
        return 0

    cdef inline int expand(self, uint32_t number) except -1 nogil:
        cdef Point point = self.point(number)[0]
        cdef int64_t steps, key, row = point.row, col = point.col, length = point.length
        cdef uint32_t ways = self.onward[point.way << 9 | around(self.by_rows, row, col)]
        cdef int way
        self.point(number).way = EXPANDED
        while 0 < ways < 16 and not ways & (ways - 1):  # a corridor: one straight way on
            way = lowest_bit(ways)
            steps = self.jump(row, col, way)
            if steps <= 0:
                return 0
            row, col, length = row + steps * DOWN[way], col + steps * RIGHT[way], length + steps * STRAIGHT
            key = length + self.length_to_come(row, col)
            ways = self.onward[way << 9 | around(self.by_rows, row, col)]
            if ways & (ways - 1) or key >> BUCKET_SHIFT >= self.bucket - self.lift + CORRIDOR:
                return self.offer(row, col, length, number, way)
            if (col if way >> 1 else row) & (self.posts - 1) == 0 or self.is_goal(row, col, key - length):
                return self.offer(row, col, length, number, way)
            if not ways:
                return 0
            number = self.add(Point(length, row, col, number, 0, way, UNREAD))  # only its ends can be reached twice
            self.explored += 1
        while ways:
            way = lowest_bit(ways)
            ways &= ways - 1
            if way == 0:  # each way is a constant, to be compiled for itself
                self.go_straight(row, col, length, number, 0)
            elif way == 1:
                self.go_straight(row, col, length, number, 1)
            elif way == 2:
                self.go_straight(row, col, length, number, 2)
            elif way == 3:
                self.go_straight(row, col, length, number, 3)
            elif way == 4:
                self.go_diagonal(row, col, length, number, 4)
            elif way == 5:
                self.go_diagonal(row, col, length, number, 5)
            elif way == 6:
                self.go_diagonal(row, col, length, number, 6)
            else:
                self.go_diagonal(row, col, length, number, 7)
        return 0

    cdef int run(self, int64_t until) except -1 nogil:
        cdef uint32_t number
        cdef Point* point
        if <Point*>self.pages.scratch.tail - self.point(0) > UINT32_MAX // 2:
            with gil:
                raise TooLargeError('This search has too many jump points to number. Use method="astar".')
        while self.explored < until:
            if (self.is_crowded or not self.ring[self.bucket & (BUCKETS - 1)]) and not self.refill():
                return True
            if self.bucket << BUCKET_SHIFT >= self.best:
                return True
            number = self.ring[self.bucket & (BUCKETS - 1)]
            point = self.point(number)
            self.ring[self.bucket & (BUCKETS - 1)] = point.next
            self.waiting -= 1
            if point.way == OUTDONE:
                continue
            if self.explored + self.bucket >= self.landmarks_due:
                if not self.is_guided:
                    self.take_up_landmarks()
                if point.lift == UNREAD and self.put_off(number):
                    continue
                self.lift = <int64_t>point.lift >> BUCKET_SHIFT
            if not self.end or self.key_of(point) < self.best:
                self.explored += 1
                self.expand(number)
        return False

    cdef inline int refill(self) except -1 nogil:
        """Bring the next point to the head of the current bucket, and say whether there is one."""
        while not self.ring[self.bucket & (BUCKETS - 1)] and self.ordered.tail == self.ordered.head:
            if not self.waiting:
                if self.next_start > self.best >> BUCKET_SHIFT:
                    return False
                self.bucket = self.next_start
            while self.bucket < self.next_start and not self.ring[self.bucket & (BUCKETS - 1)]:
                self.bucket += 1
            while self.bucket == self.next_start:
                self.take_start()
        if self.is_crowded:
            self.leave_least()
        return True

    cdef int take_start(self) except -1 nogil:
        cdef Entry start = heap_pop(&self.starts)
        self.next_start = <int64_t>(<Entry*>self.starts.head).key if self.starts.tail != self.starts.head else INT64_MAX
        return self.offer(start.row, start.col, 0, 0, ANY_WAY)

    cdef int leave_least(self) except -1 nogil:
        """Move the current bucket's points to the heap, and the least of all back."""
        cdef uint32_t* head = &self.ring[self.bucket & (BUCKETS - 1)]
        cdef int64_t key
        while head[0]:
            key = self.key_of(self.point(head[0]))
            if key <= self.least_key + ROUNDING:  # a tie with the last needs no sorting
                return 0
            heap_push(&self.ordered, Entry(key - (self.bucket << BUCKET_SHIFT), 0, <int32_t>head[0]))
            head[0] = self.point(head[0]).next
        head[0] = <uint32_t>heap_pop(&self.ordered).col
        self.point(head[0]).next, self.least_key = 0, self.key_of(self.point(head[0]))
        return 0

    cdef int64_t measure(self) noexcept nogil:
        cdef int64_t rows, cols, steps = 0, diagonals = 0
        cdef Point* point = self.point(self.end)
        cdef Point* parent
        while point.parent:
            parent = self.point(point.parent)
            rows, cols = llabs(point.row - parent.row), llabs(point.col - parent.col)
            steps, diagonals = steps + max(rows, cols), diagonals + min(rows, cols)
            point = parent
        self.cost = (steps - diagonals) + diagonals * sqrt(2)
        return steps + 1

    cdef void write(self, int64_t* cells, int64_t count) noexcept nogil:
        """Write the path from its end. Between two points, the diagonal steps come first."""
        cdef int64_t i, row, col, rows, cols, down, right
        cdef int64_t* out = cells + 2 * (count - 1)
        cdef Point* point = self.point(self.end)
        while point.parent:
            row, col = self.point(point.parent).row, self.point(point.parent).col
            rows, cols = llabs(point.row - row), llabs(point.col - col)
            down, right = 1 if point.row > row else -1, 1 if point.col > col else -1
            for i in range(max(rows, cols), 0, -1):
                out[0], out[1] = row + down * min(i, rows), col + right * min(i, cols)
                out -= 2
            point = self.point(point.parent)
        out[0], out[1] = point.row, point.col
