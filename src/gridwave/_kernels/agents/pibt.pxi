# One tick for a whole fleet, by priority inheritance with backtracking (PIBT; Okumura and others, 2019).
#
# Agents choose in order, each the free vertex nearest its goal. One that chooses another's vertex pushes that agent,
# which chooses next; if it has nowhere to go, the pusher chooses again. Two that meet in a corridor would push each
# other to and fro for ever, so one of them backs to a junction and pulls the other after it (Okumura, 2023).

cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memset

from gridwave._kernels.core cimport allocate


cdef enum:
    LONGEST_PUSH = 1000  # agents in one chain, each of which takes a frame of the C stack


cdef struct Choice:
    uint64_t rank
    int32_t vertex, crossing


@cython.final
@cython.internal
cdef class Pibt:
    cdef Fleet fleet
    cdef Roads roads
    cdef uint64_t random
    cdef const int32_t* now  # each agent's vertex,
    cdef int32_t* next  # and the one that it has chosen
    cdef int32_t* holder  # each vertex's agent now,
    cdef int32_t* taker  # and next
    cdef int32_t* crossing  # each agent's, on its way
    cdef uint8_t* is_crossed
    cdef Choice* choices  # for each agent in a chain of pushes

    def __init__(self, Fleet fleet, uint64_t seed):
        self.fleet, self.roads, self.random = fleet, fleet.roads, seed
        cdef int64_t agents = self.roads.agents, vertices = self.roads.vertices, size = 8 * (agents + vertices)
        self.next = <int32_t*>memset(allocate(size, False), NOBODY, size)
        self.crossing = self.next + agents
        self.holder = self.crossing + agents
        self.taker = self.holder + vertices
        self.is_crossed = <uint8_t*>allocate(self.roads.crossings, True)
        size = min(agents, <int64_t>LONGEST_PUSH + 1) * (self.roads.most_arcs + 1) * sizeof(Choice)
        self.choices = <Choice*>allocate(size, False)

    def __dealloc__(self):
        free(self.next)
        free(self.is_crossed)
        free(self.choices)

    cdef void begin(self, const int32_t* now) noexcept nogil:
        """Forget the last tick's choices, and put the agents here."""
        cdef int32_t agent
        for agent in range(self.roads.agents if self.now != NULL else 0):
            self.holder[self.now[agent]] = NOBODY
            if self.next[agent] != NOBODY:
                self.taker[self.next[agent]] = NOBODY
            self.leave_crossing(agent)
            self.next[agent] = NOBODY
        self.now = now
        for agent in range(self.roads.agents):
            self.holder[now[agent]] = agent

    cdef inline void leave_crossing(self, int32_t agent) noexcept nogil:
        if self.crossing[agent] != NOBODY:
            self.is_crossed[self.crossing[agent]] = False
            self.crossing[agent] = NOBODY

    cdef inline bint take(self, int32_t agent, int32_t vertex, int32_t crossing) noexcept nogil:
        """Send an agent to a vertex, unless it would collide with one that has chosen."""
        cdef int32_t holder = self.holder[vertex]
        if self.taker[vertex] != NOBODY or holder != NOBODY and self.next[holder] == self.now[agent]:
            return False
        if crossing != NOBODY:
            if self.is_crossed[crossing]:
                return False
            self.is_crossed[crossing] = True
        self.next[agent], self.taker[vertex], self.crossing[agent] = vertex, agent, crossing
        return True

    cdef inline Choice option(self, int32_t agent, int32_t number) noexcept nogil:
        """One of an agent's arcs, or past the last of them, waiting."""
        cdef int64_t arc = self.roads.first_arc[self.now[agent]] + number
        if number == arcs_from(&self.roads, self.now[agent]):
            return Choice(0, self.now[agent], NOBODY)
        return Choice(0, self.roads.heads[arc], crossing_on(&self.roads, arc))

    cdef bint choose(self, int32_t agent, int depth) noexcept nogil:
        """Find an agent its next vertex. If there is none, it stays, whoever had chosen its own."""
        cdef Choice* choices = self.choices + <int64_t>depth * (self.roads.most_arcs + 1)
        cdef int32_t i, pushed, here = self.now[agent], count = self.rank_choices(agent, choices)
        cdef int32_t pulled = self.to_pull(agent, choices[0].vertex)
        cdef Choice choice
        for i in range(count if depth < LONGEST_PUSH else 0):
            choice = choices[i if pulled == NOBODY else count - 1 - i]
            if not self.take(agent, choice.vertex, choice.crossing):
                continue
            pushed = self.holder[choice.vertex]
            if pushed != NOBODY and self.next[pushed] == NOBODY and not self.choose(pushed, depth + 1):
                self.next[agent] = NOBODY
                self.leave_crossing(agent)
                continue
            if i == 0 and pulled != NOBODY and self.next[pulled] == NOBODY:
                self.take(pulled, here, crossing_between(&self.roads, self.now[pulled], here))
            return True
        self.next[agent], self.taker[here] = here, agent
        return False

    cdef inline int32_t rank_choices(self, int32_t agent, Choice* choices) noexcept nogil:
        """Nearest the goal first; of equals, the least in others' way; and then at random. Return how many."""
        cdef int32_t number, place, distance, count = 0
        cdef Choice choice
        for number in range(arcs_from(&self.roads, self.now[agent]) + 1):
            choice = self.option(agent, number)
            distance = to_go(&self.roads, agent, choice.vertex)
            if distance == ENDLESS:
                continue
            choice.rank = <uint64_t>distance << 32 | self.hindrance(agent, choice.vertex) << 16
            choice.rank |= random_below(&self.random, 1 << 16)
            place = count
            while place and choices[place - 1].rank > choice.rank:
                choices[place] = choices[place - 1]
                place -= 1
            choices[place] = choice
            count += 1
        return count

    cdef inline uint32_t hindrance(self, int32_t agent, int32_t vertex) noexcept nogil:
        """How many of an agent's neighbours would still have it in their way, were it to go to this vertex."""
        cdef const Roads* roads = &self.roads
        cdef int32_t other, here = self.now[agent]
        cdef uint32_t count = 0
        cdef int64_t arc
        for arc in range(roads.first_arc[here], roads.first_arc[here + 1]):
            other = self.holder[roads.heads[arc]]
            if other != NOBODY and roads.heads[arc] != vertex:
                count += to_go(roads, other, vertex) < to_go(roads, other, here)
        return min(count, 255)

    cdef int32_t to_pull(self, int32_t agent, int32_t wanted) noexcept nogil:
        """The neighbour, if any, that an agent must lead back to a junction so that the two can pass."""
        cdef const Roads* roads = &self.roads
        cdef int32_t here = self.now[agent], other = self.holder[wanted]
        cdef int64_t arc
        if wanted == here or not roads.is_symmetric:
            return NOBODY
        if other != NOBODY and self.next[other] == NOBODY:
            if self.must_pass(agent, other, here, wanted) and self.has_junction_behind(wanted, here):
                return other
        for arc in range(roads.first_arc[here], roads.first_arc[here + 1]):
            other = self.holder[roads.heads[arc]]
            if other != NOBODY and roads.heads[arc] != wanted:
                if self.must_pass(other, agent, here, wanted) and self.has_junction_behind(wanted, here):
                    return other
        return NOBODY

    cdef inline int ways_on(self, int32_t behind, int32_t vertex, int32_t* onward) noexcept nogil:
        """Count the ways on from a vertex, but for dead ends in which an agent has arrived. Write one of them."""
        cdef const Roads* roads = &self.roads
        cdef int32_t head, holder
        cdef bint is_filled
        cdef int count = 0
        cdef int64_t arc
        for arc in range(roads.first_arc[vertex], roads.first_arc[vertex + 1]):
            head = roads.heads[arc]
            holder = self.holder[head]
            is_filled = holder != NOBODY and roads.goals[holder] == head and arcs_from(roads, head) == 1
            if head != behind and not is_filled:
                onward[0] = head
                count += 1
        return count

    cdef bint must_pass(self, int32_t pusher, int32_t other, int32_t behind, int32_t ahead) noexcept nogil:
        """Whether pushing the other on down a corridor would leave it nowhere to step aside, and wanting to return."""
        cdef const Roads* roads = &self.roads
        cdef int32_t onward = ahead
        cdef int ways
        while to_go(roads, pusher, ahead) < to_go(roads, pusher, behind):
            ways = self.ways_on(behind, ahead, &onward)
            if ways >= 2:
                return False
            if ways == 0:
                break
            behind, ahead = ahead, onward
        if to_go(roads, other, behind) >= to_go(roads, other, ahead):
            return False
        return roads.goals[pusher] == behind or to_go(roads, pusher, ahead) < to_go(roads, pusher, behind)

    cdef bint has_junction_behind(self, int32_t facing, int32_t vertex) noexcept nogil:
        cdef int32_t onward = vertex, first = facing
        cdef int ways = 1
        while vertex != first and ways == 1:
            ways = self.ways_on(facing, vertex, &onward)
            facing, vertex = vertex, onward
        return ways >= 2
