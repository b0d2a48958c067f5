# Dijkstra over (cell, state), where rules written in Python say how each move changes the state.
#
# A question is put to the `rule_table` once, and its answer kept in a table. Memory follows what is reached: a
# node for each (cell, state), found through 8 x 8 pages that are made when first touched.
#
# Given a bound on the cost to come it is A*: the same search, with each step's cost less what it gains on the bound.
# Given handicaps (search/states/bound.py), it drops a node where the cheapest at its cell can stand in for it.
# A traced search has one heap in place of the lanes (lanes.pxi), in which ties go as in its twin.

cimport cython
cimport numpy as cnp
from cpython.buffer cimport PyBuffer_FillInfo
from libc.math cimport INFINITY, fabs, floor
from libc.stdint cimport INT64_MAX, UINT32_MAX, int32_t, int64_t, uint32_t, uint64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memset

from gridwave._kernels.core cimport (
    Arena, Buffer, Cell, Edge, Entry, FIRST_MOVE, Graph, Kernel, LINK, Moves, ROOT, Rank, Table, Terrain, UNSEEN,
    allocate, append, around, data_of, free_arena, heap_pop, heap_push, insert, is_compact_at, is_set, list_edges,
    open_table, parity, pop_rank, prefetch, probe, push_rank, rounded, successors, take,
)

from gridwave.errors import TooLargeError


cdef enum:
    # The kinds of page, in the top bits of a key: each cell's best node in a state, the last node
    # expanded there in a group of comparable states, and the goals.
    BEST = 0
    FRONT = MOST_HOLDINGS
    GOALS = 1 << 30
    # Where `dominates` never holds, each node would look at all before it. So after this many looks in vain, a
    # search takes only one look for each node, on average, until one succeeds. That can't change a cost.
    MOST_PATIENCE = 1 << 22
    LOOKS_PER_QUESTION = 64  # what it costs to ask the rules

cdef double ROUNDING = 1e-13  # by which two sums of the same steps may differ


cdef struct Cheapest:
    double cost
    uint32_t state
    bint is_known


cdef struct Traits:
    int32_t group  # -1 if no rule compares states
    bint done, are_known


