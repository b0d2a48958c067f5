# What the rules answer to each move. All the searches that share a rule table share these, so a question is put once.
#
# On a map of thousands of different tiles nearly every move is a new question, so this is on the hot path too.

cimport cython
from cpython.object cimport PyObject, PyObject_GenericSetAttr
from libc.math cimport INFINITY, floor
from libc.stdint cimport UINT32_MAX, int32_t, uint64_t
from libc.stdlib cimport free

from gridwave._kernels.core cimport Arena, FIRST_MOVE, Table, free_arena, insert, open_table, probe, take


cdef extern from "Python.h":
    Py_ssize_t Py_REFCNT(PyObject* value)


cdef object UNKNOWN = object()


cdef struct Answer:
    double scale, extra, tiebreak
    int32_t state  # -1 forbids the move
    bint fractional


cdef inline uint64_t question(uint64_t state, int line, int move, bint into_wall) noexcept nogil:
    return state << 32 | line << 9 | (FIRST_MOVE + move) << 1 | into_wall


cdef inline bint is_amount(amount) except -1:
    if type(amount) is int:
        return amount >= 0 and amount < 1 << 30
    return type(amount) is float and 0 <= <double>amount < INFINITY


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
        """The state that a move leads to, or -1, and its scale."""
        cdef bint is_new
        cdef Answer* answer = self.to(rule_table, question(state, line, move, into_wall), here << 32 | there, &is_new)
        return answer.state, answer.scale

    cdef Answer* to(self, rule_table, uint64_t asked, uint64_t tiles, bint* is_new) except NULL:
        """The answer to a `question` about a move between two tiles, whose codes are the halves of `tiles`."""
        cdef Answer* answer
        self.lock()
        try:
            answer = <Answer*>probe(&self.known, asked, tiles).value
            is_new[0] = answer == NULL
            if answer == NULL:
                answer = <Answer*>take(&self.arena, sizeof(Answer))
                self.ask(rule_table, asked, tiles, answer)
                insert(&self.known, asked, tiles, answer)
        finally:
            self.unlock()
        return answer

    cdef int ask(self, rule_table, uint64_t asked, uint64_t tiles, Answer* answer) except -1:
        cdef tuple before = rule_table.parts[asked >> 32]
        cdef bint blocked = asked & 1
        cdef list after = None
        cdef Py_ssize_t i
        answer[0] = Answer(1, 0, 0, -1, False)
        move = self.move(asked, tiles)
        for i in range(len(self.rules)):
            rule = self.rules[i]
            if len(self.rules) == 1:
                step = self.checked(rule_table, rule, rule.step(before[i], move))
            else:  # one rule's state turns up beside many of the others'
                key = i, asked & UINT32_MAX, tiles, before[i]
                step = (<dict>rule_table.replies).get(key, UNKNOWN)
                if step is UNKNOWN:
                    step = rule_table.remember(key, self.checked(rule_table, rule, rule.step(before[i], move)))
            if step is None:
                return 0
            state, scale, extra, tiebreak, breaks_wall = <tuple>step
            answer.scale *= <double>scale
            answer.extra += <double>extra
            answer.tiebreak += <double>tiebreak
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

    cdef object move(self, uint64_t asked, uint64_t tiles):
        """A Move, made without its __init__, which is slower than most rules. Unless kept, it is reused."""
        cdef int line = asked >> 9 & 1, number = <int>(asked >> 1 & 255) - FIRST_MOVE
        cdef list offsets = self.offsets[line]
        cdef bint is_unlike = (asked ^ self.last_asked) & (1 << 9 | 1)  # in its line, or in entering a wall
        if self.last_move is None or is_unlike or Py_REFCNT(<PyObject*>self.last_move) > 1:
            self.last_move, self.last_asked = self.move_type.__new__(self.move_type), asked
            PyObject_GenericSetAttr(self.last_move, "into_wall", True if asked & 1 else False)
            PyObject_GenericSetAttr(self.last_move, "_headings", self.headings[line])
        move = self.last_move
        PyObject_GenericSetAttr(move, "here", self.legend[tiles >> 32])
        PyObject_GenericSetAttr(move, "there", self.legend[tiles & UINT32_MAX])
        PyObject_GenericSetAttr(move, "offset", offsets[number if number >= 0 else len(offsets) - 1])
        return move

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
