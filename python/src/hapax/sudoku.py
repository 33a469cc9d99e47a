"""Find disguised copies of Sudoku puzzles, and audit and clean collections of them.

Each function takes one puzzle or many, of size 9×9, 6×6 or 4×4, and answers in the same kind:

- a string, with "." or "0" for a blank, or a list, array or pandas column of strings;
- an array of digits, with 0 for a blank, of shape (n, 81), (n, 9, 9), (81,) or (9, 9).

A bad puzzle raises `hapax.InputError` with its index. With `skip_invalid=True` it is left
out with a warning, and its answer is None, or zeros in an array. With `size=`, so are
the puzzles of other sizes.
"""

import dataclasses
import os
import warnings
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from hapax import _child
from hapax._puzzles import Puzzles, read_puzzles

__all__ = ["Audit", "audit", "canon", "dedupe", "shuffle", "solve"]


def canon(
    puzzles: Any,
    *,
    form: Literal["minlex", "pattern", "solution"] = "minlex",
    skip_invalid: bool = False,
    size: int | None = None,
) -> Any:
    """Return each puzzle's canonical form. Equivalent puzzles, and no others, have the same."""
    given = read_puzzles(puzzles)
    reply = _ask("canon", given, form=form, skip_invalid=skip_invalid, size=size)
    return given.grids(reply.buffers[0])


def solve(puzzles: Any, *, count: int | None = None, skip_invalid: bool = False, size: int | None = None) -> Any:
    """Return each puzzle's solution, if it has exactly one.

    Otherwise a string's answer is "unsolvable" or "ambiguous", and an array's is all zeros,
    with a warning. With `count`, return the number of solutions instead, up to that many.
    """
    given = read_puzzles(puzzles)
    reply = _ask("solve", given, count=count, skip_invalid=skip_invalid, size=size)
    return given.grids(reply.buffers[0]) if count is None else given.numbers(_numbers(reply.buffers[0]))


def shuffle(
    puzzles: Any, *, seed: int = 0, copies: int = 1, skip_invalid: bool = False, size: int | None = None
) -> Any:
    """Return each puzzle in a random disguise, or in so many copies, one after another.

    A disguise depends only on the seed and the puzzle's place, so solutions that are
    shuffled with the same seed still fit their puzzles.
    """
    given = read_puzzles(puzzles)
    reply = _ask("shuffle", given, seed=seed, copies=copies, skip_invalid=skip_invalid, size=size)
    return given.grids(reply.buffers[0], copies)


def dedupe(
    puzzles: Any,
    *,
    by: Literal["puzzle", "solution"] = "puzzle",
    against: Any = None,
    skip_invalid: bool = False,
    size: int | None = None,
    memory: int | str | None = None,
    temp_dir: str | os.PathLike[str] | None = None,
) -> NDArray[np.int64]:
    """Return the indexes of the puzzles to keep: the first of each class, in order.

    With `by="solution"`, one is kept for each solution. With `against`, a puzzle is also
    dropped if it, or its solution, is equivalent to one of those or its solution.
    """
    known = None if against is None else read_puzzles(against, "against")
    options = {"skip_invalid": skip_invalid, "size": size, **_budget(memory, temp_dir)}
    return _numbers(_ask("dedupe", read_puzzles(puzzles), known, by=by, **options).buffers[0])


@dataclasses.dataclass(frozen=True, eq=False)
class Audit:
    """The related puzzles that `audit` found. The arrays have an entry for each."""

    counts: dict[str, int]
    """The fields of `hapax sudoku audit --json`: the records, and how many have each relation."""
    b: NDArray[np.int64]
    """The index of the related puzzle, in rising order."""
    a: NDArray[np.int64]
    """The index of the earliest known puzzle among those closest to it."""
    relation: NDArray[np.str_]
    """Of A to B: "identical", "equivalent", "subset", "superset", "near-copy" or "same-solution"."""
    transform: list[str] = dataclasses.field(repr=False)
    """The disguise that takes A toward B."""

    def __len__(self) -> int:
        return len(self.b)

    @property
    def pairs(self) -> dict[str, Any]:
        """The columns `a`, `b`, `relation` and `transform`, as `pandas.DataFrame` takes them."""
        return {"a": self.a, "b": self.b, "relation": self.relation, "transform": self.transform}


def audit(
    a: Any,
    b: Any = None,
    /,
    *,
    against: Any = None,
    skip_invalid: bool = False,
    size: int | None = None,
    memory: int | str | None = None,
    temp_dir: str | os.PathLike[str] | None = None,
) -> Audit:
    """Find the copies within a collection, or the leaks between two.

    `audit(train, test)` relates each test puzzle to the training set, as does
    `audit(test, against=train)`. `audit(puzzles)` relates each to the earlier ones.
    """
    if b is not None and against is not None:
        raise TypeError("give the known puzzles first or as against=, not both")
    if b is None:
        given, known = read_puzzles(a), None if against is None else read_puzzles(against, "against")
    else:
        given, known = read_puzzles(b, "b"), read_puzzles(a, "a")
    reply = _ask("audit", given, known, skip_invalid=skip_invalid, size=size, **_budget(memory, temp_dir))
    found, (of_a, of_b) = reply.result, map(_numbers, reply.buffers)
    return Audit(found["counts"], of_b, of_a, np.array(found["relations"], dtype=str), found["transforms"])


def _budget(memory: int | str | None, temp_dir: str | os.PathLike[str] | None) -> dict[str, Any]:
    return {
        "memory": None if memory is None else str(memory),
        "temp_dir": None if temp_dir is None else os.path.abspath(temp_dir),
    }


def _ask(name: str, puzzles: Puzzles, against: Puzzles | None = None, **options: Any) -> _child.Reply:
    args, buffers = {"puzzles": puzzles.header, **options}, [puzzles.data]
    if against is not None:
        args["against"] = against.header
        buffers.append(against.data)
    reply = _child.call(f"sudoku.{name}", args, *buffers)
    for warning in reply.result["warnings"]:
        warnings.warn(warning, stacklevel=3)
    return reply


def _numbers(data: memoryview) -> NDArray[np.int64]:
    return np.frombuffer(data, dtype=np.int64)
