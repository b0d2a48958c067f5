# BFS over (cell, state), for the common rules under which every step costs the same.
#
# It takes a bit for each cell in each state and reads its answers from small dense tables, with no branch on
# whether a move is allowed or new. It gives way to dijkstra.pxi as soon as a step has another cost or the states
# grow too many; the rule_table remembers its answers, so little is lost.

cimport cython
cimport numpy as cnp
from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint16_t, uint32_t, uint64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from gridwave._kernels.core cimport (
    Arena, Buffer, Cell, Graph, Kernel, Table, allocate, append, data_of, free_arena, insert, open_table, probe,
    reserve, take,
)


cdef enum:
    # The most states, if the rules compare them. Only the last at a cell is compared with the next, which prunes
    # little when they fall into several groups.
    MOST_IN_ONE_GROUP = 4096
    MOST_IN_GROUPS = 64
    BATCH = 256
    UNASKED = 0
    NO = 1
    YES = 2


cdef struct State:
    uint64_t* seen
    State*** answers  # by the class of the cell left, then by that of the cell entered and the move
    uint64_t keys
    State* keyless  # the same with no keys. Answers lead to such states, and are shared by all that have it.
    int32_t number  # the rule_table's
    uint32_t index
    bint done, rules_done  # whether a path may end in it, and whether it may but for the keys


cdef struct Visit:
    uint32_t at, state, parent


