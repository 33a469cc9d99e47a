"""Times hapax.sudoku.canon on arrays and on strings, and checks it against the command's forms.

Usage: python_sudoku.py PUZZLES FORMS ROUNDS. For each kind it prints the best time, and that of
one plain copy, in seconds.
"""

import pathlib
import sys
import time
from typing import Any

import hapax
import numpy as np


def kinds(path: str) -> list[Any]:
    text = pathlib.Path(path).read_bytes()
    cells = np.frombuffer(text.replace(b".", b"0"), np.uint8).reshape(-1, 82)[:, :81] - ord("0")
    return [cells, cells.astype(np.int64), text.decode().splitlines()]


for puzzles, forms in zip(kinds(sys.argv[1]), kinds(sys.argv[2]), strict=True):
    times = []
    for _ in range(int(sys.argv[3])):
        start = time.perf_counter()
        found = hapax.sudoku.canon(puzzles)
        times.append(time.perf_counter() - start)
        assert found == forms if isinstance(forms, list) else np.array_equal(found, forms)
        del found
    start = time.perf_counter()
    puzzles.copy()
    print(min(times), time.perf_counter() - start)
