# Exact shortest lines for a traveller one cell in size: A* over corners, which finds what each one sees as it goes.
#
# A line that bends at a corner must wrap round its wall, so a corner looks only into the cone between the way that it
# was reached and the wall's side. A cone advances a row at a time. The runs of columns that are open in both rows are
# the rectangles that lines can cross, and each run takes its own part of the cone. Slopes are fractions, so a line
# that grazes a corner is judged exactly.
#
# As in Anya (Harabor et al., 2016), a cone waits in the queue once no line through it can be the shortest so far. So a
# search costs what it explores, and nothing is built beforehand. Unlike in Anya, each corner is expanded only once.
#
# A ray along a row or a column stops at the first corner, which carries it on. Any other ray that passes a corner
# stays with the cone that it came in.

cimport cython
cimport numpy as cnp
from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint32_t, uint64_t
from libc.stdlib cimport free, llabs

from gridwave._kernels.core cimport (
    Buffer,
    Entry,
    Graph,
    Kernel,
    Pages,
    Plane,
    append,
    around,
    borrow_cell_pages,
    data_of,
    heap_pop,
    heap_push,
    in_c_order,
    length_of,
    lowest_bit,
    new_cells,
    place_in_page,
    return_pages,
    touch_page,
)


cdef enum:
    ROWS_AT_ONCE = 8  # that a cone advances between looks at its bound
    WIDE = 256  # with more columns than this, it looks after every row
    LONGEST_GLANCE = 1 << 16  # the most rows over which a start looks straight at its goal, with no pause
    NONE = -1


cdef enum:  # what an entry of the queue stands for
    CORNER
    CONE
    GOAL


cdef struct Node:
    double cost
    int32_t row, col
    int32_t parent
    bint is_expanded


cdef struct Cone:
    Slope left, right
    int64_t depth  # the rows that it has crossed
    int32_t root  # in a spare cone, the next spare
    int32_t down  # 1 or -1


