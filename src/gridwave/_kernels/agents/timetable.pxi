# Who is where, and when: for each vertex and each crossing, its bookings in order. One more agent is routed through the
# gaps between them, by A* over safe intervals (SIPP; Phillips and Likhachev, 2011).
#
# intervals.pxi has the same idea for one trip. This one runs thousands of times a second on bookings that change in
# between, so it pays once for a table over the whole map, and keeps its marks in the bookings themselves.

cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memmove, memset

from gridwave._kernels.core cimport Arena, Buffer, allocate, append, free_arena, heed_signals, reserve, take


cdef struct Booking:
    int32_t first, last  # ticks
    int32_t agent, next  # who stays, and the vertex to which it then goes
    # For the gap before this booking: the last search to reach it, and the earliest tick at which that did
    uint32_t search
    int32_t earliest


cdef struct Bookings:
    Booking* items  # the last of which never begins, so that a gap runs to the end of time
    int32_t count, room


cdef struct Hop:
    int32_t vertex, tick, crossing  # an arrival, and the crossing on the way to it


cdef struct Arrival:
    Hop hop
    int32_t gap, parent
    int32_t below  # the next in its bucket


cdef enum:
    # Of the arrivals that could be at the goal by the least tick possible, the nearest goes first: these buckets are
    # by distance. Those after them are by delay.
    NEAR_BUCKETS = 512


cdef inline int32_t first_after(const Bookings* bookings, int32_t tick) noexcept nogil:
    """The first booking that begins after a tick."""
    cdef int32_t half, low = 0, count = bookings.count
    while count > 1:
        half = count >> 1
        low += half * (bookings.items[low + half - 1].first <= tick)
        count -= half
    return low


cdef inline int32_t free_from(const Bookings* bookings, int32_t gap) noexcept nogil:
    return bookings.items[gap - 1].last + 1 if gap else 0


cdef inline int32_t agent_at(const Bookings* bookings, int32_t tick) noexcept nogil:
    cdef int32_t gap = first_after(bookings, tick)
    return bookings.items[gap - 1].agent if free_from(bookings, gap) > tick else NOBODY


