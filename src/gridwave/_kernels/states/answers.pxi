# What the rules answer to each move. All the searches that share a rule table share these, so a question is put once.
#
# On a map of thousands of different tiles nearly every move is a new question, so this is on the hot path too.

cimport cython
from cpython.long cimport PyLong_AsLongAndOverflow
from cpython.object cimport PyObject, PyObject_GenericSetAttr
from libc.math cimport INFINITY, floor
from libc.stdint cimport UINT32_MAX, int32_t, uint64_t
from libc.stdlib cimport free

from gridwave._kernels.core cimport (
    Arena, FIRST_MOVE, Table, free_arena, home, insert, open_table, prefetch, probe, take,
)


cdef extern from "Python.h":
    Py_ssize_t Py_REFCNT(PyObject* value)


cdef object UNKNOWN = object(), BY_TILE = object()
cdef uint64_t ANY_TILES = ~0ULL  # in place of two codes


cdef struct Answer:
    double scale, extra, tiebreak
    int32_t state  # -1 forbids the move
    bint fractional
    bint reads_tiles  # if not, it holds between any two, since rules are pure


cdef inline uint64_t question(uint64_t state, int line, int move, bint into_wall) noexcept nogil:
    return state << 32 | line << 9 | (FIRST_MOVE + move) << 1 | into_wall


cdef inline bint is_amount(amount) except -1:
    cdef int overflow = 0
    if type(amount) is int:
        return 0 <= PyLong_AsLongAndOverflow(amount, &overflow) < 1 << 30  # which gives -1 if it overflows
    return type(amount) is float and 0 <= <double>amount < INFINITY


cdef inline double as_double(amount) except -1:
    """Of what `is_amount`. Python would make a float of an int on the way."""
    return <double><long>amount if type(amount) is int else <double>amount


