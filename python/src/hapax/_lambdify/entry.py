"""Writes the Python function that a user calls.

At one point the machine code takes about 100 ns, so the cost of a call is that of
Python. The function is therefore written out for its arguments and its results,
with no loop and no conversion by ctypes. For f(t, [x, y]) -> [a, b] it is, in short:

    def f(t, _1):
        _b1 = _1.tobytes() if _1 is an array of two doubles else _pack1(_1)
        if _type(t) in _real and _b1:
            _work = _buffer, _pointer, _v0 = _take()
            _fill(_buffer, 0, t, _b1)
            _call(_pointer, _pointer)
            _result = [*_v0.flat]
            _give(_work)
            return _result
        return _general(t, _1)

A work area belongs to one call at a time, so threads are safe, and results are copied out of it.
Of the user's text, only names that are plain identifiers go into the source.
"""

import ctypes
import keyword
import struct
import unicodedata
from collections.abc import Callable
from typing import Any

import numpy as np

from hapax._lambdify.arguments import Group
from hapax._lambdify.machine import Machine
from hapax._lambdify.results import Array, Block, Form, Gather, Number
from hapax._lambdify.values import describe_parameter, flatten

_REAL = frozenset({float, int, bool, *(np.dtype(code).type for code in "efd?bhilqBHILQ")})


def parameters(names: list[str]) -> list[str]:
    """Return the arguments' names, with _1 and the like for those that Python cannot take."""
    chosen: dict[str, None] = {}
    for i, name in enumerate(unicodedata.normalize("NFKC", name) for name in names):
        is_usable = name.isidentifier() and not keyword.iskeyword(name) and name[0] != "_" and name not in chosen
        chosen[name if is_usable else f"_{i}"] = None
    return list(chosen)


def plain_entry(names: list[str], general: Callable[..., Any]) -> Callable[..., Any]:
    """Return a function with these parameters that only calls general."""
    return _define(names, [], {"_general": general})


def fast_entry(
    names: list[str],
    groups: list[Group | None],
    form: Form,
    machine: Machine,
    general: Callable[..., Any],
    unused: frozenset[int],
) -> Callable[..., Any]:
    """Return a function that computes one point itself, and leaves all else to general."""
    dtype = machine.dtype
    scope = {"_general": general, "_call": machine.call, "_pages": machine.pages, "_dtype": dtype, "_real": _REAL}
    scope |= {"_type": type, "_tuple": tuple, "_ndarray": np.ndarray, "_Empty": IndexError}
    scope["_TooLarge"] = struct.error, OverflowError
    lines, tests, types, packed, layout = [], [], [], [], "="
    place = 0  # among the inputs
    for i, (name, group) in enumerate(zip(names, groups, strict=True)):
        if group is None:
            if place in unused:
                lines.append(f"if {name} is None: {name} = 0.0")
            types.append(f"_type({name})")
            packed.append(name)
            layout += dtype.char
        else:
            is_ready = f"_type({name}) is _ndarray and {name}.dtype is _dtype and {name}.shape == {_shape(group)}"
            lines.append(f"_b{i} = {name}.tobytes() if {is_ready} else _pack{i}({name})")
            scope[f"_pack{i}"] = _packer(group, describe_parameter(name), dtype)
            tests.append(f"_b{i} is not None")
            packed.append(f"_b{i}")
            layout += f"{_size(group) * dtype.itemsize}s"
        place += _size(group)
    if types:  # most often they are all alike, which is quicker to see
        tests.append(f"({' is '.join(types)} in _real or {' in _real and '.join(types)} in _real)")

    views: list[Block] = []
    result = _result(form, views, scope)
    length = max(struct.calcsize(layout) // dtype.itemsize, machine.results)

    def new_work_area() -> tuple[Any, ...]:
        values: Array = np.empty(length, dtype)
        pointer = ctypes.byref(ctypes.c_char.from_buffer(values.data))
        return values.data, pointer, values, *(view.view(values) for view in views)

    free: list[tuple[Any, ...]] = []
    scope |= {"_fill": struct.Struct(layout).pack_into, "_new": new_work_area, "_take": free.pop, "_give": free.append}
    lines += [
        f"if {' and '.join(tests) or True}:",
        "    try: _work = _take()",
        "    except _Empty: _work = _new()",
        f"    _buffer, _pointer, _values, {''.join(f'_v{i}, ' for i in range(len(views)))} = _work",
        f"    try: _fill(_buffer, 0, {', '.join(packed)})",
        "    except _TooLarge: pass",
        "    else:",
        "        _call(_pointer, _pointer)",
        f"        _result = {result}",
        "        _give(_work)",
        "        return _result",
    ]
    return _define(names, lines, scope)


def _define(names: list[str], lines: list[str], scope: dict[str, Any]) -> Callable[..., Any]:
    listed = ", ".join(names)
    source = "\n    ".join([f"def lambdified({listed}):", *lines, f"return _general({listed})"])
    exec(compile(source, "<hapax>", "exec"), scope)  # noqa: S102
    function: Callable[..., Any] = scope.pop("lambdified")  # a cycle would delay freeing the code
    return function


def _size(group: Group | None) -> int:
    return 1 if group is None else sum(map(_size, group.items))


def _shape(group: Group | None) -> tuple[int, ...] | None:
    """Return the shape of an array that holds a group, or None if it is ragged."""
    if group is None:
        return ()
    shapes = set(map(_shape, group.items))
    inner = shapes.pop() if len(shapes) == 1 else None
    return None if inner is None else (len(group.items), *inner)


def _packer(group: Group, name: str, dtype: np.dtype[Any]) -> Callable[[Any], bytes | None]:
    """Return a function that gives the bytes of an argument, if it has one number for each input."""
    pack = struct.Struct(f"={_size(group)}{dtype.char}").pack
    count = -1 if any(group.items) else len(group.items)

    def packed(value: Any) -> bytes | None:
        if type(value) is np.ndarray and value.ndim > 1 and count >= 0:
            return None
        if type(value) not in (list, tuple) or len(value) != count:
            nested, value = value, []
            flatten(group, nested, name, value)
        try:
            return pack(*value) if _REAL.issuperset(map(type, value)) else None
        except (struct.error, OverflowError):
            return None

    return packed


def _result(form: Form, views: list[Block], scope: dict[str, Any]) -> str:
    """Return the code that copies a form out of a work area, and note the views and constants that it needs."""

    def view(block: Block) -> str:
        views.append(block)
        return f"_v{len(views) - 1}"

    def constant(value: Any) -> str:
        name = f"_c{len(scope)}"
        scope[name] = value
        return name

    if isinstance(form, Number):
        return f"_values[{form.place}]" + " != 0" * form.is_condition
    if isinstance(form, Block):
        return f"{view(form)}.copy()"
    if isinstance(form, Gather):
        return f"_values.take({constant(form.places)})"
    places = [item.place for item in form.items if isinstance(item, Number) and not item.is_condition]
    if form.keys is None and len(places) == len(form.items) > 3:
        numbers = f"{view(Block(places[0], (len(places),)))}.flat"  # which is quicker to walk than the array
        return f"[*{numbers}]" if form.kind is list else f"_tuple({numbers})"
    items = [_result(item, views, scope) + ", " for item in form.items]
    if form.keys is not None:
        return "{" + "".join(f"{constant(key)}: {item}" for key, item in zip(form.keys, items, strict=True)) + "}"
    return ("[{}]" if form.kind is list else "({})").format("".join(items))