@cython.final
cdef class StateBfs(Kernel):
    """`classes` is each cell's tile number * 2 + whether it is open, in a border of tile 0, which is no tile.

    With a `field` (int32, of that shape, full of -1) it explores all within `limit` steps; else it stops at a goal.
    With no `codes`, all cells are of tile 1, and it gives way, having `met_tiles`, once an answer reads the real ones.
    """

    cdef tuple owners
    cdef object rule_table
    cdef list codes
    cdef Answers shared
    cdef Table known  # the states, by number and keys
    cdef Lock locks[128]  # by tile number
    cdef uint64_t keys_wanted
    cdef bint has_locks, has_groups
    cdef const uint8_t* classes
    cdef int32_t* field
    cdef uint8_t* goals
    cdef uint16_t* front  # if states are compared, the last one kept at each cell
    cdef uint8_t* verdicts  # a square, by the indices of two states
    cdef int64_t side
    cdef int64_t size, limit, head, level_end, held
    cdef int count, kinds, sides_needed
    cdef int64_t down[8]
    cdef int64_t right[8]
    cdef State nowhere  # where a forbidden move leads: every cell of it has been seen
    cdef Buffer nodes, states
    cdef Arena arena
    cdef readonly int64_t steps, end
    cdef readonly bint met_tiles

    def __init__(self, Graph graph, cnp.ndarray classes, list codes, rule_table, int64_t limit, cnp.ndarray field):
        cdef int i
        self.owners, self.rule_table, self.codes, self.shared = (classes, field), rule_table, codes, rule_table.answers
        self.graph = graph
        self.classes, self.size = <uint8_t*>data_of(classes), cnp.PyArray_SIZE(classes)
        self.limit, self.end, self.steps, self.kinds = limit, -1, -1, 2 * len(codes) if codes else 4
        self.count, self.sides_needed = graph.terrain.moves.count, graph.terrain.moves.sides_needed
        for i in range(self.count):
            self.down[i] = graph.terrain.moves.down[0][i] * cnp.PyArray_DIM(classes, 1)
            self.right[i] = graph.terrain.moves.right[0][i]
        if field is not None:
            self.field = <int32_t*>data_of(field)
        if rule_table.compares:
            self.front = <uint16_t*>allocate(self.size * sizeof(uint16_t), True)
            self.widen_verdicts(MOST_IN_GROUPS)
        if rule_table.keyring is not None:
            self.has_locks, self.has_groups, self.keys_wanted = True, True, rule_table.keyring.wanted
            for i in range(1, len(codes)):
                self.locks[i] = (<Lock*>data_of(rule_table.keyring.locks))[<int64_t>codes[i]]
        open_table(&self.known, 6)
        self.nowhere.seen = <uint64_t*>memset(allocate(self.size // 8 + 8, False), 255, self.size // 8 + 8)
        (<State**>append(&self.states, sizeof(State*)))[0] = NULL

    def __dealloc__(self):
        cdef State** state = <State**>self.states.head
        while state != <State**>self.states.tail:
            if state[0] != NULL:
                free(state[0].seen)
            state += 1
        free(self.nowhere.seen)
        free(self.goals)
        free(self.front)
        free(self.verdicts)
        free(self.known.slots)
        free(self.nodes.start)
        free(self.states.start)
        free_arena(&self.arena)

    def add_source(self, uint32_t at, int32_t number):
        cdef State* state = self.with_keys(self.state_of(number), self.locks[self.classes[at] >> 1].gives)
        if not state.seen[at >> 6] >> (at & 63) & 1:
            state.seen[at >> 6] |= 1ULL << (at & 63)
            (<Visit*>append(&self.nodes, sizeof(Visit)))[0] = Visit(at, state.index, 0)

    def set_goals(self, goals):
        cdef int64_t i, at
        cdef Cell goal
        self.goals = <uint8_t*>allocate(self.size // 8 + 1, True)
        for i in range(len(goals)):
            goal = end_at(goals, i, &self.graph.terrain)
            at = (goal.row + 1) * (self.graph.terrain.cols + 2) + goal.col + 1
            self.goals[at >> 3] |= 1 << (at & 7)

    cdef State* state_of(self, int32_t number) except NULL:
        cdef State* state = <State*>probe(&self.known, number, 0).value
        if state == NULL:
            group, done = self.rule_table.traits(number)
            self.has_groups |= group > 0
            state = self.add_state(number, 0)
            if state != &self.nowhere:
                state.keyless, state.answers = state, <State***>self.blank(self.kinds)
                state.rules_done, state.done = done, done and not self.keys_wanted
        return state

    cdef State* with_keys(self, State* keyless, uint64_t keys) except NULL nogil:
        if keyless == &self.nowhere:
            return keyless
        cdef State* state = <State*>probe(&self.known, keyless.number, keys).value
        if state == NULL:
            state = self.add_state(keyless.number, keys)
            if state != &self.nowhere:
                state.keyless, state.answers = keyless, keyless.answers
                state.done = keyless.rules_done and not self.keys_wanted & ~keys
        return state

    cdef State* add_state(self, int32_t number, uint64_t keys) except NULL nogil:
        cdef int64_t index = self.known.count + 1
        # Dense tables are cheap only while each state has many cells. The general search takes 5 times a Visit.
        self.held += self.size // 8
        self.gave_way |= self.held > (192 << 20) + 4 * (self.nodes.tail - self.nodes.start)
        self.gave_way |= self.front != NULL and index >= (MOST_IN_GROUPS if self.has_groups else MOST_IN_ONE_GROUP)
        if self.gave_way:
            return &self.nowhere
        if self.front != NULL and index == self.side:
            self.widen_verdicts(2 * index)
        cdef State* state = <State*>memset(take(&self.arena, sizeof(State)), 0, sizeof(State))
        (<State**>append(&self.states, sizeof(State*)))[0] = state
        state.index, state.number, state.keys = index, number, keys
        state.seen = <uint64_t*>allocate(self.size // 8 + 8, True)
        insert(&self.known, number, keys, state)
        return state

    cdef int widen_verdicts(self, int64_t side) except -1 nogil:
        cdef uint8_t* wider = <uint8_t*>allocate(side * side, True)
        cdef int64_t row
        for row in range(self.side):
            memcpy(wider + row * side, self.verdicts + row * self.side, self.side)
        memset(wider, NO, side)  # index 0 is no state
        free(self.verdicts)
        self.verdicts, self.side = wider, side
        return 0

    cdef void* blank(self, int64_t pointers) except NULL nogil:
        self.held += pointers * sizeof(void*)
        return memset(take(&self.arena, pointers * sizeof(void*)), 0, pointers * sizeof(void*))

    cdef uint64_t code(self, int64_t at) except? 0:
        if self.codes is not None:
            return self.codes[self.classes[at] >> 1]
        codes, stride = self.rule_table.codes, self.graph.terrain.cols + 2
        return 0 if codes is None else codes.item(at // stride - 1, at % stride - 1)

    cdef State* ask(self, State* state, int64_t at, int64_t there, int move) except NULL with gil:
        cdef bint is_new
        if self.classes[there] < 2:
            return &self.nowhere
        cdef uint64_t asked = question(state.number, 0, move, ~self.classes[there] & 1)
        cdef Answer* answer = self.shared.to(self.rule_table, asked, self.code(at) << 32 | self.code(there), &is_new)
        self.met_tiles |= answer.reads_tiles and self.codes is None
        self.gave_way |= self.met_tiles
        if answer.state < 0 or self.met_tiles:
            return &self.nowhere
        self.gave_way |= answer.scale != 1 or answer.extra != 0 or answer.tiebreak != 0
        return self.state_of(answer.state)

    cdef int judge(self, int64_t first, int64_t second) except -1 with gil:
        cdef State* one = (<State**>self.states.head)[first]
        cdef State* other = (<State**>self.states.head)[second]
        cdef int verdict = YES if one.keys == other.keys and self.rule_table.dominates(one.number, other.number) else NO
        self.verdicts[first * self.side + second] = verdict
        return verdict

    cdef inline int64_t drop_dominated(self, int64_t tail, bint is_first_pass) except -1 nogil:
        """Thin out the next level, and return its end. The second pass drops what a later arrival in it dominates."""
        cdef Visit* nodes = <Visit*>self.nodes.start
        cdef State** states = <State**>self.states.head
        cdef int64_t number, rival, kept = self.head
        cdef int verdict
        cdef Visit node
        for number in range(self.head, tail):
            node = nodes[number]
            rival = self.front[node.at]
            if rival != node.state:
                verdict = self.verdicts[rival * self.side + node.state]
                if verdict == UNASKED:
                    verdict = self.judge(rival, node.state)
                if verdict == YES and states[rival].done >= states[node.state].done:
                    continue
            if is_first_pass:
                self.front[node.at] = node.state
            nodes[kept] = node
            kept += 1
        self.nodes.tail = <char*>(nodes + kept)
        return kept

    cdef int run(self, int64_t until) except -1 nogil:
        cdef int64_t tail, last
        while self.explored < until:
            tail = <Visit*>self.nodes.tail - <Visit*>self.nodes.start
            self.gave_way |= tail > INT32_MAX
            if self.head == self.level_end and self.end < 0:
                if self.front != NULL:
                    tail = self.drop_dominated(self.drop_dominated(tail, True), False)
                self.steps, self.level_end = self.steps + 1, tail
            if self.gave_way or self.end >= 0 or self.head == tail or self.steps > self.limit:
                return True
            reserve(&self.nodes, BATCH * 8 * sizeof(Visit))
            last = min(self.level_end, self.head + BATCH)
            if self.count != 4 or self.sides_needed:
                self.expand(last, self.count, self.sides_needed, self.has_locks)
            elif self.has_locks:
                self.expand(last, 4, 0, True)
            else:
                self.expand(last, 4, 0, False)
        return False

    cdef inline int expand(self, int64_t last, int count, int sides_needed, bint has_locks) except -1 nogil:
        cdef const Visit* nodes = <Visit*>self.nodes.start
        cdef Visit* tail = <Visit*>self.nodes.tail
        cdef const uint8_t* classes = self.classes
        cdef State* state
        cdef State** answers
        cdef State* after[8]
        cdef uint64_t[8] words
        cdef int64_t number, at, there
        cdef int i, here
        cdef Lock lock
        for number in range(self.head, last):
            at, state = nodes[number].at, (<State**>self.states.head)[nodes[number].state]
            if state.done and self.field != NULL:
                self.field[at] = min(<uint32_t>self.field[at], <uint32_t>self.steps)
            elif state.done and (self.goals == NULL or self.goals[at >> 3] >> (at & 7) & 1):
                self.end = number
                break
            here = classes[at]
            if state.answers[here] == NULL:
                state.answers[here] = <State**>self.blank(self.kinds * count)
            answers = state.answers[here]
            for i in range(count):
                there = at + self.down[i] + self.right[i]
                after[i] = answers[classes[there] * count + i]
                lock = self.locks[classes[there] >> 1] if has_locks else Lock(0, 0)
                if lock.needs & ~state.keys or sides_needed and self.down[i] and self.right[i] and (
                    (classes[at + self.down[i]] & 1) + (classes[at + self.right[i]] & 1) < sides_needed
                ):
                    after[i] = &self.nowhere
                elif after[i] == NULL:
                    after[i] = answers[classes[there] * count + i] = self.ask(state, at, there, i)
                if has_locks and after[i] == state.keyless and not lock.gives & ~state.keys:
                    after[i] = state
                elif has_locks and after[i] != &self.nowhere:
                    after[i] = self.with_keys(after[i], state.keys | lock.gives)
            for i in range(count):
                there = at + self.down[i] + self.right[i]
                words[i] = after[i].seen[there >> 6]
                after[i].seen[there >> 6] = words[i] | 1ULL << (there & 63)
                tail.at, tail.state, tail.parent = there, after[i].index, number
                tail += ~words[i] >> (there & 63) & 1
        self.explored += last - self.head
        self.head, self.nodes.tail = last, <char*>tail
        return 0

    def route(self):
        """The flat index, the rule_table's state and the keys held at each cell of the path."""
        cdef Visit node = (<Visit*>self.nodes.start)[self.end]
        cdef State* state
        route = []
        for _ in range(self.steps + 1):
            state = (<State**>self.states.head)[node.state]
            route.append((node.at, state.number, state.keys))
            node = (<Visit*>self.nodes.start)[node.parent]
        return route[::-1]
