"""Shares the chunks of a batch among threads. Machine code and NumPy's loops run without the interpreter's lock."""

import collections
import contextlib
import functools
import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor


def count() -> int:
    """Return the number of cores that this process may use."""
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@functools.cache
def _helpers() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(os.cpu_count(), thread_name_prefix="hapax")


def _dismiss_helpers() -> None:
    """Python warns of a fork in a process that has other threads."""
    _helpers().shutdown()
    _helpers.cache_clear()


if sys.platform != "win32":
    os.register_at_fork(before=_dismiss_helpers, after_in_child=_helpers.cache_clear)


def share(run: Callable[[int], None], chunks: range, threads: int) -> None:
    """Run each chunk, on up to so many threads, of which this is one."""
    pending = collections.deque(chunks)

    def work() -> None:
        while True:
            try:
                chunk = pending.popleft()
            except IndexError:
                return
            run(chunk)

    helping = []
    try:
        with contextlib.suppress(RuntimeError):  # there are no threads to be had, as at exit
            for _ in range(min(threads, len(chunks)) - 1):
                helping.append(_helpers().submit(work))
        work()
    finally:
        pending.clear()
    for helper in helping:
        if not helper.cancel():
            helper.result()