@cython.final
cdef class Answers:
    """`offsets` holds those of an even and of an odd line, each ending with a link's."""

    cdef type move_type, step_type
    cdef list rules, legend, offsets, headings
    cdef object lock, unlock, last_move
    cdef uint64_t last_asked
    cdef Table known
    cdef Arena arena

    def __init__(self, list rules, list legend, list offsets, list headings, lock, type move_type, type step_type):
        self.rules, self.legend, self.offsets, self.headings = rules, legend, offsets, headings
        self.move_type, self.step_type = move_type, step_type
        self.lock, self.unlock = lock.acquire, lock.release
        open_table(&self.known, 8)

    def __dealloc__(self):
        free(self.known.slots)
        free_arena(&self.arena)

    def outcome(self, rule_table, uint64_t state, uint64_t here, uint64_t there, int line, int move, bint into_wall):
        """The state that a move leads to, or -1; its scale, extra and tiebreak; and whether it read the tiles."""
        cdef bint is_new
        cdef Answer* answer = self.to(rule_table, question(state, line, move, into_wall), here << 32 | there, &is_new)
        return answer.state, answer.scale, answer.extra, answer.tiebreak, answer.reads_tiles

    cdef Answer* to(self, rule_table, uint64_t asked, uint64_t tiles, bint* is_new) except NULL:
        """The answer to a `question` about a move between two tiles, whose codes are the halves of `tiles`."""
        cdef Answer* first
        cdef Answer* answer
        prefetch(self.known.slots + home(&self.known, asked, tiles))  # a hint, which needs no lock
        self.lock()
        try:
            answer = first = <Answer*>probe(&self.known, asked, ANY_TILES).value
            if first != NULL and first.reads_tiles:
                answer = <Answer*>probe(&self.known, asked, tiles).value
            is_new[0] = answer == NULL
            if answer == NULL:
                answer = <Answer*>take(&self.arena, sizeof(Answer))
                answer[0] = Answer(1, 0, 0, -1, False, first != NULL)
                self.ask(rule_table, asked, tiles, answer)
                if answer.reads_tiles:
                    insert(&self.known, asked, tiles, answer)
                if first == NULL:
                    insert(&self.known, asked, ANY_TILES, answer)
        finally:
            self.unlock()
        return answer

    cdef int ask(self, rule_table, uint64_t asked, uint64_t tiles, Answer* answer) except -1:
        cdef tuple before = rule_table.parts[asked >> 32]
        cdef bint blocked = asked & 1
        cdef list after = None
        cdef Py_ssize_t i
        for i in range(len(self.rules)):
            if len(self.rules) == 1:
                step = self.step(rule_table, i, before[i], asked, tiles, &answer.reads_tiles)
            else:
                step = self.remembered_step(rule_table, i, before[i], asked, tiles, &answer.reads_tiles)
            if step is None:
                return 0
            state, scale, extra, tiebreak, breaks_wall = <tuple>step
            answer.scale *= as_double(scale)
            answer.extra += as_double(extra)
            answer.tiebreak += as_double(tiebreak)
            blocked = blocked and not breaks_wall
            if state is not before[i]:
                after = list(before) if after is None else after
                after[i] = state
        if not blocked:
            answer.state = asked >> 32 if after is None else self.number(rule_table, tuple(after))
            answer.fractional = answer.scale != floor(answer.scale) or answer.extra != floor(answer.extra)
        return 0

    cdef int32_t number(self, rule_table, tuple parts) except -1:
        number = (<dict>rule_table.numbers).get(parts)
        return rule_table.add_state(parts) if number is None else number

    cdef object remembered_step(self, rule_table, Py_ssize_t i, state, uint64_t asked, uint64_t tiles, bint* reads):
        """As `step`, for one of several rules, whose state turns up beside many of the others'."""
        cdef dict replies = rule_table.replies
        key = i, asked & UINT32_MAX, state
        step = replies.get(key, UNKNOWN)
        cdef bint is_by_tile = step is BY_TILE
        if is_by_tile:
            step = replies.get((key, tiles), UNKNOWN)
        if step is UNKNOWN:
            step = self.step(rule_table, i, state, asked, tiles, &is_by_tile)
            if is_by_tile:
                replies[key] = BY_TILE
            rule_table.remember((key, tiles) if is_by_tile else key, step)
        reads[0] |= is_by_tile
        return step

    cdef object step(self, rule_table, Py_ssize_t i, state, uint64_t asked, uint64_t tiles, bint* reads):
        """One rule's answer. Unless it is known that it `reads` the tiles, watch whether it does."""
        rule = self.rules[i]
        if reads[0] or len(self.legend) == 1:
            return self.checked(rule_table, rule, rule.step(state, self.move(asked, tiles)))
        move = self.blank_move(asked)
        PyObject_GenericSetAttr(move, "offset", self.offset(asked))
        PyObject_GenericSetAttr(move, "_tiles", (self.legend[tiles >> 32], self.legend[tiles & UINT32_MAX]))
        PyObject_GenericSetAttr(move, "_was_read", False)
        step = self.checked(rule_table, rule, rule.step(state, move))
        reads[0] = Py_REFCNT(<PyObject*>move) > 1 or move._was_read  # a move that is kept may be read later
        return step

    cdef object move(self, uint64_t asked, uint64_t tiles):
        """Unless a rule has kept it, the last Move is reused."""
        cdef bint is_unlike = (asked ^ self.last_asked) & (1 << 9 | 1)  # in its line, or in entering a wall
        if self.last_move is None or is_unlike or Py_REFCNT(<PyObject*>self.last_move) > 1:
            self.last_move, self.last_asked = self.blank_move(asked), asked
        move = self.last_move
        PyObject_GenericSetAttr(move, "here", self.legend[tiles >> 32])
        PyObject_GenericSetAttr(move, "there", self.legend[tiles & UINT32_MAX])
        PyObject_GenericSetAttr(move, "offset", self.offset(asked))
        return move

    cdef object blank_move(self, uint64_t asked):
        """A Move with no tiles or offset yet, made without its __init__, which is slower than most rules."""
        move = self.move_type.__new__(self.move_type)
        PyObject_GenericSetAttr(move, "into_wall", True if asked & 1 else False)
        PyObject_GenericSetAttr(move, "_headings", self.headings[asked >> 9 & 1])
        return move

    cdef object offset(self, uint64_t asked):
        cdef int number = <int>(asked >> 1 & 255) - FIRST_MOVE
        cdef list offsets = self.offsets[asked >> 9 & 1]
        return offsets[number if number >= 0 else len(offsets) - 1]

    cdef object checked(self, rule_table, rule, step):
        if step is None:
            return None
        if type(step) is self.step_type:
            state, scale, extra, tiebreak, _ = <tuple>step
            if is_amount(scale) and is_amount(extra) and is_amount(tiebreak):
                try:
                    hash(state)
                    return step
                except TypeError:
                    pass
        return rule_table.checked(rule, step)
