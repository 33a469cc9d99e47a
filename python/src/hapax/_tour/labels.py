"""Labels: the text that stands for a Python value in a sweep and in its results file.

A run resumes by these labels, so one must be the same in every process, and
must never change between releases. A value that has no such text is refused.
"""

import dataclasses
import datetime
import enum
import json
import pathlib
import types
from collections.abc import Iterable, Mapping
from collections.abc import Set as AbstractSet
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from hapax._errors import InputError

_MAX_CACHED = 1 << 16


def label(value: object) -> str:
    """Return the text for a value. For numbers, words and booleans it is as the command has it."""
    if isinstance(value, str) and not isinstance(value, enum.Enum) and value and value == value.strip():
        return str(value)
    return _spell(value)


def _spell(value: Any) -> str:
    match value:
        case enum.Enum():  # before the types that it may also be
            return value.name or _spell(value.value)
        case bool() | np.bool_():
            return "true" if value else "false"
        case str():
            return json.dumps(value, ensure_ascii=False)
        case float():
            return float.__repr__(value)
        case np.timedelta64():  # before the numbers, which it is one of
            return f"{value / np.timedelta64(1, 's'):.9f}".rstrip("0").rstrip(".") + "s"
        case datetime.timedelta():
            return f"{value.total_seconds():f}".rstrip("0").rstrip(".") + "s"
        case None | int() | complex() | np.number() | np.datetime64() | Decimal() | Fraction():
            return str(value)
        case datetime.date() | datetime.time():
            return value.isoformat()
        case pathlib.PurePath():
            return value.as_posix()
        case np.ndarray() if type(value) is np.ndarray:  # a subclass may add a unit
            return _spell(tuple(value) if value.ndim else value[()])
        case tuple() | list():
            return f"({', '.join(map(_spell, value))})"
        case AbstractSet():
            return f"{{{', '.join(sorted(map(_spell, value)))}}}"
        case Mapping():
            return f"{{{', '.join(sorted(f'{_spell(key)}: {_spell(item)}' for key, item in value.items()))}}}"
        case _ if dataclasses.is_dataclass(value) and not isinstance(value, type):
            fields = (f"{f.name}={_spell(getattr(value, f.name))}" for f in dataclasses.fields(value) if f.compare)
            return f"{type(value).__name__}({', '.join(fields)})"
    return _name(value)


def _name(value: Any) -> str:
    """Name a class or a function, or an object whose repr reads as the code that makes it."""
    text = repr(value)
    if callable(value) and hasattr(value, "__name__"):
        is_bound = not isinstance(getattr(value, "__self__", None), types.NoneType | types.ModuleType)
        text = "<method>" if is_bound else getattr(value, "__qualname__", value.__name__)
    # These mark an address, a local name, a part left out, or perhaps a set, whose order varies.
    if not text or any(mark in text for mark in ("<", "...", "{", f"{id(value):x}", str(id(value)))):
        raise InputError(
            f"{value!r} has no name that stays the same from run to run, so it cannot be a value in a sweep;"
            ' name the values with a dictionary, as in {"model": {"small": a, "large": b}}'
        )
    return text


class ColumnValues(dict[str, Any]):
    """The value for each label of a column: the object that was given, or else what the text spells."""

    quoted = True
    """Whether the labels that no object has are text, and not numbers or booleans."""

    def __init__(self) -> None:
        super().__init__()
        self._named: list[tuple[str, object]] = []

    def __missing__(self, text: str) -> Any:
        try:
            value = text if self.quoted else json.loads(text)
        except ValueError:  # an earlier sweep left a word among the results' numbers
            value = text
        if len(self) < _MAX_CACHED:
            self[text] = value
        return value

    def add_named(self, values: Mapping[Any, object]) -> list[str]:
        """Take values that the user has named, and return their labels."""
        self._named = [(label(name), value) for name, value in values.items()]
        self.update(self._named)
        return [text for text, _ in self._named]

    def add(self, text: str, value: object) -> str:
        """Take a value with its label, unless one that was given earlier has that label."""
        known = self.setdefault(text, value)
        if text and known is not value and not _equal(known, value):
            raise InputError(f"{known!r} and {value!r} differ, but would both be {text} in the results")
        return text

    def add_all(self, values: Iterable[object]) -> list[str]:
        """Take values, and return their labels."""
        return [self.add(label(value), value) for value in values]

    def find(self, value: object) -> str:
        """Return the label that a value has, or would have, in this column."""
        for text, named in self._named:
            if named is value or type(named) is type(value) and _equal(named, value):
                return text
        return label(value)


def _equal(a: Any, b: Any) -> bool:
    same = np.array_equal(a, b) if isinstance(a, np.ndarray) else a == b
    return isinstance(same, bool | np.bool_) and bool(same)
