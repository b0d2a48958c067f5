# Dijkstra over (cell, state), where rules written in Python say how each move changes the state.
#
# A question is put to the `rule_table` once, and its answer kept in a table. Memory follows what is reached: a
# node for each (cell, state), found through 8 x 8 pages that are made when first touched.
#
# Each of the first few step costs to turn up gets a plain first-in, first-out lane, which stays sorted by
# itself; other costs share a heap. So unit steps run as BFS, and free and unit steps as 0-1 BFS.

cimport cython
cimport numpy as cnp
from cpython.buffer cimport PyBuffer_FillInfo
from libc.math cimport INFINITY, fabs, floor
from libc.stdint cimport UINT32_MAX, int32_t, int64_t, uint32_t, uint64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memset

from gridwave._kernels.core cimport (
    Arena, Buffer, Edge, Entry, FIRST_MOVE, Graph, Kernel, LINK, Moves, ROOT, Table, Terrain, UNSEEN, append, data_of,
    free_arena, heap_pop, heap_push, in_stack, insert, is_set, list_edges, open_table, parity, probe, take,
)

from gridwave.errors import TooLargeError


cdef enum:
    LANES = 4
    # The kinds of page, in the top bits of a key: each cell's best node in a state, the last node
    # expanded there in a group of comparable states, and the goals.
    BEST = 0
    FRONT = 1 << 29
    GOALS = 1 << 30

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


cdef struct Answer:
    double scale, extra, tiebreak
    int32_t state  # -1 forbids the move
    bint fractional


cdef struct Traits:
    int32_t group  # -1 if no rule compares states
    bint done


cdef struct Transition:
    double cost
    uint32_t source, target


cdef inline bint beats(const Node* node, const Node* other) noexcept nogil:
    if node.tiebreak == other.tiebreak:
        return node.cost < other.cost or node.cost == other.cost and node.source < other.source
    cdef double tie = fabs(other.cost) * TIE
    return node.cost <= other.cost + tie if node.tiebreak < other.tiebreak else node.cost < other.cost - tie


