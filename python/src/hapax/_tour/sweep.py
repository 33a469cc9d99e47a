"""A sweep as Python gives it, turned into the text that the program takes.

The program says which options there are, and the form of each. So this module
knows the forms, and a new option needs nothing here.
"""

import collections
import functools
import json
import math
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from collections.abc import Set as AbstractSet
from typing import Any

import numpy as np

from hapax import _child
from hapax._errors import InputError
from hapax._tour import tables
from hapax._tour.labels import ColumnValues, label

Axes = Mapping[str, Any] | Iterable[str] | None
"""The values of each axis, by its name; or else axes as the command takes them."""

Path = str | os.PathLike[str]

_Setting = dict[str, Any]


@functools.cache
def _forms() -> dict[str, str]:
    forms: dict[str, str] = _child.call("tour.options", {}).result
    return forms


class Sweep:
    """The arguments of a request for a plan, and the objects that its labels stand for."""

    def __init__(self, axes: Axes, options: Mapping[str, Any]) -> None:
        self.columns: dict[str, ColumnValues] = collections.defaultdict(ColumnValues)
        self._listed: dict[str, Sequence[Any]] = {}
        self._axis_names = set(axes) if isinstance(axes, Mapping) else set()
        given = {keyword: value for keyword, value in options.items() if value is not None}
        file, order, shard = (given.pop(keyword, None) for keyword in ("file", "order", "shard"))
        self.args: dict[str, Any] = {"from": given.pop("from_", None), "count": given.pop("count", None)}
        in_turn = sorted(given, key=lambda keyword: keyword != "points")  # whose objects come before any others
        self.args["sweep"] = {
            "file": "" if file is None else os.path.abspath(file),
            "axes": self._axes(axes),
            "settings": [setting for keyword in in_turn for setting in self._settings(keyword, given[keyword])],
        }
        if order is not None:
            self.args["order"] = self._table(order, "order", has_values=not (axes or file or "points" in given))
        if shard is not None:
            self.args["shard"] = "/".join(map(str, shard)) if isinstance(shard, tuple | list) else str(shard)

    def _axes(self, axes: Axes) -> list[dict[str, Any]]:
        if isinstance(axes, Mapping):
            return [self._axis(name, values) for name, values in axes.items()]
        texts = [] if axes is None else [axes] if isinstance(axes, str) else list(axes)
        if tables.is_frame(axes) or not all(isinstance(text, str | int) for text in texts):
            raise TypeError('the axes are a dictionary, such as {"T": [2, 4]}; give a table of points as points=')
        return [{"text": str(text)} for text in texts]

    def _axis(self, name: str, values: Any) -> dict[str, Any]:
        if not isinstance(name, str) or not name or name != name.strip():
            raise InputError(f"an axis needs a string for a name, with no space round it, not {name!r}")
        if type(values) is str:
            return {"name": name, "text": values}
        if isinstance(values, range) and values[1:]:
            self._listed[name] = values
            return {"name": name, "text": f"{values[0]}:{values[-1]}:{values.step}"}
        if isinstance(values, Mapping):
            self._listed[name] = list(values.values())
            return {"name": name, "values": self.columns[name].add_named(values)}
        if isinstance(values, set | frozenset):
            raise TypeError(f"axis {name} is a set, which has no order; give sorted() of it")
        is_one = isinstance(values, str | bytes) or not np.iterable(values)
        self._listed[name] = [values] if is_one else list(values)
        return {"name": name, "values": self.columns[name].add_all(self._listed[name])}

    def _settings(self, keyword: str, value: Any) -> Iterator[_Setting]:
        option = keyword.replace("_", "-")
        if option not in _forms():
            raise TypeError(f"unexpected keyword argument {keyword!r}")
        if callable(value):
            raise TypeError(f"{keyword} cannot be a function; to choose points with one, list them as points=")
        for setting in self._read(_forms()[option], keyword, value):
            yield {"option": option, **setting}

    def _read(self, form: str, keyword: str, value: Any) -> Iterable[_Setting]:
        if form == "table":
            several = isinstance(value, list | tuple) and all(_is_path(v) or tables.is_frame(v) for v in value)
            parts = value if several and keyword != "points" else [value]
            return [{"table": self._table(part, keyword, has_values=keyword == "points")} for part in parts]
        if form == "matrix":
            if not isinstance(value, Mapping):
                raise TypeError(f"{keyword} takes a dictionary, with a matrix or a path for each axis")
            return [self._matrix(axis, matrix) for axis, matrix in value.items()]
        if isinstance(value, Mapping):
            if form == "per-axis":
                return [{"axis": axis, "text": self.columns[axis].find(item)} for axis, item in value.items()]
            return [{"text": f"{axis}={label(item)}"} for axis, item in value.items()]
        items = list(value) if isinstance(value, list | tuple | AbstractSet | np.ndarray) else [value]
        if isinstance(value, set | frozenset):
            items.sort()
        if form == "group":
            if items and all(isinstance(item, str) and "," not in item for item in items):
                items = [items]
            return [{"text": item} if isinstance(item, str) else {"group": list(item)} for item in items]
        return [{"text": item if type(item) is str else label(item)} for item in items]

    def _table(self, table: Any, keyword: str, has_values: bool) -> dict[str, str]:
        """Describe a table. If it has the sweep's values, points will hold its objects."""
        if _is_path(table):
            return {"file": os.path.abspath(table)}

        def cell(name: str, value: object) -> str:
            column = self.columns[name]
            text = "" if tables.is_missing(value) or isinstance(value, str) and not value else column.find(value)
            return column.add(text, value) if has_values else text

        rows = tables.rows_of(table, keyword)
        texts = ({name: cell(str(name).strip(), value) for name, value in row.items()} for row in rows)
        return {"rows": "\n".join(map(json.dumps, texts))}

    def _matrix(self, axis: str, matrix: Any) -> _Setting:
        if _is_path(matrix):
            return {"text": f"{axis}={os.path.abspath(matrix)}"}
        column, costs = self.columns[axis], {}
        labels: dict[str, None] = {}
        for old, new, cost in tables.changes_of(matrix, self._listed.get(axis)):
            pair = column.find(old), column.find(new)
            for text, value in zip(pair, (old, new), strict=True):
                labels[text] = None
                if axis not in self._axis_names:  # the matrix may be all that there is of the axis
                    column.setdefault(text, value)
            if not (cost is None or tables.is_missing(cost) or cost == math.inf):
                costs[pair] = label(cost)
        rows = [[old, *(costs.get((old, new), "") for new in labels)] for old in labels]
        return {"axis": axis, "matrix": [["from", *labels], *rows]}


def _is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)
