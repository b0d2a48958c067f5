# A first plan, by lazy constraints addition (LaCAM; Okumura, 2023).
#
# It is a depth-first search over the fleet's configurations, which makes one successor at a time, by PIBT. Each time
# that it comes back to a configuration, it forces other moves on the first agents in its order: all the moves of the
# first agent, then of the first two, and so on. So every successor is tried in the end, and the search is complete.

cimport cython
cimport numpy as cnp
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcmp, memcpy, memset

from gridwave._kernels.core cimport (
    Arena, Buffer, Kernel, Table, append, data_of, free_arena, insert, length_of, open_table, probe, take,
)


cdef struct Configuration:
    Configuration* parent
    int32_t* vertices
    int32_t* order  # those longest away from their goals first
    int32_t* forced  # the moves to force next, which count up like the digits of a number
    int32_t digits, room
    uint32_t salt  # so that the moves come in another order at each configuration


@cython.final
cdef class Lacam(Kernel):
    """`order` lists the agents, those with the farthest to go first. It and `starts` are of int32."""

    cdef Roads roads
    cdef Pibt pibt
    cdef cnp.ndarray owner
    cdef const int32_t* first_order
    cdef Arena arena
    cdef Table known
    cdef Buffer stack
    cdef Configuration* root
    cdef Configuration* end

    def __init__(self, Fleet fleet, cnp.ndarray starts, cnp.ndarray order, uint64_t seed):
        self.roads, self.pibt = fleet.roads, Pibt(fleet, seed)
        self.owner, self.first_order = order, <int32_t*>data_of(order)
        open_table(&self.known, 8)
        self.root = self.find(<int32_t*>data_of(starts), NULL)
        self.visit(self.root)

    def __dealloc__(self):
        free_arena(&self.arena)
        free(self.known.slots)
        free(self.stack.start)

    cdef inline int visit(self, Configuration* configuration) except -1 nogil:
        (<Configuration**>append(&self.stack, sizeof(Configuration*)))[0] = configuration
        if memcmp(configuration.vertices, self.roads.goals, 4 * <int64_t>self.roads.agents) == 0:
            self.end = configuration
        return 0

    cdef int run(self, int64_t until) except -1 nogil:
        cdef Configuration* here
        cdef Configuration* there
        while self.explored < until:
            if self.end != NULL or self.stack.head == self.stack.tail:
                return True
            here = (<Configuration**>self.stack.tail - 1)[0]
            self.explored += self.roads.agents
            if here.digits > self.roads.agents:
                self.stack.tail -= sizeof(Configuration*)
            elif self.try_next(here):
                there = self.find(self.pibt.next, here)
                # A search that goes round in circles now and then starts again, which loses nothing from its stack.
                self.visit(self.root if there.parent != here and random_below(&self.pibt.random, 1000) == 0 else there)
        return False

    cdef int try_next(self, Configuration* here) except -1 nogil:
        """Force the next combination of moves, let PIBT choose the rest, and say whether all agents found a place."""
        cdef int32_t i, agent, digits = here.digits
        cdef Choice choice
        cdef bint is_dead_end
        self.pibt.begin(here.vertices)
        for i in range(digits):
            agent = here.order[i]
            choice = self.pibt.option(agent, (here.forced[i] + (here.salt >> i % 16)) % self.options(here, i))
            is_dead_end = to_go(&self.roads, agent, choice.vertex) == ENDLESS
            if is_dead_end or not self.pibt.take(agent, choice.vertex, choice.crossing):
                self.count_up(here, i)  # past every combination that begins this way
                return False
        self.count_up(here, digits - 1)
        for i in range(digits, self.roads.agents):
            if self.pibt.next[here.order[i]] == NOBODY and not self.pibt.choose(here.order[i], 0):
                return False
        return True

    cdef inline uint32_t options(self, const Configuration* here, int32_t digit) noexcept nogil:
        return arcs_from(&self.roads, here.vertices[here.order[digit]]) + 1

    cdef int count_up(self, Configuration* here, int32_t digit) except -1 nogil:
        while digit >= 0 and here.forced[digit] + 1 == <int32_t>self.options(here, digit):
            digit -= 1
        if digit >= 0:
            here.forced[digit] += 1
        else:
            here.digits += 1
            if here.digits > here.room:
                here.room = 2 * here.digits
                here.forced = <int32_t*>take(&self.arena, 4 * <int64_t>here.room)
        memset(here.forced + digit + 1, 0, 4 * <int64_t>(here.digits - digit - 1))
        return 0

    cdef Configuration* find(self, const int32_t* vertices, Configuration* parent) except NULL nogil:
        """The configuration with these vertices, which is made if it is new."""
        cdef int64_t agent, size = 4 * <int64_t>self.roads.agents
        cdef uint64_t digest = 0, clashes = 0
        for agent in range(self.roads.agents):
            digest += scrambled(<uint64_t>agent << 32 | <uint32_t>vertices[agent])
        cdef Configuration* found = <Configuration*>probe(&self.known, digest, 0).value
        while found != NULL:
            if memcmp(found.vertices, vertices, size) == 0:
                return found
            clashes += 1
            found = <Configuration*>probe(&self.known, digest, clashes).value
        found = <Configuration*>take(&self.arena, sizeof(Configuration) + 2 * size)
        found[0] = Configuration(parent, <int32_t*>(found + 1), NULL, NULL, 0, 0, 0)
        found.salt = random_below(&self.pibt.random, 1 << 30)
        found.order = found.vertices + self.roads.agents
        memcpy(found.vertices, vertices, size)
        self.set_order(found, self.first_order if parent == NULL else parent.order)
        insert(&self.known, digest, clashes, found)
        return found

    cdef void set_order(self, Configuration* configuration, const int32_t* before) noexcept nogil:
        """Those away from their goals keep their order, and the others go to the back."""
        cdef int32_t* out = configuration.order
        cdef int32_t i
        for i in range(self.roads.agents):
            if configuration.vertices[before[i]] != self.roads.goals[before[i]]:
                out[0] = before[i]
                out += 1
        for i in range(self.roads.agents):
            if configuration.vertices[self.first_order[i]] == self.roads.goals[self.first_order[i]]:
                out[0] = self.first_order[i]
                out += 1

    @property
    def ticks(self):
        """The plan's configurations, its first and last included, or 0 if there is no plan."""
        cdef const Configuration* configuration = self.end
        cdef int64_t count = 0
        while configuration != NULL:
            configuration, count = configuration.parent, count + 1
        return count

    def write(self, cnp.ndarray plan):
        """Fill an int32 array with each agent's vertex at each tick."""
        cdef const Configuration* configuration = self.end
        cdef int64_t tick, agents = self.roads.agents
        for tick in range(length_of(plan) - 1, -1, -1):
            memcpy(<int32_t*>data_of(plan) + tick * agents, configuration.vertices, 4 * agents)
            configuration = configuration.parent