@cython.final
cdef class CornerSearch(Kernel):
    """From any of some open starts to any of some open goals, which are in row order. Lengths are in cells' widths."""

    cdef readonly bint found
    cdef Plane plane
    cdef int64_t cols
    cdef cnp.ndarray start_cells, goal_cells
    cdef const int64_t* starts
    cdef int64_t start_count, seeded
    cdef Goals goals
    cdef double limit  # which falls to the cost of the best line so far
    cdef double level  # the key last taken from the queue
    cdef Pages* pages  # for each cell, 1 + its node
    cdef Buffer nodes, queue
    cdef Buffer cones  # to advance now
    cdef Buffer waiting  # the cones in the queue
    cdef int32_t spare  # a free place among those
    cdef Node goal

    def __init__(self, Graph graph, starts, goals, double limit, double height):
        cdef int64_t i
        self.graph, self.plane, self.cols = graph, graph.terrain.open, graph.terrain.cols
        self.start_cells, self.goal_cells = in_c_order(starts, cnp.NPY_INT64), in_c_order(goals, cnp.NPY_INT64)
        self.starts, self.start_count = <int64_t*>data_of(self.start_cells), length_of(self.start_cells)
        cdef const int64_t* cells = <int64_t*>data_of(self.goal_cells)
        cdef int64_t count = length_of(self.goal_cells)
        self.goals = Goals(cells, count, cells[0], cells[2 * count - 2], cells[1], cells[1], height)
        for i in range(count):
            self.goals.left = min(self.goals.left, cells[2 * i + 1])
            self.goals.right = max(self.goals.right, cells[2 * i + 1])
        self.limit, self.spare = limit, NONE
        self.pages = borrow_cell_pages(&graph.terrain, 32)

    def __dealloc__(self):
        if self.pages != NULL:
            return_pages(self.pages)
        free(self.nodes.start)
        free(self.queue.start)
        free(self.cones.start)
        free(self.waiting.start)

    cdef inline Node* node(self, int32_t index) noexcept nogil:
        return <Node*>self.nodes.head + index

    cdef int run(self, int64_t until) except -1 nogil:
        cdef Entry entry
        cdef Cone* cone
        while self.explored < until:
            self.explored += 1
            if self.seeded < self.start_count:
                if self.seed():
                    return True
            elif self.cones.tail != self.cones.head:
                self.cones.tail -= sizeof(Cone)
                self.follow((<Cone*>self.cones.tail)[0])
            elif self.queue.tail == self.queue.head:
                return True
            else:
                entry = heap_pop(&self.queue)
                self.level = entry.key
                if entry.col == GOAL:
                    return True
                if entry.col == CONE:
                    cone = <Cone*>self.waiting.head + entry.row
                    (<Cone*>append(&self.cones, sizeof(Cone)))[0] = cone[0]
                    cone.root, self.spare = self.spare, entry.row
                elif not self.node(entry.row).is_expanded:
                    self.expand(entry.row)
        return False

    cdef int seed(self) except -1 nogil:
        """Queue the next start. Return whether that ends the search: a lone start may see a lone goal."""
        cdef int64_t row = self.starts[2 * self.seeded], col = self.starts[2 * self.seeded + 1]
        cdef int32_t index = self.improve(row, col, 0, NONE)
        self.seeded += 1
        if index == NONE:
            return False
        self.enqueue(least_from(&self.goals, row, col), index, CORNER)
        self.see_goals(index, row, col, col)
        if self.start_count > 1 or self.goals.count > 1 or llabs(self.goals.top - row) > LONGEST_GLANCE:
            return False
        if not is_line_clear(self.plane, row, col, self.goals.top, self.goals.left):
            return False
        self.see_goals(index, self.goals.top, self.goals.left, self.goals.left)
        return True

    cdef inline int enqueue(self, double key, int32_t index, int32_t kind) except -1 nogil:
        return heap_push(&self.queue, Entry(key, index, kind)) if key <= self.limit else 0

    cdef inline int32_t improve(self, int64_t row, int64_t col, double cost, int32_t parent) except -2 nogil:
        """The cell's node, if this is the best way to it yet."""
        cdef int32_t* place = <int32_t*>touch_page(self.pages, row, col) + place_in_page(row, col)
        cdef Node* node
        if place[0]:
            node = self.node(place[0] - 1)
            if cost >= node.cost or node.is_expanded:
                return NONE
        else:
            node = <Node*>append(&self.nodes, sizeof(Node))
            if node - self.node(0) >= INT32_MAX:
                with gil:
                    raise MemoryError
            place[0] = node - self.node(0) + 1
        node[0] = Node(cost, row, col, parent, False)
        return place[0] - 1

    cdef inline int see_goals(self, int32_t root, int64_t row, int64_t first, int64_t last) except -1 nogil:
        if row < self.goals.top or row > self.goals.bottom:
            return 0
        cdef const int64_t* cell = self.goals.cells + 2 * first_goal_from(&self.goals, row, first)
        cdef Node* node = self.node(root)
        cdef double cost
        while cell != self.goals.cells + 2 * self.goals.count and cell[0] == row and cell[1] <= last:
            cost = node.cost + norm(&self.goals, row - node.row, cell[1] - node.col)
            if cost < self.limit or (cost == self.limit and not self.found):
                self.found, self.limit, self.goal = True, cost, Node(cost, row, cell[1], root, False)
                self.enqueue(cost, 0, GOAL)
            self.explored += 1
            cell += 2
        return 0

    cdef int see_corner(self, int32_t root, int64_t row, int64_t col) except -1 nogil:
        """Even a line that can't bend here is noted, since it rules out those that are longer."""
        cdef Node* node = self.node(root)
        cdef int64_t rows = row - node.row, cols = col - node.col, down = sign(rows), right = sign(cols)
        cdef double cost = node.cost + norm(&self.goals, rows, cols)
        cdef int32_t index = self.improve(row, col, cost, root)
        if index == NONE:
            return 0
        cdef uint32_t cells = around(self.plane, row, col)
        if not (down and right) or is_corner(cells, down, -right) or is_corner(cells, -down, right):
            self.enqueue(cost + least_from(&self.goals, row, col), index, CORNER)
        return 0

    cdef int expand(self, int32_t index) except -1 nogil:
        self.node(index).is_expanded = True
        cdef Node node = self.node(index)[0]
        cdef Slope upright = Slope(0, 1), leftmost = Slope(-self.cols, 1), rightmost = Slope(self.cols, 1)
        cdef int64_t side
        if node.parent == NONE:
            for side in range(-1, 2, 2):
                self.look_along_row(index, side)
                self.open_cone(index, side, leftmost, rightmost)
            return 0
        cdef int64_t rows = node.row - self.node(node.parent).row, cols = node.col - self.node(node.parent).col
        cdef int64_t down = sign(rows), right = sign(cols)
        cdef uint32_t cells = around(self.plane, node.row, node.col)
        cdef Slope ahead = Slope(cols, llabs(rows)), flat = Slope(right * self.cols, 1)
        cdef bint turns_left, turns_right
        if not down:
            self.look_along_row(index, right)
            for side in range(-1, 2, 2):
                if is_corner(cells, side, -right):
                    self.open_cone(index, side, upright, flat)
        elif not right:
            turns_left, turns_right = is_corner(cells, -down, -1), is_corner(cells, -down, 1)
            if turns_left:
                self.look_along_row(index, -1)
            if turns_right:
                self.look_along_row(index, 1)
            self.open_cone(index, down, leftmost if turns_left else upright, rightmost if turns_right else upright)
        else:
            if is_corner(cells, -down, right):
                self.look_along_row(index, right)
                self.open_cone(index, down, ahead, flat)
            if is_corner(cells, down, -right):
                self.open_cone(index, down, ahead, upright)
        return 0

    cdef int look_along_row(self, int32_t root, int64_t right) except -1 nogil:
        cdef int64_t row = self.node(root).row, col = self.node(root).col, end = end_of_ray(self.plane, row, col, right)
        if end != col:
            self.explored += llabs(end - col) >> 8
            self.see_goals(root, row, min(col, end), max(col, end))
            if corners_from(self.plane, row, end) & 1:
                self.see_corner(root, row, end)
        return 0

    cdef inline int open_cone(self, int32_t root, int64_t down, Slope one, Slope other) except -1 nogil:
        if is_less(other, one):
            one, other = other, one
        if window(self.plane, self.node(root).row + down, self.node(root).col) & 1:
            (<Cone*>append(&self.cones, sizeof(Cone)))[0] = Cone(one, other, 0, root, down)
        return 0

    cdef int follow(self, Cone cone) except -1 nogil:
        """Advance a cone by a few rows. The parts that walls split from it are left for later."""
        cdef Plane plane = self.plane
        cdef Node root = self.node(cone.root)[0]
        cdef double left = offset_at(cone.left, cone.depth), right = offset_at(cone.right, cone.depth)
        cdef double next_left, next_right
        cdef int64_t row, ahead, first, last, start, end, final
        cdef Cone whole, part
        cdef bint goes_on
        while True:
            self.explored += 1
            row = root.row + cone.down * cone.depth
            ahead = row + cone.down
            next_left, next_right = offset_at(cone.left, cone.depth + 1), offset_at(cone.right, cone.depth + 1)
            first = max(root.col + round_down(min(left, next_left)), 0)
            last = root.col + round_up(max(right, next_right))
            if last - first < WINDOW and not (
                ~(window(plane, row, first) & window(plane, ahead, first)) & low_bits(last - first + 1)
            ) and root.col + next_left >= 0:
                cone.depth += 1
                left, right = next_left, next_right
                if not self.look_across(&cone, ahead, root.col + round_up(left), root.col + round_down(right)):
                    return 0
            else:
                whole, goes_on = cone, False
                last, final = min(last, self.cols - 1), root.col + round_down(right)
                start = next_column(plane, row, ahead, root.col + round_down(left), final, True)
                while start <= final:
                    end = next_column(plane, row, ahead, start, last, False) - 1
                    start = run_start(plane, row, ahead, start, first)
                    self.explored += 1 + ((end - start) >> 8)
                    part = whole
                    if self.narrow(&part, start - root.col, end - root.col):
                        next_left, next_right = offset_at(part.left, part.depth), offset_at(part.right, part.depth)
                        if self.look_across(
                            &part, ahead, root.col + round_up(next_left), root.col + round_down(next_right)
                        ):
                            if goes_on:
                                self.put_aside(&cone, left, right)
                            cone, left, right, goes_on = part, next_left, next_right, True
                    start = next_column(plane, row, ahead, end + 2, final, True)
                if not goes_on:
                    return 0
            if cone.depth % ROWS_AT_ONCE == 0 or right - left > WIDE:
                return self.put_aside(&cone, left, right)

    cdef inline bint narrow(self, Cone* cone, int64_t first, int64_t last) noexcept nogil:
        """Cross to the next row between these offsets from the root. Return whether any lines of its own are left."""
        cdef int64_t near = max(cone.depth, 1), far = cone.depth + 1
        cdef Slope left = Slope(first, near if first >= 0 else far), right = Slope(last, near if last <= 0 else far)
        cone.depth = far
        if is_less(cone.left, left):
            cone.left = left
        if is_less(right, cone.right):
            cone.right = right
        if is_less(cone.left, cone.right):
            return True
        if is_less(cone.right, cone.left):
            return False
        cdef Node* root = self.node(cone.root)
        if root.parent == NONE or cone.left.cols == 0:
            return True
        cdef Node* parent = self.node(root.parent)
        return (root.col - parent.col) * cone.left.rows != cone.left.cols * cone.down * (root.row - parent.row)

    cdef inline int look_across(self, const Cone* cone, int64_t row, int64_t first, int64_t last) except -1 nogil:
        """Note the goals and corners that a cone has come to. Return whether it goes on."""
        cdef uint64_t corners
        cdef bint goes_on = True
        self.see_goals(cone.root, row, first, last)
        while first <= last:
            corners = corners_from(self.plane, row, first) & low_bits(last - first + 1)
            while corners:
                self.see_corner(cone.root, row, first + lowest_bit(corners))
                corners &= corners - 1
                goes_on = cone.left.cols != 0 or cone.right.cols != 0
            first += WINDOW
        return goes_on

    cdef int put_aside(self, const Cone* cone, double left, double right) except -1 nogil:
        cdef Node* root = self.node(cone.root)
        cdef int64_t down = cone.down * cone.depth
        cdef double key = root.cost + least_through(&self.goals, root.row, root.col, down, left, right)
        cdef int32_t index = self.spare
        if key > self.limit * (1 + 1e-12):
            return 0
        if key <= self.level + 1e-9:
            (<Cone*>append(&self.cones, sizeof(Cone)))[0] = cone[0]
            return 0
        if index == NONE:
            index = <Cone*>self.waiting.tail - <Cone*>self.waiting.head
            append(&self.waiting, sizeof(Cone))
        else:
            self.spare = (<Cone*>self.waiting.head)[index].root
        (<Cone*>self.waiting.head)[index] = cone[0]
        return heap_push(&self.queue, Entry(key, index, CONE))

    cdef const Node* bend_before(self, const Node* end) noexcept nogil:
        """Where the straight line to a node begins, or NULL at the start."""
        if end.parent == NONE:
            return NULL
        cdef const Node* bend = self.node(end.parent)
        cdef const Node* before
        cdef int64_t rows = end.row - bend.row, cols = end.col - bend.col
        while bend.parent != NONE:
            before = self.node(bend.parent)
            if rows * (bend.col - before.col) != cols * (bend.row - before.row):
                break
            bend = before
        return bend if rows or cols else NULL

    def route(self, bint reverse):
        """The line's points, a chain of cells along it, and its length."""
        cdef const Node* end = &self.goal
        cdef const Node* bend = self.bend_before(end)
        cdef int64_t point_count = 1, cell_count = 1
        while bend != NULL:
            point_count += 1
            cell_count += max(llabs(end.row - bend.row), llabs(end.col - bend.col))
            end, bend = bend, self.bend_before(bend)
        cdef cnp.npy_intp shape[2]
        shape[0], shape[1] = point_count, 2
        points, cells = cnp.PyArray_EMPTY(2, shape, cnp.NPY_FLOAT64, 0), new_cells(cell_count)
        cdef double* point = <double*>data_of(points) + (0 if reverse else 2 * point_count - 2)
        cdef int64_t* cell = <int64_t*>data_of(cells) + (0 if reverse else 2 * cell_count - 2)
        cdef int64_t stride = 2 if reverse else -2
        end = &self.goal
        cell[0], cell[1] = end.row, end.col
        while True:
            point[0], point[1] = end.row, end.col
            bend = self.bend_before(end)
            if bend == NULL:
                return points, cells, self.goal.cost
            cell = write_chain(cell, stride, bend.row - end.row, bend.col - end.col)
            point, end = point + stride, bend
