"""A thread that can be ended while it has no work. Python warns of a fork in a process that has other threads."""

import queue
import threading
from collections.abc import Callable
from typing import Generic, TypeVar

Item = TypeVar("Item")


class Worker(Generic[Item]):
    """Handles items in order, on a thread that starts when one comes."""

    def __init__(self, handle: Callable[[Item], None]) -> None:
        self._handle = handle
        self._items: queue.SimpleQueue[Item | None] = queue.SimpleQueue()
        self._working = threading.Lock()  # held by the thread that takes the items
        self._thread: threading.Thread | None = None
        self._unfinished: list[None] = []  # a counter that needs no lock

    @property
    def is_idle(self) -> bool:
        """Whether every item so far has been handled."""
        return not self._unfinished

    def put(self, item: Item) -> None:
        """Add an item. This waits for no lock, so a finalizer may call it."""
        self._unfinished.append(None)
        self._items.put(item)
        if not self._working.locked():
            thread = self._thread = threading.Thread(target=self._work, name="hapax", daemon=True)
            thread.start()

    def rest(self, seconds: float) -> None:
        """End the thread after the items that it has now, and wait at most so long for that."""
        if (thread := self._thread) is not None and thread.is_alive():
            self._items.put(None)
            if thread is not threading.current_thread():
                thread.join(seconds)

    def _work(self) -> None:
        # An item may come just before the lock is released, and then starts no thread.
        while not self._items.empty() and self._working.acquire(blocking=False):
            self._thread = threading.current_thread()
            try:
                while (item := self._items.get()) is not None:
                    self._handle(item)
                    self._unfinished.pop()
                    del item  # which may hold the caller's arrays
            finally:
                self._working.release()
