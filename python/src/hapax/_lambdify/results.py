"""The form of what a function returns, and where each part lies among its flat results."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hapax._lambdify import rewrite
from hapax._lambdify.symbolic import Node, is_a, sympy

Array = NDArray[Any]


class Number(NamedTuple):
    """One result."""

    place: int
    is_condition: bool = False


class Block(NamedTuple):
    """An array of consecutive results."""

    start: int
    shape: tuple[int, ...]

    def view(self, values: Array) -> Array:
        """Return this part of the values, which have a row for each result."""
        return values[self.start : self.start + math.prod(self.shape)].reshape(self.shape + values.shape[1:])


class Gather(NamedTuple):
    """An array in which a result may stand twice."""

    places: Array


class Nest(NamedTuple):
    """A list, a tuple or a dictionary."""

    kind: type
    items: list["Form"]
    keys: list[Any] | None = None


Form = Number | Block | Gather | Nest


def form_of(expr: Any, roots: list[Node]) -> Form:
    """Return the form of an expression, and append its scalar parts to roots."""
    if isinstance(expr, str):
        expr = sympy().sympify(expr)
    if is_a(expr, "MatrixExpr"):
        expr = rewrite.explicit(expr)
    if isinstance(expr, np.ndarray) or is_a(expr, "MatrixBase", "NDimArray"):
        block = Block(len(roots), tuple(map(int, expr.shape)))
        roots += _entries(expr.tolist(), len(block.shape))
        return block
    if isinstance(expr, Mapping) or is_a(expr, "Dict"):
        return Nest(dict, [form_of(item, roots) for item in expr.values()], list(expr.keys()))
    if isinstance(expr, list | tuple) or is_a(expr, "Tuple"):
        return Nest(list if isinstance(expr, list) else tuple, [form_of(item, roots) for item in expr])
    roots.append(expr)
    return Number(len(roots) - 1, isinstance(expr, bool) or (is_a(expr, "Boolean") and not is_a(expr, "Symbol")))


def _entries(nested: Any, depth: int) -> list[Node]:
    return [entry for item in nested for entry in _entries(item, depth - 1)] if depth else [nested]


def with_derivatives(form: Form, count: int, reply: dict[str, Any], sparse: bool) -> Form:
    """Return the form of (values, Jacobian, Hessian), for so many values and what the program has added to them."""
    rows = () if isinstance(form, Number) else (count,)
    parts, start = [form], count
    if columns := reply["jacobian"]["columns"]:
        jacobian = Block(start, (len(reply["jacobian"]["entries"]),) if sparse else (*rows, columns))
        parts.append(jacobian)
        start += math.prod(jacobian.shape)
    if (columns := reply["hessian"]["columns"]) and sparse:
        parts.append(Block(start, (len(reply["hessian"]["entries"]),)))
    elif columns:  # the program gives upper triangles
        upper = np.triu_indices(columns)
        square = np.empty((columns, columns), np.intp)
        square[upper] = square.T[upper] = np.arange(len(upper[0]))
        parts.append(Gather(start + len(upper[0]) * np.arange(count).reshape(*rows, 1, 1) + square))
    return Nest(tuple, parts) if len(parts) > 1 else form


def has_blocks(form: Form) -> bool:
    """Report whether some array of a form spans several results."""
    return any(map(has_blocks, form.items)) if isinstance(form, Nest) else isinstance(form, Block)


def assemble(form: Form, values: Array) -> Any:
    """Put values in their form. They have a row for each result, in the shape of the points."""
    if isinstance(form, Number):
        value = values[form.place]
        return value != 0 if form.is_condition else value
    if isinstance(form, Block):
        return form.view(values)
    if isinstance(form, Gather):
        return values[form.places]
    items = [assemble(item, values) for item in form.items]
    return form.kind(items) if form.keys is None else dict(zip(form.keys, items, strict=True))
