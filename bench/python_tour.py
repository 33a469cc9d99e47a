"""Times hapax.run or hapax.plan, beside the plain Python that does the least of the same work.

Usage: python_tour.py run|plan ROUNDS. It prints the best times, in seconds.
"""

import itertools
import os
import pathlib
import sys
import time
from collections.abc import Callable

import hapax

RESULTS = pathlib.Path("python.jsonl")
POINTS = 2000
AXES = {name: range(100) for name in "abc"}


def run() -> None:
    RESULTS.unlink(missing_ok=True)
    for point in hapax.run({"T": range(POINTS // 100), "B": "0.01:1:0.01"}, results=RESULTS):
        point.record(R=point["T"] * point["B"])


def sync() -> None:
    lines = RESULTS.read_bytes().splitlines(keepends=True)
    assert len(lines) == POINTS
    with open("bare.jsonl", "wb", buffering=0) as file:
        for line in lines:
            file.write(line)
            os.fsync(file.fileno())


def plan() -> None:
    assert sum(point["c"] for point in hapax.plan(AXES)) == 49_500_000


def product() -> None:
    points = (dict(zip(AXES, values, strict=True)) for values in itertools.product(*AXES.values()))
    assert sum(point["c"] for point in points) == 49_500_000


def first() -> None:
    next(iter(hapax.plan({name: range(1000) for name in "abc"})))


def timed(work: Callable[[], None]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


contenders, count = ([run, sync], POINTS) if sys.argv[1] == "run" else ([plan, product, first], 1)
rounds = [[timed(work) for work in contenders] for _ in range(int(sys.argv[2]))]
print(*(min(times) / count for times in zip(*rounds, strict=True)))
