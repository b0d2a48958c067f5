# BFS over (cell, state), for the common rules under which every step costs the same.
#
# It takes a bit for each cell in each state and reads its answers from small dense tables, with no branch on
# whether a move is allowed or new. It gives way to states.pyx as soon as a step has another cost or the states
# grow too many; the rule_table remembers its answers, so little is lost.

cimport cython
cimport numpy as cnp
from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint32_t, uint64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memset

from gridwave._kernels.core cimport Arena, Buffer, Graph, Kernel, allocate, append, data_of, free_arena, reserve, take


cdef enum:
    COMPARED = 64  # the most states, if the rules compare them
    BATCH = 256
    UNASKED = 0
    NO = 1
    YES = 2


cdef struct State:
    uint64_t* seen
    State*** answers  # by the class of the cell left, then by that of the cell entered and the move
    int32_t number  # the rule_table's
    uint32_t index
    bint done


cdef struct Visit:
    uint32_t at, state, parent


@cython.final
cdef class StateBfs(Kernel):
    """`classes` is each cell's tile number * 2 + whether it is open, in a border of tile 0, which is no tile.

    With a `field` (int32, of that shape, full of -1) it explores all within `limit` steps; else it stops at a goal.
    """

    cdef tuple owners
    cdef object rule_table
    cdef list codes
    cdef dict indices
    cdef const uint8_t* classes
    cdef int32_t* field
    cdef uint8_t* goals
    cdef uint8_t* front  # if states are compared, the last one expanded at each cell
    cdef uint8_t verdicts[COMPARED][COMPARED]
    cdef int64_t size, limit, head, level_end, held
    cdef int count, kinds, sides_needed
    cdef int64_t down[8]
    cdef int64_t right[8]
    cdef State nowhere  # where a forbidden move leads: every cell of it has been seen
    cdef Buffer nodes, states
    cdef Arena arena
    cdef readonly int64_t steps, end

    def __init__(self, Graph graph, cnp.ndarray classes, list codes, rule_table, int64_t limit, cnp.ndarray field):
        cdef int i
        self.owners, self.rule_table, self.codes, self.indices = (classes, field), rule_table, codes, {}
        self.classes, self.size = <uint8_t*>data_of(classes), cnp.PyArray_SIZE(classes)
        self.limit, self.end, self.steps, self.kinds = limit, -1, -1, 2 * len(codes)
        self.count, self.sides_needed = graph.terrain.moves.count, graph.terrain.moves.sides_needed
        for i in range(self.count):
            self.down[i] = graph.terrain.moves.down[0][i] * cnp.PyArray_DIM(classes, 1)
            self.right[i] = graph.terrain.moves.right[0][i]
        if field is not None:
            self.field = <int32_t*>data_of(field)
        if rule_table.compares:
            self.front = <uint8_t*>allocate(self.size, True)
            memset(self.verdicts[0], NO, COMPARED)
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
        free(self.nodes.start)
        free(self.states.start)
        free_arena(&self.arena)

    def add_source(self, uint32_t at, int32_t number):
        cdef State* state = self.state_of(number)
        if not state.seen[at >> 6] >> (at & 63) & 1:
            state.seen[at >> 6] |= 1ULL << (at & 63)
            (<Visit*>append(&self.nodes, sizeof(Visit)))[0] = Visit(at, state.index, 0)

    def set_goals(self, goals):
        cdef int64_t at
        self.goals = <uint8_t*>allocate(self.size // 8 + 1, True)
        for at in goals:
            self.goals[at >> 3] |= 1 << (at & 7)

    cdef State* state_of(self, int32_t number) except NULL:
        cdef State* state
        if number not in self.indices:
            # Dense tables are cheap only while each state has many cells. The general search takes 5 times a Visit.
            self.held += self.size // 8
            self.gave_way |= self.held > (192 << 20) + 4 * (self.nodes.tail - self.nodes.start)
            self.gave_way |= self.front != NULL and len(self.indices) + 1 == COMPARED
            if self.gave_way:
                return &self.nowhere
            state = <State*>memset(take(&self.arena, sizeof(State)), 0, sizeof(State))
            (<State**>append(&self.states, sizeof(State*)))[0] = state
            state.index = self.indices[number] = len(self.indices) + 1
            state.number, state.done = number, self.rule_table.traits(number)[1]
            state.answers, state.seen = <State***>self.blank(self.kinds), <uint64_t*>allocate(self.size // 8 + 8, True)
        return (<State**>self.states.head)[self.indices[number]]

    cdef void* blank(self, int64_t pointers) except NULL nogil:
        self.held += pointers * sizeof(void*)
        return memset(take(&self.arena, pointers * sizeof(void*)), 0, pointers * sizeof(void*))

    cdef State* ask(self, State* state, int here, int there, int move) except NULL with gil:
        if there < 2:
            return &self.nowhere
        reply = self.rule_table.answer(state.number, self.codes[here >> 1], self.codes[there >> 1], 0, move, ~there & 1)
        self.gave_way |= reply is not None and reply[1:] != (1, 0, 0)
        return &self.nowhere if reply is None else self.state_of(reply[0])

    cdef int judge(self, int one, int other) except -1 with gil:
        cdef State** states = <State**>self.states.head
        self.verdicts[one][other] = YES if self.rule_table.dominates(states[one].number, states[other].number) else NO
        return self.verdicts[one][other]

    cdef int run(self, int64_t until) except -1 nogil:
        cdef int64_t tail
        while self.explored < until:
            tail = <Visit*>self.nodes.tail - <Visit*>self.nodes.start
            self.gave_way |= tail > INT32_MAX
            if self.head == self.level_end and self.end < 0:
                self.steps, self.level_end = self.steps + 1, tail
            if self.gave_way or self.end >= 0 or self.head == tail or self.steps > self.limit:
                return True
            reserve(&self.nodes, BATCH * 8 * sizeof(Visit))
            if self.count == 4 and not self.sides_needed:
                self.expand(min(self.level_end, self.head + BATCH), 4, 0)
            else:
                self.expand(min(self.level_end, self.head + BATCH), self.count, self.sides_needed)
        return False

    cdef inline int expand(self, int64_t last, int count, int sides_needed) except -1 nogil:
        cdef const Visit* nodes = <Visit*>self.nodes.start
        cdef Visit* tail = <Visit*>self.nodes.tail
        cdef const uint8_t* classes = self.classes
        cdef State* state
        cdef State** answers
        cdef State* after[8]
        cdef uint64_t[8] words
        cdef int64_t number, at, there
        cdef int i, here, verdict
        for number in range(self.head, last):
            at, state = nodes[number].at, (<State**>self.states.head)[nodes[number].state]
            if state.done and self.field != NULL:
                self.field[at] = min(<uint32_t>self.field[at], <uint32_t>self.steps)
            elif state.done and (self.goals == NULL or self.goals[at >> 3] >> (at & 7) & 1):
                self.end = number
                break
            if self.front != NULL:
                verdict = self.verdicts[self.front[at]][state.index]
                if (verdict if verdict != UNASKED else self.judge(self.front[at], state.index)) == YES:
                    continue
                self.front[at] = state.index
            here = classes[at]
            if state.answers[here] == NULL:
                state.answers[here] = <State**>self.blank(self.kinds * count)
            answers = state.answers[here]
            for i in range(count):
                there = at + self.down[i] + self.right[i]
                after[i] = answers[classes[there] * count + i]
                if sides_needed and self.down[i] and self.right[i] and (
                    (classes[at + self.down[i]] & 1) + (classes[at + self.right[i]] & 1) < sides_needed
                ):
                    after[i] = &self.nowhere
                elif after[i] == NULL:
                    after[i] = answers[classes[there] * count + i] = self.ask(state, here, classes[there], i)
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
        """The flat index and the rule_table's state at each cell of the path."""
        cdef Visit node = (<Visit*>self.nodes.start)[self.end]
        route = []
        for _ in range(self.steps + 1):
            route.append((node.at, (<State**>self.states.head)[node.state].number))
            node = (<Visit*>self.nodes.start)[node.parent]
        return route[::-1]