@cython.final
cdef class StateDijkstra(Kernel):
    """`codes`, of uint8 or uint32, numbers the tiles. `best`, of zeroed uint32, takes each cell's best node.

    Either may be None. With `best` it explores everything within `limit`; else it stops at a goal.
    """

    cdef tuple owners
    cdef object rule_table
    cdef Answers shared
    cdef uint64_t tiles_ignored  # a mask: all, until an answer reads them
    cdef const Lock* locks  # by tile. If there are any, a node's state is its place in `holdings`.
    cdef uint64_t keys_wanted
    cdef Holdings holdings
    cdef const int32_t* steps_to_come
    cdef const double* costs_to_come
    cdef double bound_scale, rounding
    cdef const double* handicaps  # a square, by two states
    cdef int64_t handicaps_side
    cdef Cheapest* cheapest  # if there are handicaps, of the nodes at each cell
    cdef double floor  # the key of the nodes now being expanded
    cdef Buffer level  # a heap of those by tiebreak, if free steps could else improve them again and again
    cdef bint has_free_steps, has_tiebreaks
    cdef int64_t most_explored
    cdef Terrain terrain
    cdef const uint8_t* codes8
    cdef const uint32_t* codes32
    cdef uint32_t* best
    cdef double limit
    cdef int64_t patience  # for looking at rivals that turn out not to dominate
    cdef bint prunes, has_goals, stops
    cdef Table pages, answers, verdicts
    cdef Arena arena
    cdef Buffer marks  # for each node, a byte: how it was reached, as in core/trail.pxd
    cdef Buffer nodes, traits, transitions
    cdef bint is_traced
    cdef Buffer ranked, expanded  # if so, the frontier, and the numbers of the nodes taken from it
    cdef Lanes frontier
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
        self.shared, self.most_explored, self.patience = rule_table.answers, INT64_MAX, MOST_PATIENCE
        self.tiles_ignored = ANY_TILES
        if rule_table.keyring is not None:
            self.locks, self.keys_wanted = <Lock*>data_of(rule_table.keyring.locks), rule_table.keyring.wanted
            open_holdings(&self.holdings)
        open_table(&self.pages, 8)
        open_table(&self.answers, 10)
        open_table(&self.verdicts, 8)
        memset(append(&self.nodes, sizeof(Node)), 0, sizeof(Node))  # number 0 means no node
        (<uint8_t*>append(&self.marks, 1))[0] = UNSEEN

    def __dealloc__(self):
        close_lanes(&self.frontier)
        free(self.cheapest)
        free(self.nodes.start)
        free(self.marks.start)
        free(self.traits.start)
        free(self.transitions.start)
        free(self.level.start)
        free(self.ranked.start)
        free(self.expanded.start)
        close_holdings(&self.holdings)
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

    def holding_bytes(self):
        return self.holdings.items.head[: self.holdings.items.tail - self.holdings.items.head]

    def start_tracing(self):
        """Before any source."""
        self.is_traced = True

    def trace_bytes(self):
        return self.expanded.head[: self.expanded.tail - self.expanded.head]

    def give_way_after(self, int64_t explored):
        """It can go on from there, once given a greater number."""
        self.most_explored, self.gave_way = explored, False

    def set_bound(self, cnp.ndarray to_come, double scale, bint is_exact):
        """Before any source: a field toward the goals, of int32 or float64, that no step under the rules undercuts."""
        self.owners, self.bound_scale, self.rounding = (*self.owners, to_come), scale, 0 if is_exact else ROUNDING
        if cnp.PyArray_ITEMSIZE(to_come) == 4:
            self.steps_to_come = <int32_t*>data_of(to_come)
        else:
            self.costs_to_come = <double*>data_of(to_come)

    def set_handicaps(self, cnp.ndarray handicaps):
        """Before any source: a square of float64 that covers every state that can turn up. There must be no locks."""
        self.owners = (*self.owners, handicaps)
        self.handicaps, self.handicaps_side = <double*>data_of(handicaps), len(handicaps)
        self.cheapest = <Cheapest*>allocate(self.terrain.rows * self.terrain.cols * sizeof(Cheapest), True)

    def add_source(self, cell, uint32_t state, double cost, uint32_t source):
        cdef Cell at = end_at([cell], 0, &self.terrain)
        self.learn(state)
        if self.locks != NULL:
            state = self.holding(state, self.locks[self.code(at.row, at.col)].gives)
        cdef Node node = Node(cost, 0, at.row, at.col, state, 0, source, 0)
        self.offer(&node, -1, 0, ROOT)

    def set_goals(self, goals):
        cdef Py_ssize_t i
        cdef Cell goal
        self.has_goals = True
        for i in range(len(goals)):
            goal = end_at(goals, i, &self.terrain)
            self.slot(GOALS, goal.row, goal.col)[0] = True

    @property
    def step_costs(self):
        """The different costs that steps have had, or the first few of them."""
        return [self.frontier.steps[lane] for lane in range(self.frontier.count)]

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

    cdef inline double to_come(self, int64_t row, int64_t col) noexcept nogil:
        cdef int64_t at = row * self.terrain.cols + col
        if self.steps_to_come != NULL:
            return self.steps_to_come[at] * self.bound_scale if self.steps_to_come[at] >= 0 else INFINITY
        return self.costs_to_come[at] * self.bound_scale if self.costs_to_come != NULL else 0

    cdef inline Holding held(self, uint32_t state) noexcept nogil:
        if self.locks != NULL:
            return (<Holding*>self.holdings.items.start)[state]
        return Holding(0, state, (<Traits*>self.traits.start)[state].group)

    cdef int64_t holding(self, int32_t number, uint64_t keys) except -1 nogil:
        return place_of(&self.holdings, Holding(keys, number, (<Traits*>self.traits.start)[number].group))

    cdef int learn(self, int64_t state) except -1:
        while <Traits*>self.traits.tail - <Traits*>self.traits.start <= state:
            (<Traits*>append(&self.traits, sizeof(Traits)))[0] = Traits(-1, False, False)
        if not (<Traits*>self.traits.start)[state].are_known:
            group, done = self.rule_table.traits(state)
            (<Traits*>self.traits.start)[state] = Traits(group, done, True)
        return 0

    cdef Answer* ask(self, uint64_t move, uint64_t tiles) except NULL with gil:
        cdef const Moves* moves = self.terrain.moves
        cdef uint64_t real_move = move, real_tiles = tiles
        cdef int changes_line, line = move >> 9 & 1, number = <int>(move >> 1 & 255) - FIRST_MOVE
        cdef bint is_new
        if self.terrain.is_reversed:  # the rules hear of the real move
            real_tiles = tiles << 32 | tiles >> 32
            if number != LINK:
                changes_line = parity(moves, moves.down[line][number], moves.right[line][number])
                real_move = question(move >> 32, line ^ changes_line, moves.undo[line][number], move & 1)
        cdef Answer* answer = self.shared.to(self.rule_table, real_move, real_tiles, &is_new)
        if answer.state >= 0:
            self.fractional |= answer.fractional
            self.has_tiebreaks |= answer.tiebreak > 0
            self.learn(answer.state)
        if answer.reads_tiles:
            self.tiles_ignored = 0
        if not is_new:  # a question that never comes back isn't worth a second copy
            insert(&self.answers, move, tiles | self.tiles_ignored, answer)
        return answer

    cdef void* judge(self, uint32_t one, uint32_t other) except NULL with gil:
        cdef void* verdict = <void*>&self.verdicts if self.rule_table.dominates(one, other) else <void*>&self.answers
        insert(&self.verdicts, one, other, verdict)
        return verdict

    cdef inline bint is_dominated(self, uint32_t number) except -1 nogil:
        """Whether a node expanded earlier at this cell can do all that this one can. If not, note this one."""
        cdef Node* node = self.node(number)
        cdef Holding held = self.held(node.state)
        if held.group < 0:
            return False
        cdef uint32_t* front = self.slot(FRONT | held.group, node.row, node.col)
        cdef Node* other = self.node(front[0])
        cdef void* verdict
        cdef uint32_t rival
        cdef int64_t looks = 0
        cdef bint may_look = self.patience >= 0
        while may_look and other != self.node(0):
            looks += 1
            if not beats(node, other):
                rival = self.held(other.state).number
                verdict = probe(&self.verdicts, rival, held.number).value
                if verdict == NULL:
                    verdict, looks = self.judge(rival, held.number), looks + LOOKS_PER_QUESTION
                if verdict == <void*>&self.verdicts:
                    self.patience = MOST_PATIENCE
                    return True
            other = self.node(other.earlier)
        self.patience += 1 - looks
        node.earlier, front[0] = front[0], number
        return False

    cdef inline bint is_outdone(self, int64_t row, int64_t col, uint32_t state, double cost) noexcept nogil:
        """Whether the cheapest node at a cell is ahead of this one by its handicap or more."""
        if self.cheapest == NULL:
            return False
        cdef const Cheapest* other = &self.cheapest[row * self.terrain.cols + col]
        cdef double handicap = self.handicaps[other.state * self.handicaps_side + state]
        return other.is_known & (other.cost + handicap <= cost)

    cdef inline bint is_stale(self, uint32_t number) except -1 nogil:
        """Whether a node has been bettered since it was queued."""
        cdef const Node* node = self.node(number)
        cdef const Cheapest* cheapest
        if self.cheapest != NULL:
            cheapest = &self.cheapest[node.row * self.terrain.cols + node.col]
            if cheapest.state == node.state:
                return cheapest.cost < node.cost
            if self.is_outdone(node.row, node.col, node.state, node.cost):
                return True
        return self.slot(BEST | node.state, node.row, node.col)[0] != number

    cdef inline int offer(self, const Node* node, double step, double bound_before, int mark) except -1 nogil:
        """Queue a node unless one as good is known. A source has no `step`, and gives -1."""
        cdef Cheapest* cheapest
        cdef uint32_t* known = self.slot(BEST | node.state, node.row, node.col)
        cdef const Node* other = self.node(known[0])
        if known[0]:
            if not beats(node, other):
                return 0
            # A* meets equal costs in any order, and would else search on again for the sake of a last bit.
            if self.rounding and node.tiebreak == other.tiebreak and node.cost >= other.cost * (1 - self.rounding):
                return 0
        cdef double bound = self.to_come(node.row, node.col)
        if self.is_traced and known[0] and node.tiebreak == other.tiebreak:
            if rounded(node.cost + bound) == rounded(other.cost + bound):
                return 0
        if not node.cost <= self.limit or bound == INFINITY:
            self.overflowed |= not node.cost < INFINITY
            return 0
        cdef Node* kept = <Node*>append(&self.nodes, sizeof(Node))
        kept[0], known[0] = node[0], kept - self.node(0)
        (<uint8_t*>append(&self.marks, 1))[0] = mark
        if self.cheapest != NULL:
            cheapest = &self.cheapest[node.row * self.terrain.cols + node.col]
            if not cheapest.is_known or node.cost < cheapest.cost:
                cheapest.cost, cheapest.state, cheapest.is_known = node.cost, node.state, True
            if 0 < node.row < self.terrain.rows - 1:  # for when it is expanded
                prefetch(cheapest - self.terrain.cols)
                prefetch(cheapest + self.terrain.cols)
        cdef Entry entry = Entry(node.cost + bound, known[0], 0)
        if self.is_traced:
            return push_rank(&self.ranked, Rank(rounded(entry.key), node.tiebreak, bound, known[0]))
        if step < 0:
            return heap_push(&self.frontier.heap, entry)
        self.has_free_steps |= entry.key <= self.floor * (1 + self.rounding)
        return join_lane(&self.frontier, entry, step + (bound - bound_before))

    cdef uint32_t next_ranked(self) noexcept nogil:
        if self.ranked.head == self.ranked.tail:
            return 0
        cdef Rank first = pop_rank(&self.ranked)
        self.floor = first.key
        return first.item

    cdef inline int64_t next_node(self) except -1 nogil:
        cdef Buffer* first = self.frontier.last
        cdef uint32_t number
        if first == NULL or first.head == first.tail or (<Entry*>first.head).key != self.floor:
            first = self.frontier.last = first_queue(&self.frontier)
        if self.level.head == self.level.tail:
            if first == NULL:
                return 0
            self.floor = (<Entry*>first.head).key
            if not (self.has_free_steps and self.has_tiebreaks):
                return pop_queue(&self.frontier, first)
        while first != NULL and (<Entry*>first.head).key <= self.floor + fabs(self.floor) * self.rounding:
            number = pop_queue(&self.frontier, first)
            heap_push(&self.level, Entry(self.node(number).tiebreak, number, 0))
            first = first_queue(&self.frontier)
        return <uint32_t>heap_pop(&self.level).row

    cdef inline int expand(self, uint32_t number, bint listing) except -1 nogil:
        """Offer each move from a node, or, when `listing`, note it as a transition."""
        cdef const Terrain* terrain = &self.terrain
        cdef Node node = self.node(number)[0]
        cdef Node after = Node(0, 0, 0, 0, 0, number, node.source, 0)
        cdef Holding held = self.held(node.state)
        cdef uint64_t move, tiles, there, keys, here = self.code(node.row, node.col) << 32
        cdef double step, bound = self.to_come(node.row, node.col)
        cdef uint32_t state
        cdef Answer* answer
        cdef Edge edge
        cdef int i, count, into_wall = False, line = parity(terrain.moves, node.row, node.col)
        cdef bint is_clear = is_compact_at(terrain, node.row, node.col)
        is_clear = is_clear and around(terrain.open, node.row, node.col) == 511
        if is_clear:
            count = successors(terrain, node.row, node.col, self.edges)
        else:
            count = list_edges(terrain, node.row, node.col, self.edges, True)
        for i in range(count):
            edge = self.edges[i]
            there = self.code(edge.row, edge.col)
            if self.locks != NULL and self.locks[there].needs & ~held.keys:
                continue
            if not is_clear and terrain.is_reversed:  # the real move ends at the node
                into_wall = not is_set(terrain.open, node.row, node.col)
            elif not is_clear:
                into_wall = not is_set(terrain.open, edge.row, edge.col)
            move, tiles = question(held.number, line, edge.move, into_wall), here | there
            answer = <Answer*>probe(&self.answers, move, tiles | self.tiles_ignored).value
            if answer == NULL:
                answer = self.ask(move, tiles)
            if answer.state < 0:
                continue
            step, state = answer.scale * edge.cost + answer.extra, answer.state
            if self.locks != NULL:
                keys = held.keys | self.locks[there].gives
                state = node.state if keys == held.keys and answer.state == held.number else self.holding(state, keys)
            if listing:
                (<Transition*>append(&self.transitions, sizeof(Transition)))[0] = Transition(
                    step, number, self.slot(BEST | state, edge.row, edge.col)[0]
                )
            elif not self.is_outdone(edge.row, edge.col, state, node.cost + step):
                after.cost, after.tiebreak = node.cost + step, node.tiebreak + answer.tiebreak
                after.row, after.col, after.state = edge.row, edge.col, state
                self.offer(&after, step, bound, FIRST_MOVE + edge.move)
        return 0

    cdef inline bint is_end(self, const Node* node) except -1 nogil:
        cdef uint32_t* page
        cdef Holding held = self.held(node.state)
        if not (<Traits*>self.traits.start)[held.number].done or self.keys_wanted & ~held.keys:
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
            if self.explored >= self.most_explored and not self.end:
                self.gave_way = True
                return True
            number = self.next_ranked() if self.is_traced else self.next_node()
            node = self.node(number)
            if not number or self.end and self.floor > self.node(self.end).cost * (1 + TIE):
                return True
            if self.is_stale(number):
                continue
            self.explored += 1
            if self.is_traced:
                (<uint32_t*>append(&self.expanded, sizeof(uint32_t)))[0] = number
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
