# Improves a plan by large-neighbourhood search (Li and others, 2021): take a few agents out of the timetable, route
# them again one by one, and keep the result unless it costs more.
#
# There are several kinds and sizes of group. Each is drawn as often as it has lately paid for its effort.

cimport cython
cimport numpy as cnp
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.stdlib cimport free

from gridwave._kernels.core cimport Buffer, Kernel, allocate, append, data_of, length_of


cdef enum:
    IN_THE_WAY, AT_ONE_PLACE, AT_RANDOM, KINDS


cdef enum:
    SIZES = 5  # of 1, 2, 4, 8 and 16
    LARGEST_GROUP = 16


cdef double FADING = 0.998  # of a record, each time that it is added to


cdef struct Record:
    double gain, effort


cdef inline int32_t arrival_of(const Buffer* route) noexcept nogil:
    return (<Hop*>route.tail - 1).tick


@cython.final
cdef class Lns(Kernel):
    """Starts from `plan`, an int32 array of each agent's vertex at each tick. It ends only if no agent is delayed."""

    cdef Fleet fleet
    cdef Roads roads
    cdef Timetable timetable
    cdef uint64_t random
    cdef Buffer* routes
    cdef int32_t* shortest
    cdef int64_t delay  # of all agents, over their own shortest paths
    cdef Record records[KINDS * SIZES]
    cdef int32_t group[LARGEST_GROUP]
    cdef Buffer trials[LARGEST_GROUP]
    cdef int size, wanted
    cdef cnp.ndarray owner
    cdef const int32_t* plan
    cdef int64_t ticks
    cdef int32_t booked

    def __init__(self, Fleet fleet, cnp.ndarray plan, uint64_t seed):
        cdef int arm
        self.fleet, self.roads, self.timetable, self.random = fleet, fleet.roads, Timetable(fleet, seed), ~seed
        self.owner, self.plan, self.ticks = plan, <int32_t*>data_of(plan), length_of(plan)
        self.routes = <Buffer*>allocate(self.roads.agents * sizeof(Buffer), True)
        self.shortest = <int32_t*>allocate(4 * <int64_t>self.roads.agents, False)
        for arm in range(KINDS * SIZES):
            self.records[arm] = Record(1, 100)

    def __dealloc__(self):
        cdef int32_t i
        for i in range(self.roads.agents if self.routes != NULL else 0):
            free(self.routes[i].start)
        for i in range(LARGEST_GROUP):
            free(self.trials[i].start)
        free(self.routes)
        free(self.shortest)

    cdef int run(self, int64_t until) except -1 nogil:
        while self.explored < until:
            if self.booked < self.roads.agents:
                self.book(self.booked)
                self.booked += 1
            elif self.delay == 0:
                return True
            else:
                self.try_group()
            self.explored = self.timetable.effort
        return False

    cdef int book(self, int32_t agent) except -1 nogil:
        cdef int32_t vertex, before = self.plan[agent]
        cdef Buffer* route = self.routes + agent
        cdef int32_t tick
        for tick in range(self.ticks):
            vertex = self.plan[<int64_t>tick * self.roads.agents + agent]
            if vertex != before or tick == 0:
                (<Hop*>append(route, sizeof(Hop)))[0] = Hop(vertex, tick, crossing_between(&self.roads, before, vertex))
            before = vertex
        self.shortest[agent] = to_go(&self.roads, agent, self.plan[agent])
        self.delay += self.delay_of(agent)
        return self.timetable.book(agent, route)

    cdef inline int32_t delay_of(self, int32_t agent) noexcept nogil:
        return arrival_of(self.routes + agent) - self.shortest[agent]

    cdef int try_group(self) except -1 nogil:
        cdef int64_t effort = self.timetable.effort, delay = self.delay
        cdef int i, other, arm = self.draw_arm()
        self.size, self.wanted = 0, min(1 << arm % SIZES, self.roads.agents)
        if arm // SIZES == IN_THE_WAY:
            self.gather_in_the_way()
        elif arm // SIZES == AT_ONE_PLACE:
            self.gather_at_one_place()
        else:
            for i in range(self.wanted):
                self.enlist(self.draw_delayed())
        for i in range(2, self.size):  # the first, whose delay the group is about, keeps its place
            other = 1 + random_below(&self.random, i)
            self.group[i], self.group[other] = self.group[other], self.group[i]
        self.reroute()
        self.timetable.effort += 20  # even a group that is never routed takes time
        cdef Record* record = self.records + arm
        record.gain = FADING * record.gain + delay - self.delay
        record.effort = FADING * record.effort + self.timetable.effort - effort
        return 0

    cdef int draw_arm(self) noexcept nogil:
        cdef double[KINDS * SIZES] totals
        cdef double rate, total = 0
        cdef int arm
        if random_below(&self.random, 20) == 0:  # so that none is forgotten
            return random_below(&self.random, KINDS * SIZES)
        for arm in range(KINDS * SIZES):
            rate = max(self.records[arm].gain, 1e-3) / self.records[arm].effort
            total += rate * rate
            totals[arm] = total
        total *= random_below(&self.random, 1 << 30) / <double>(1 << 30)
        for arm in range(KINDS * SIZES):
            if totals[arm] >= total:
                break
        return arm

    cdef int32_t draw_delayed(self) noexcept nogil:
        """Of a few agents drawn at random, the most delayed."""
        cdef int32_t _, other, best = random_below(&self.random, self.roads.agents)
        for _ in range(2):
            other = random_below(&self.random, self.roads.agents)
            best = other if self.delay_of(other) > self.delay_of(best) else best
        return best

    cdef inline void enlist(self, int32_t agent) noexcept nogil:
        cdef int i
        if agent == NOBODY or self.size == self.wanted:
            return
        for i in range(self.size):
            if self.group[i] == agent:
                return
        self.group[self.size] = agent
        self.size += 1

    cdef void gather_in_the_way(self) noexcept nogil:
        """A delayed agent, those in its way, and then those in theirs."""
        cdef int32_t _, agent = self.draw_delayed()
        self.enlist(agent)
        for _ in range(2 * self.wanted):
            if self.size == self.wanted:
                return
            self.gather_at_goal(agent)
            self.gather_on_shortcut(agent)
            agent = self.group[random_below(&self.random, self.size)]

    cdef void gather_at_goal(self, int32_t agent) noexcept nogil:
        """The last to pass through an agent's goal, if that is what it waits for."""
        cdef const Bookings* bookings = self.timetable.places + self.roads.goals[agent]
        cdef int32_t at = bookings.count - 3  # before its own booking, and the one that never begins
        cdef int32_t gain = 1 + random_below(&self.random, self.delay_of(agent) // 2 + 1)
        while at >= 0 and bookings.items[at].last >= max(arrival_of(self.routes + agent) - gain, self.shortest[agent]):
            self.enlist(bookings.items[at].agent)
            at -= 1

    cdef void gather_on_shortcut(self, int32_t agent) noexcept nogil:
        """Those whom an agent would meet on a random walk from some point of its route that could still gain time."""
        cdef const Roads* roads = &self.roads
        cdef const Buffer* route = self.routes + agent
        cdef Hop hop = (<Hop*>route.head)[random_below(&self.random, <Hop*>route.tail - <Hop*>route.head)]
        cdef int32_t head, ways, coming, onward = NOBODY
        cdef int64_t arc
        while self.size < self.wanted:
            hop.tick, ways = hop.tick + 1, 0
            for arc in range(roads.first_arc[hop.vertex], roads.first_arc[hop.vertex + 1]):
                head = roads.heads[arc]
                if hop.tick + to_go(roads, agent, head) < arrival_of(route):
                    ways += 1
                    onward = head if random_below(&self.random, ways) == 0 else onward
            if not ways:
                return
            self.timetable.effort += 1
            self.enlist(agent_at(self.timetable.places + onward, hop.tick))
            coming = agent_at(self.timetable.places + onward, hop.tick - 1)
            if coming == agent_at(self.timetable.places + hop.vertex, hop.tick):
                self.enlist(coming)
            hop.vertex = onward

    cdef void gather_at_one_place(self) noexcept nogil:
        """Those who pass near some point of a delayed agent's route, at about its time."""
        cdef int32_t _, agent = self.draw_delayed()
        cdef const Buffer* route = self.routes + agent
        cdef Hop hop = (<Hop*>route.head)[random_below(&self.random, <Hop*>route.tail - <Hop*>route.head)]
        cdef int32_t count
        self.enlist(agent)
        for _ in range(8 * self.wanted):
            count = arcs_from(&self.roads, hop.vertex)
            if self.size == self.wanted or not count:
                return
            hop.vertex = self.roads.heads[self.roads.first_arc[hop.vertex] + random_below(&self.random, count)]
            hop.tick = max(hop.tick + <int32_t>random_below(&self.random, 3) - 1, 0)
            self.enlist(agent_at(self.timetable.places + hop.vertex, hop.tick))

    cdef int reroute(self) except -1 nogil:
        """Route the group again, in order. Each may be delayed only by what the others have left of their old delay."""
        cdef int64_t slack = 0
        cdef int32_t agent, latest
        cdef int i, routed = 0
        for i in range(self.size):
            slack += self.delay_of(self.group[i])
        if not slack:
            return 0
        for i in range(self.size):
            self.timetable.cancel(self.routes + self.group[i])
        while routed < self.size:
            agent = self.group[routed]
            latest = min(self.shortest[agent] + slack, <int64_t>ENDLESS - 1)
            if not self.timetable.find_route(agent, self.plan[agent], latest, self.trials + routed):
                break
            self.timetable.book(agent, self.trials + routed)
            slack -= arrival_of(self.trials + routed) - self.shortest[agent]
            routed += 1
        if routed == self.size:
            for i in range(self.size):
                self.routes[self.group[i]], self.trials[i] = self.trials[i], self.routes[self.group[i]]
            self.delay -= slack
            return 0
        for i in range(routed):
            self.timetable.cancel(self.trials + i)
        for i in range(self.size):
            self.timetable.book(self.group[i], self.routes + self.group[i])
        return 0

    @property
    def is_booked(self):
        return self.booked == self.roads.agents

    @property
    def makespan(self):
        cdef int32_t agent, last = 0
        for agent in range(self.booked):
            last = max(last, arrival_of(self.routes + agent))
        return last

    def write(self, cnp.ndarray plan):
        """Fill an int32 array with each agent's vertex at each tick."""
        cdef int32_t* out = <int32_t*>data_of(plan)
        cdef const Hop* hop
        cdef int64_t agent, tick
        for agent in range(self.roads.agents):
            hop = <Hop*>self.routes[agent].head
            for tick in range(length_of(plan)):
                hop += hop + 1 != <Hop*>self.routes[agent].tail and hop[1].tick == tick
                out[tick * self.roads.agents + agent] = hop.vertex
