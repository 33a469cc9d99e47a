"""Plans and their scores."""

import functools
import operator
import types
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, SupportsIndex, overload

from hapax import _child
from hapax._errors import InputError
from hapax._tour.sweep import Axes, Sweep

# Points are fetched in pieces that double up to this many values.
_MAX_PIECE = 1 << 16


class Score(types.SimpleNamespace):
    """What an order costs. It has the fields of `hapax tour score --json`, and prints as that command's table."""

    __module__ = "hapax"

    points: int
    cost: float
    lower_bound: float
    raster_cost: float
    seconds: bool
    gap: float
    saving: float
    listed_cost: float | None = None
    listed_saving: float | None = None
    restart_cost: float | None = None
    changes: dict[str, int]
    drift: dict[str, float]
    breaches: int
    missing: int = 0
    repeated: int = 0
    foreign: int = 0
    missing_points: Sequence[str] = ()
    repeated_points: Sequence[str] = ()
    foreign_points: Sequence[str] = ()
    sound: bool
    """Whether the order has each point once, and breaks no rule."""
    _text: str

    def __repr__(self) -> str:
        return self._text


class Plan(Sequence[dict[str, Any]]):
    """The points of a sweep in their order, each a dictionary. They are worked out as they are needed."""

    __module__ = "hapax"

    columns: tuple[str, ...]
    """The keys of a point: the axes, any carried columns, and any that rules add."""
    size: int
    """The number of points, which may be too large for `len`."""

    def __init__(self, sweep: Sweep, any_order: bool = False) -> None:
        self._sweep = sweep
        self._handle = _child.Handle("tour.plan", {**sweep.args, "any_order": any_order})
        found = self._handle.reply.result
        self.columns, self.size = tuple(found["names"]), found["size"]
        self._values = [sweep.columns[name] for name in self.columns]
        for values, quoted in zip(self._values, found["quoted"], strict=True):
            values.quoted = quoted
        if found["note"]:
            warnings.warn(found["note"], stacklevel=3)

    def __len__(self) -> int:
        return self.size

    def __bool__(self) -> bool:
        return self.size > 0

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return self._between(0, self.size)

    @overload
    def __getitem__(self, index: SupportsIndex) -> dict[str, Any]: ...
    @overload
    def __getitem__(self, index: slice) -> list[dict[str, Any]]: ...
    def __getitem__(self, index: SupportsIndex | slice) -> dict[str, Any] | list[dict[str, Any]]:
        if isinstance(index, slice):
            ranks = range(self.size)[index]
            return list(self._between(ranks.start, ranks.stop)) if ranks.step == 1 else [self[rank] for rank in ranks]
        rank = operator.index(index)
        if not -self.size <= rank < self.size:
            raise IndexError(f"there is no point {rank} among {self.size}")
        return next(self._between(rank % self.size, rank % self.size + 1))

    def _between(self, start: int, stop: int) -> Iterator[dict[str, Any]]:
        count = 64
        while start < stop:
            texts = self._handle.call("tour.points", {"from": start, "count": min(count, stop - start)}).result
            columns = [map(values.__getitem__, column) for values, column in zip(self._values, texts, strict=True)]
            for row in zip(*columns, strict=True):
                yield dict(zip(self.columns, row, strict=True))
            start, count = start + count, min(2 * count, _MAX_PIECE // len(self.columns))

    def _point(self, texts: Iterable[str]) -> dict[str, Any]:
        return {name: values[text] for name, values, text in zip(self.columns, self._values, texts, strict=True)}

    def _rank(self, point: object) -> int | None:
        if not isinstance(point, Mapping):
            return None
        texts = {name: self._sweep.columns[name].find(value) for name, value in point.items()}
        rank: int | None = self._handle.call("tour.rank", {"point": texts}).result
        return rank

    def __contains__(self, point: object) -> bool:
        return self._rank(point) is not None

    def index(self, value: Any, start: int = 0, stop: int | None = None) -> int:
        """Return a point's place in the order, as `hapax tour rank` does."""
        rank = self._rank(value)
        if rank is None or rank not in range(self.size)[start:stop]:
            raise ValueError(f"{value!r} is not in the plan")
        return rank

    @functools.cached_property
    def cost(self) -> float:
        """The cost of all the changes; in seconds, if the costs are durations."""
        return self._score(estimate=True).cost

    def score(self) -> Score:
        """Price the order against a lower bound and against nested loops."""
        return self._score(estimate=False)

    def _score(self, estimate: bool) -> Score:
        found = self._handle.call("tour.score", {"estimate": estimate}).result
        return Score(**found["fields"], sound=found["sound"], _text=found["text"].rstrip())

    def svg(self) -> str:
        """Return the picture that `hapax tour plot` draws."""
        picture: str = self._handle.call("tour.plot", {}).result
        return picture

    def _repr_svg_(self) -> str | None:
        try:
            return self.svg()
        except InputError:  # it is too large to draw, so Jupyter shows the repr
            return None

    def __repr__(self) -> str:
        return f"<hapax.Plan of {self.size:,} point{'' if self.size == 1 else 's'}: {', '.join(self.columns)}>"

    def __reduce__(self) -> Any:
        return Plan, (self._sweep,)


def plan(axes: Axes = None, **options: Any) -> Plan:
    """Order a sweep so that each point comes once, for the least changeover.

    `axes` has the values of each axis: a list, a range or an array of any objects, a
    dictionary that names them, or text such as "-1:1:0.5" or "log:1:1e5:26".

    Each option of `hapax tour plan` is a keyword, such as `cost={"T": "10m"}`,
    `one_way="B"`, `where="x + y < 1"`, `points=table` or `shard="2/5"`. With
    `order=`, the plan is that order, if it has each point once and keeps the rules.
    """
    return Plan(Sweep(axes, options))


def score(axes: Axes = None, **options: Any) -> Score:
    """Price the planned order of a sweep, or yours with `order=`. The arguments are those of `plan`."""
    return Plan(Sweep(axes, options), any_order=True).score()