@cython.final
cdef class StateDijkstra(Kernel):
    """`codes`, of uint8 or uint32, numbers the tiles. `best`, of zeroed uint32, takes each cell's best node.

    Either may be None. With `best` it explores everything within `limit`; else it stops at a goal.
    """

    cdef tuple owners
    cdef object rule_table
    cdef Terrain terrain
    cdef const uint8_t* codes8
    cdef const uint32_t* codes32
    cdef uint32_t* best
    cdef double limit
    cdef bint prunes, has_goals, stops
    cdef Table pages, answers, verdicts
    cdef Arena arena
    cdef Buffer marks  # for each node, a byte: how it was reached, as in core/trail.pxd
    cdef Buffer nodes, traits, heap, transitions
    cdef Buffer lanes[LANES]
    cdef double lane_steps[LANES]
    cdef int lane_count
    cdef readonly bint fractional, overflowed
    cdef readonly uint32_t end

    def __init__(self, Graph graph, cnp.ndarray codes, rule_table, double limit, cnp.ndarray best, bint prunes):
        self.use(graph)
        self.owners, self.rule_table, self.terrain = (codes, best), rule_table, graph.terrain
        self.limit, self.prunes, self.stops = limit, prunes, best is None
        if codes is not None and cnp.PyArray_ITEMSIZE(codes) == 1:
            self.codes8 = <uint8_t*>data_of(codes)
        elif codes is not None:
            self.codes32 = <uint32_t*>data_of(codes)
        if best is not None:
            self.best = <uint32_t*>data_of(best)
        open_table(&self.pages, 8)
        open_table(&self.answers, 10)
        open_table(&self.verdicts, 8)
        memset(append(&self.nodes, sizeof(Node)), 0, sizeof(Node))  # number 0 means no node
        (<uint8_t*>append(&self.marks, 1))[0] = UNSEEN

    def __dealloc__(self):
        cdef int lane
        for lane in range(LANES):
            free(self.lanes[lane].start)
        free(self.nodes.start)
        free(self.marks.start)
        free(self.traits.start)
        free(self.heap.start)
        free(self.transitions.start)
        free(self.pages.slots)
        free(self.answers.slots)
        free(self.verdicts.slots)
        free_arena(&self.arena)

    def __getbuffer__(self, Py_buffer* view, int flags):
        PyBuffer_FillInfo(view, self, self.nodes.start, self.nodes.tail - self.nodes.start, True, flags)

    def node_bytes(self):
        """A view of the nodes, which move until the search has ended."""
        return memoryview(self)

    def mark_bytes(self):
        return self.marks.head[: self.marks.tail - self.marks.head]

    def add_source(self, cell, uint32_t state, double cost, uint32_t source):
        ((row, col),) = in_stack([cell], self.terrain.layer_rows)
        self.learn(state)
        self.offer(Node(cost, 0, row, col, state, 0, source, 0), -1, ROOT)

    def set_goals(self, goals):
        self.has_goals = True
        for row, col in in_stack(goals, self.terrain.layer_rows):
            self.slot(GOALS, row, col)[0] = True

    @property
    def step_costs(self):
        """The different costs that steps have had, or the first few of them."""
        return [self.lane_steps[lane] for lane in range(self.lane_count)]

    cdef inline Node* node(self, uint32_t number) noexcept nogil:
        return <Node*>self.nodes.start + number

    cdef inline uint32_t* slot(self, uint32_t kind, int64_t row, int64_t col) except NULL nogil:
        cdef uint64_t place = (row >> 3) << 32 | col >> 3
        cdef void* page = probe(&self.pages, kind, place).value
        if page == NULL:
            page = memset(take(&self.arena, 256), 0, 256)
            insert(&self.pages, kind, place, page)
        return <uint32_t*>page + ((row & 7) << 3 | col & 7)

    cdef inline uint64_t code(self, int64_t row, int64_t col) noexcept nogil:
        if self.codes8 != NULL:
            return self.codes8[row * self.terrain.cols + col]
        return self.codes32[row * self.terrain.cols + col] if self.codes32 != NULL else 0

    cdef int learn(self, int64_t state) except -1:
        cdef int64_t known
        for known in range(<Traits*>self.traits.tail - <Traits*>self.traits.start, state + 1):
            group, done = self.rule_table.traits(known)
            (<Traits*>append(&self.traits, sizeof(Traits)))[0] = Traits(group, done)
        return 0

    cdef Answer* ask(self, uint64_t move, uint64_t tiles) except NULL with gil:
        cdef Answer answer = Answer(0, 0, 0, -1, False)
        cdef const Moves* moves = self.terrain.moves
        cdef int64_t here = tiles >> 32, there = tiles & UINT32_MAX
        cdef int changes_line, line = move >> 9 & 1, number = <int>(move >> 1 & 255) - FIRST_MOVE
        if self.terrain.is_reversed:  # the rules hear of the real move
            here, there = there, here
            if number != LINK:
                changes_line = parity(moves, moves.down[line][number], moves.right[line][number])
                number = moves.undo[line][number]
                line ^= changes_line
        reply = self.rule_table.answer(move >> 32, here, there, line, number, move & 1)
        if reply is not None:
            answer.state, answer.scale, answer.extra, answer.tiebreak = reply
            answer.fractional = answer.scale != floor(answer.scale) or answer.extra != floor(answer.extra)
            self.fractional |= answer.fractional
            self.learn(answer.state)
        cdef Answer* kept = <Answer*>take(&self.arena, sizeof(Answer))
        kept[0] = answer
        insert(&self.answers, move, tiles, kept)
        return kept

    cdef void* judge(self, uint32_t one, uint32_t other) except NULL with gil:
        cdef void* verdict = <void*>&self.verdicts if self.rule_table.dominates(one, other) else <void*>&self.answers
        insert(&self.verdicts, one, other, verdict)
        return verdict

    cdef inline bint is_dominated(self, uint32_t number) except -1 nogil:
        """Whether a node expanded earlier at this cell can do all that this one can. If not, note this one."""
        cdef Node* node = self.node(number)
        cdef int32_t group = (<Traits*>self.traits.start)[node.state].group
        if group < 0:
            return False
        cdef uint32_t* front = self.slot(FRONT | group, node.row, node.col)
        cdef Node* other = self.node(front[0])
        cdef void* verdict
        while other != self.node(0):
            if not beats(node, other):
                verdict = probe(&self.verdicts, other.state, node.state).value
                if (verdict if verdict != NULL else self.judge(other.state, node.state)) == <void*>&self.verdicts:
                    return True
            other = self.node(other.earlier)
        node.earlier, front[0] = front[0], number
        return False

    cdef inline int offer(self, Node node, double step, int mark) except -1 nogil:
        """Queue a node unless one as good is known. A source has no `step`, and gives -1."""
        cdef uint32_t* known = self.slot(BEST | node.state, node.row, node.col)
        cdef int lane = 0
        if known[0] and not beats(&node, self.node(known[0])):
            return 0
        if not node.cost <= self.limit:
            self.overflowed |= not node.cost < INFINITY
            return 0
        cdef Node* kept = <Node*>append(&self.nodes, sizeof(Node))
        kept[0], known[0] = node, kept - self.node(0)
        (<uint8_t*>append(&self.marks, 1))[0] = mark
        while lane < self.lane_count and self.lane_steps[lane] != step:
            lane += 1
        if lane == LANES or step < 0:
            return heap_push(&self.heap, Entry(node.cost, known[0], 0))
        self.lane_steps[lane], self.lane_count = step, max(self.lane_count, lane + 1)
        (<Entry*>append(&self.lanes[lane], sizeof(Entry)))[0] = Entry(node.cost, known[0], 0)
        return 0

    cdef inline uint32_t next_node(self) noexcept nogil:
        cdef Buffer* first = &self.heap if self.heap.head != self.heap.tail else NULL
        cdef Buffer* lane
        cdef int i
        for i in range(self.lane_count):
            lane = &self.lanes[i]
            if lane.head != lane.tail and (first == NULL or (<Entry*>lane.head).key < (<Entry*>first.head).key):
                first = lane
        if first == NULL:
            return 0
        if first == &self.heap:
            return heap_pop(first).row
        first.head += sizeof(Entry)
        return (<Entry*>first.head - 1).row

    cdef inline int expand(self, uint32_t number, bint listing) except -1 nogil:
        """Offer each move from a node, or, when `listing`, note it as a transition."""
        cdef const Terrain* terrain = &self.terrain
        cdef Node node = self.node(number)[0]
        cdef uint64_t move, tiles, here = self.code(node.row, node.col) << 32
        cdef uint64_t state = <uint64_t>node.state << 32 | parity(terrain.moves, node.row, node.col) << 9
        cdef double step
        cdef Answer* answer
        cdef Edge edge
        cdef int i, into_wall, is_wall = not is_set(terrain.open, node.row, node.col)
        for i in range(list_edges(terrain, node.row, node.col, self.edges, True)):
            edge = self.edges[i]
            # In a reversed graph, the real move ends at the node.
            into_wall = is_wall if terrain.is_reversed else not is_set(terrain.open, edge.row, edge.col)
            move, tiles = state | (FIRST_MOVE + edge.move) << 1 | into_wall, here | self.code(edge.row, edge.col)
            answer = <Answer*>probe(&self.answers, move, tiles).value
            if answer == NULL:
                answer = self.ask(move, tiles)
            if answer.state < 0:
                continue
            step = answer.scale * edge.cost + answer.extra
            if listing:
                (<Transition*>append(&self.transitions, sizeof(Transition)))[0] = Transition(
                    step, number, self.slot(BEST | answer.state, edge.row, edge.col)[0]
                )
            else:
                self.offer(
                    Node(
                        node.cost + step, node.tiebreak + answer.tiebreak, edge.row, edge.col, answer.state,
                        number, node.source, 0,
                    ),
                    step,
                    FIRST_MOVE + edge.move,
                )
        return 0

    cdef inline bint is_end(self, const Node* node) except -1 nogil:
        cdef uint32_t* page
        if not (<Traits*>self.traits.start)[node.state].done:
            return False
        if not self.has_goals:
            return True
        page = <uint32_t*>probe(&self.pages, GOALS, <uint64_t>(node.row >> 3) << 32 | node.col >> 3).value
        return page != NULL and page[(node.row & 7) << 3 | node.col & 7]

    cdef int run(self, int64_t until) except -1 nogil:
        cdef uint32_t number
        cdef uint32_t* best
        cdef Node* node
        if <Node*>self.nodes.tail - self.node(0) > UINT32_MAX // 2:
            with gil:
                raise TooLargeError("That is as many as a search can number.")
        while self.explored < until:
            number = self.next_node()
            node = self.node(number)
            if not number or self.end and node.cost > self.node(self.end).cost * (1 + TIE):
                return True
            if self.slot(BEST | node.state, node.row, node.col)[0] != number:
                continue
            self.explored += 1
            if self.is_end(node):
                best = &self.end if self.stops else &self.best[node.row * self.terrain.cols + node.col]
                if not best[0] or beats(node, self.node(best[0])):
                    best[0] = number
                if self.stops and node.tiebreak == 0:
                    return True
            if not (self.prunes and self.is_dominated(number)):
                self.expand(number, False)
        return False

    def list_transitions(self, int64_t first, int64_t last):
        """After a full search without pruning: note the moves from these nodes, and return those that are ends."""
        cdef int64_t number
        cdef Node* node
        ends = []
        for number in range(max(first, 1), last):
            node = self.node(number)
            if self.slot(BEST | node.state, node.row, node.col)[0] == number:
                if self.is_end(node):
                    ends.append(number)
                self.expand(number, True)
        return ends


def lineage(cnp.ndarray table, uint32_t number):
    """The numbers of the nodes from a source to this one."""
    cdef const Node* nodes = <Node*>data_of(table)
    numbers = []
    while number:
        numbers.append(number)
        number = nodes[number].parent
    return numbers[::-1]
