"""What kind of object SymPy or SymEngine has given us. Neither is imported until it is needed."""

import functools
import importlib
from typing import Any

Node = Any
"""An object of either library."""


@functools.lru_cache(maxsize=1024)
def _lineage(cls: type) -> frozenset[str]:
    return frozenset(base.__name__ for base in cls.__mro__ if is_built_in(base))


def is_built_in(cls: type) -> bool:
    """Report whether a class is one of the libraries' own, and not a user's."""
    return (cls.__module__ or "").startswith(("sympy.", "symengine."))


def is_a(node: Node, *names: str) -> bool:
    """Report whether a node is an instance of a class that has one of the names in its library."""
    cls: type = type(node)
    return not _lineage(cls).isdisjoint(names)


def is_symengine(node: Node) -> bool:
    """Report whether a node is SymEngine's."""
    return (type(node).__module__ or "").startswith("symengine.")


def sympy() -> Any:
    """Import SymPy."""
    return importlib.import_module("sympy")


def as_sympy(node: Node) -> Node:
    """Return SymPy's form of a node."""
    return node._sympy_() if is_symengine(node) else node


def describe(node: Node) -> str:
    """Name a node for a message. Only a small one is printed, since printing repeats what is shared."""
    pending, budget = [node], 40
    while pending and budget:
        pending += getattr(pending.pop(), "args", ())
        budget -= 1
    return f"{type(node).__name__}(...)" if pending else str(node)
