"""A bound on the bytes that threads hold together."""

import threading


class Allowance:
    """First come, first served, so that small takers do not starve a large one. One above the bound goes alone."""

    def __init__(self, size: int) -> None:
        self._size, self._taken = size, 0
        self._queue, self._change = threading.Lock(), threading.Condition()

    def take(self, size: int) -> None:
        with self._queue, self._change:
            self._change.wait_for(lambda: not self._taken or self._taken + size <= self._size)
            self._taken += size

    def give_back(self, size: int) -> None:
        with self._change:
            self._taken -= size
            self._change.notify()