@cython.final
@cython.internal
cdef class Timetable:
    """A route is a Buffer of Hops, from a start at tick 0 to a goal where the agent stays."""

    cdef Roads roads
    cdef Bookings* places  # the vertices, and then the crossings
    cdef Arena arena
    cdef Buffer arrivals, buckets
    cdef uint32_t search
    cdef uint64_t random
    cdef int64_t effort
    # The search in hand
    cdef int32_t agent, least, latest, lowest, highest

    def __init__(self, Fleet fleet, uint64_t seed):
        self.roads, self.random = fleet.roads, seed
        cdef int64_t place, count = <int64_t>self.roads.vertices + self.roads.crossings
        self.places = <Bookings*>allocate(count * (sizeof(Bookings) + sizeof(Booking)), False)
        for place in range(count):
            heed_signals(place)
            self.places[place] = Bookings(<Booking*>(self.places + count) + place, 1, 1)
            self.places[place].items[0] = Booking(ENDLESS + 1, ENDLESS + 1, NOBODY, NOBODY, 0, 0)

    def __dealloc__(self):
        free(self.places)
        free(self.arrivals.start)
        free(self.buckets.start)
        free_arena(&self.arena)

    cdef int book(self, int32_t agent, const Buffer* route) except -1 nogil:
        cdef const Hop* hop = <Hop*>route.head
        cdef const Hop* last = <Hop*>route.tail - 1
        while hop != last:
            self.add(hop.vertex, Booking(hop.tick, hop[1].tick - 1, agent, hop[1].vertex, 0, 0))
            hop += 1
            if hop.crossing != NOBODY:
                self.add(self.roads.vertices + hop.crossing, Booking(hop.tick, hop.tick, agent, NOBODY, 0, 0))
        return self.add(last.vertex, Booking(last.tick, ENDLESS, agent, NOBODY, 0, 0))

    cdef void cancel(self, const Buffer* route) noexcept nogil:
        cdef const Hop* hop = <Hop*>route.head
        while hop != <Hop*>route.tail:
            self.remove(hop.vertex, hop.tick)
            if hop.crossing != NOBODY:
                self.remove(self.roads.vertices + hop.crossing, hop.tick)
            hop += 1

    cdef inline int add(self, int64_t place, Booking booking) except -1 nogil:
        cdef Bookings* bookings = self.places + place
        cdef int32_t at = first_after(bookings, booking.first)
        cdef void* roomier
        if bookings.count == bookings.room:
            bookings.room = 2 * bookings.room + 2
            roomier = take(&self.arena, bookings.room * sizeof(Booking))
            bookings.items = <Booking*>memcpy(roomier, bookings.items, bookings.count * sizeof(Booking))
        memmove(bookings.items + at + 1, bookings.items + at, (bookings.count - at) * sizeof(Booking))
        bookings.items[at] = booking
        bookings.count += 1
        self.effort += 1
        return 0

    cdef inline void remove(self, int64_t place, int32_t tick) noexcept nogil:
        cdef Bookings* bookings = self.places + place
        cdef int32_t after = first_after(bookings, tick)
        memmove(bookings.items + after - 1, bookings.items + after, (bookings.count - after) * sizeof(Booking))
        bookings.count -= 1

    cdef int find_route(self, int32_t agent, int32_t start, int32_t latest, Buffer* route) except -1 nogil:
        """Write the route that arrives soonest, and say whether there is one by the `latest` tick."""
        cdef const Bookings* at_goal = self.places + self.roads.goals[agent]
        cdef int32_t number, distance = to_go(&self.roads, agent, start)
        cdef int32_t* buckets
        cdef Arrival* arrival
        self.agent, self.latest = agent, latest
        self.least = max(distance, free_from(at_goal, at_goal.count - 1))
        if self.least > latest:
            return False
        self.start_search()
        self.offer(Hop(start, 0, NOBODY), 0, NOBODY, distance)
        buckets = <int32_t*>self.buckets.head
        while self.lowest <= self.highest:
            number = buckets[self.lowest]
            if number == NOBODY:
                self.lowest += 1
                continue
            heed_signals(number)  # each arrival is taken once
            arrival = <Arrival*>self.arrivals.head + number
            buckets[self.lowest] = arrival.below
            if self.places + arrival.hop.vertex == at_goal and arrival.gap == at_goal.count - 1:
                self.retrace(number, route)
                return True
            if arrival.hop.tick == self.places[arrival.hop.vertex].items[arrival.gap].earliest:
                self.expand(arrival[0], number)
        return False

    cdef int start_search(self) except -1 nogil:
        cdef int64_t place, gap, size = 4 * (<int64_t>NEAR_BUCKETS + self.latest - self.least + 1)
        self.arrivals.tail = self.arrivals.head
        reserve(&self.buckets, size)
        memset(self.buckets.head, NOBODY, size)
        self.lowest, self.highest = ENDLESS, 0
        self.search += 1
        if self.search == 0:  # after days
            for place in range(self.roads.vertices):
                for gap in range(self.places[place].count):
                    self.places[place].items[gap].search = 0
            self.search = 1
        return 0

    cdef inline int offer(self, Hop hop, int32_t gap, int32_t parent, int32_t distance) except -1 nogil:
        cdef Booking* marks = self.places[hop.vertex].items + gap
        if marks.search == self.search and marks.earliest <= hop.tick:
            return 0
        marks.search, marks.earliest = self.search, hop.tick
        cdef int32_t delay = hop.tick + distance - self.least
        cdef int32_t bucket = NEAR_BUCKETS + delay if delay > 0 else min(distance, <int32_t>NEAR_BUCKETS)
        cdef Arrival* arrival = <Arrival*>append(&self.arrivals, sizeof(Arrival))
        arrival.hop = hop
        arrival.gap, arrival.parent = gap, parent
        arrival.below = (<int32_t*>self.buckets.head)[bucket]
        (<int32_t*>self.buckets.head)[bucket] = arrival - <Arrival*>self.arrivals.head
        self.lowest, self.highest = min(self.lowest, bucket), max(self.highest, bucket)
        return 0

    cdef inline int expand(self, Arrival here, int32_t number) except -1 nogil:
        cdef const Roads* roads = &self.roads
        cdef int32_t gone_by = self.places[here.hop.vertex].items[here.gap].first
        cdef int32_t _, head, distance, latest, gap, tick, crossing, count = arcs_from(roads, here.hop.vertex)
        cdef int64_t first = roads.first_arc[here.hop.vertex]
        cdef int64_t arc = first + random_below(&self.random, count)  # so that equal routes all get their turn
        cdef const Bookings* bookings
        self.effort += 1
        for _ in range(count):
            arc = arc + 1 if arc + 1 < first + count else first
            head, tick = roads.heads[arc], here.hop.tick + 1
            distance = to_go(roads, self.agent, head)
            latest = min(gone_by, self.latest - distance)
            if tick > latest:
                continue
            bookings, crossing = self.places + head, crossing_on(roads, arc)
            gap = first_after(bookings, tick)
            while gap < bookings.count:
                if tick <= free_from(bookings, gap):
                    tick = free_from(bookings, gap)
                    tick += bookings.items[gap - 1].next == here.hop.vertex  # the two would swap
                while crossing != NOBODY and agent_at(self.places + roads.vertices + crossing, tick) != NOBODY:
                    tick += 1
                if tick > latest:
                    break
                if tick < bookings.items[gap].first:
                    self.offer(Hop(head, tick, crossing), gap, number, distance)
                gap += 1
        return 0

    cdef int retrace(self, int32_t end, Buffer* route) except -1 nogil:
        cdef const Arrival* arrivals = <Arrival*>self.arrivals.head
        cdef int32_t number = end
        route.tail = route.head
        while number != NOBODY:
            append(route, sizeof(Hop))
            number = arrivals[number].parent
        cdef Hop* hop = <Hop*>route.tail
        while end != NOBODY:
            hop -= 1
            hop[0] = arrivals[end].hop
            end = arrivals[end].parent
        return 0
