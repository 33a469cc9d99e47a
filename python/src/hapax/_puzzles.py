"""Puzzles as Python holds them, packed for the program; and its answers, unpacked into the same kind."""

import abc
import math
import os
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hapax import _child, _cores
from hapax._errors import InputError

_SHAPES = [shape for size in (9, 6, 4) for shape in ((size, size), (size * size,), (size, size, 1))]
# So many rows stay in the processor's cache between being copied and being compared.
_CACHED_ROWS = 512
# One core converts so many rows at a time.
_SHARED_ROWS = 32 * _CACHED_ROWS


class Puzzles(abc.ABC):
    """One puzzle or many, ready to send."""

    def __init__(self, given: Any, is_single: bool, header: dict[str, Any], data: _child.Buffer) -> None:
        self.header, self.data = header, data
        self._given, self._is_single = given, is_single

    @abc.abstractmethod
    def _unpack(self, answers: memoryview) -> Any:
        """Return the answers as a list or an array."""

    def grids(self, answers: memoryview, copies: int = 1) -> Any:
        """Return so many grids for each puzzle, in the kind that the puzzles came in."""
        return self._in_kind(self._unpack(answers), copies)

    def numbers(self, answers: NDArray[np.int64]) -> Any:
        """Return a number for each puzzle."""
        if self._is_single:
            return int(answers[0])
        return self._series(answers, 1) if _is_series(self._given) else answers

    def _in_kind(self, answers: Any, copies: int) -> Any:
        if _is_series(self._given) and not self._is_single:
            return self._series(list(answers), copies)
        if isinstance(answers, list) and isinstance(self._given, np.ndarray):
            dtype = object if None in answers or self._given.dtype == object else self._given.dtype.kind
            answers = np.array(answers, dtype)
        elif isinstance(answers, np.ndarray) and isinstance(self._given, list | tuple):
            answers = list(answers) if self._given and isinstance(self._given[0], np.ndarray) else answers.tolist()
        return answers[0] if self._is_single and copies == 1 else answers

    def _series(self, answers: Any, copies: int) -> Any:
        return type(self._given)(answers, index=self._given.index.repeat(copies), name=self._given.name)


class _Strings(Puzzles):
    def __init__(self, given: Any, items: list[Any], name: str) -> None:
        try:
            text = "\0".join([*items, ""])
        except TypeError:  # bytes, or what a table has for an empty cell
            text = "\0".join([*map(_text, items), ""])
        if text.count("\0") != len(items):
            text = "".join(_text(item).replace("\0", "\N{REPLACEMENT CHARACTER}") + "\0" for item in items)
        super().__init__(given, isinstance(given, str | bytes), {"name": name}, text.encode(errors="replace"))

    def _unpack(self, answers: memoryview) -> list[str | None]:
        lines: list[Any] = str(answers, "utf-8").split("\n")
        lines.pop()
        return lines if all(lines) else [line or None for line in lines]


def _text(item: object) -> str:
    return item if isinstance(item, str) else item.decode(errors="replace") if isinstance(item, bytes) else ""


class _Digits(Puzzles):
    def __init__(self, given: Any, array: NDArray[Any], name: str) -> None:
        is_single = array.shape in _SHAPES
        self._shape, self._dtype = array.shape if is_single else array.shape[1:], array.dtype
        if self._shape not in _SHAPES or array.dtype.kind not in "iuf":
            raise InputError(
                f"{name} must be strings, or digits of shape (n, 81) or (n, 9, 9), or the like for 6×6 or 4×4;"
                f" found {array.dtype} of shape {array.shape}{_advice(given, array)}"
            )
        header = {"name": name, "cells": math.prod(self._shape)}
        super().__init__(given, is_single, header, _converted(array, np.uint8, _narrow).reshape(-1).data)

    def _unpack(self, answers: memoryview) -> NDArray[Any]:
        cells = np.frombuffer(answers, np.uint8).reshape(-1, *self._shape)
        return _converted(cells, self._dtype, _widen)


def _advice(given: Any, array: NDArray[Any]) -> str:
    if hasattr(given, "columns"):
        return "; give only the column that has the puzzles"
    if array.ndim == 1 and all(isinstance(item, int | float) for item in array[:9]) and _is_series(given):
        return "; if these numbers were puzzles, read them again with dtype=str"
    return ""


def _converted(array: NDArray[Any], dtype: Any, copy: Callable[[NDArray[Any], NDArray[Any]], None]) -> NDArray[Any]:
    """Return a contiguous array of a type. It is copied on all cores, since this costs as much as the answers do."""
    if array.dtype == dtype:
        return np.ascontiguousarray(array)
    result = np.empty(array.shape, dtype)

    def convert(start: int) -> None:
        copy(result[start : start + _SHARED_ROWS], array[start : start + _SHARED_ROWS])

    _cores.share(convert, range(0, len(array), _SHARED_ROWS), _cores.count())
    return result


def _widen(cells: NDArray[Any], digits: NDArray[np.uint8]) -> None:
    cells[...] = digits


def _narrow(digits: NDArray[np.uint8], cells: NDArray[Any]) -> None:
    """Copy each cell to a byte. One that a byte cannot hold becomes 255, which the program refuses."""
    with np.errstate(invalid="ignore"):
        for start in range(0, len(cells), _CACHED_ROWS):
            wide, narrow = cells[start : start + _CACHED_ROWS], digits[start : start + _CACHED_ROWS]
            narrow[...] = wide
            if not (fits := narrow == wide).all():
                narrow[~fits] = 255


def _is_series(given: object) -> bool:
    return hasattr(given, "iloc") and not hasattr(given, "columns")


def read_puzzles(given: Any, name: str = "puzzles") -> Puzzles:
    """Pack an argument. Errors call it by its name."""
    if isinstance(given, os.PathLike) or (isinstance(given, str) and os.path.isfile(given)):
        raise TypeError(f"{name} must be the puzzles, not a file; read it first, or use the command `hapax sudoku`")
    if isinstance(given, str | bytes):
        return _Strings(given, [given], name)
    if isinstance(given, set | frozenset | dict) or not isinstance(given, Iterable):
        raise TypeError(f"{name} must be a string, a list or an array, not {type(given).__name__}")
    items = np.asarray(given) if hasattr(given, "__array__") else (given := list(given))
    if isinstance(items, np.ndarray):
        if items.ndim != 1 or items.dtype.kind in "iuf":
            return _Digits(given, items, name)
        items = items.tolist()
    if not items or any(isinstance(item, str | bytes) for item in items):
        return _Strings(given, items, name)
    try:
        array = np.array(items)
    except ValueError as error:
        raise InputError(f"the items of {name} differ in shape") from error
    return _Digits(given, array, name)
