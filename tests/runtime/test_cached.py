"""Properties that are worked out once."""

import threading

from gridwave.runtime.cached import cached_property


class Lazy:
    def __init__(self, work):
        self.work = work

    @cached_property
    def value(self):
        return self.work()


def test_the_work_is_done_once():
    lazy = Lazy(object)
    assert lazy.value is lazy.value


def test_one_instance_does_not_hold_up_another():
    began, answered = threading.Event(), threading.Event()
    slow = Lazy(lambda: began.set() or answered.wait(5))
    thread = threading.Thread(target=lambda: slow.value)
    thread.start()
    began.wait()
    assert Lazy(int).value == 0
    answered.set()
    thread.join()
    assert slow.value, "it gave up waiting for the other's answer"
