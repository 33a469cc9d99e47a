"""Functions that the program lacks, for its NumPy code to call.

One is either the user's, or is what SymPy's own lambdify makes of that one
function, which is mostly a call of SciPy. So we keep no table of them.
"""

import builtins
import dis
import importlib.util
import re
from collections import ChainMap
from collections.abc import Callable, Mapping, Sequence
from types import CodeType
from typing import Any, NamedTuple

import numpy as np

from hapax._errors import InputError
from hapax._lambdify.symbolic import Node, as_sympy, describe, is_a, is_built_in, sympy

# These mean floating-point numbers or arrays of them, as we do.
_MODULES = ("math", "numexpr", "numpy", "scipy", "scipy.special")
_LAST_RESORTS = ("mpmath", "sympy")  # after one of those, they only fill its gaps


class Definition(NamedTuple):
    """A function, in a form that can be pickled: the user's own, or else an expression in some symbols."""

    supplied: Callable[..., Any] | None
    symbols: Sequence[Node] = ()
    expression: Node = None
    takes_arrays: bool = True
    given: Mapping[str, Callable[..., Any]] | None = None  # the user's functions, which the expression may call

    def load(self) -> Callable[..., Any]:
        """Return the function, with real values."""
        if self.supplied is not None:
            return _real(self.supplied)
        routine = _by_sympy(self.symbols, self.expression, self.given or {})

        def function(*arguments: Any) -> Any:
            return routine(*map(_whole, arguments))

        return _real(function if self.takes_arrays else np.vectorize(function, otypes=[complex]))


class Foreign:
    """Names the functions that a walk meets, and defines those that the program turns out not to know."""

    def __init__(self, modules: Any, use_imps: bool) -> None:
        self._given = _functions_in(modules)
        self._use_imps = use_imps
        self._names: dict[Any, str] = {}
        self._definitions: dict[str, Definition] = {}
        self._samples: dict[str, Node] = {}

    def supplied(self, call: Node) -> str | None:
        """Return the name for the user's own function, if there is one for a call."""
        function = getattr(type(call), "_imp_", None) if self._use_imps else None
        if function is None and (function := self._given.get(type(call).__name__)) is None:
            return None
        name = self._new_name((id(function), len(call.args)), call)
        self._definitions[name] = Definition(function)
        return name

    def name(self, call: Node) -> str:
        """Return the name for a call's function. That of a library's class may be one that the program knows."""
        name = type(call).__name__
        if is_built_in(type(call)):
            first: Node = self._samples.setdefault(name, call)
            if len(first.args) == len(call.args) or is_a(call, "Min", "Max", "BooleanFunction"):
                return name
        name = self._new_name((type(call), len(call.args)), call)  # an unknown function has one number of arguments
        self._samples[name] = call
        return name

    def whole(self, node: Node) -> tuple[str, list[Node]]:
        """Return the name and the arguments of a function that computes a whole node, such as an integral."""
        if not is_a(node, "Sum", "Product", "Integral", "Function"):
            raise InputError(f"cannot compile {describe(node)}, which is not arithmetic on real numbers")
        limits = [limit for series in node.atoms(sympy().Sum, sympy().Product) for limit in series.limits]
        if any(end.is_infinite for limit in limits for end in limit):
            raise InputError(f"{describe(node)} has no end; work it out with doit(), or cut it short")
        symbols = sorted(node.free_symbols, key=sympy().default_sort_key)
        name = self._new_name(node, node)
        self._definitions[name] = Definition(None, symbols, node, takes_arrays=False, given=self._given)
        return name, symbols

    def _new_name(self, key: Any, node: Node) -> str:
        stem = re.sub(r"[^A-Za-z0-9]", "", type(node).__name__)[:30]
        return self._names.setdefault(key, f"fn{len(self._names) + 1}_{stem}")

    def define(self, name: str) -> Definition:
        """Return the definition of a function that the program does not know."""
        if name in self._definitions:
            return self._definitions[name]
        call = as_sympy(self._samples[name])
        symbols = [sympy().Dummy() for _ in self._samples[name].args]
        return Definition(None, symbols, type(call)(*symbols))


def _functions_in(modules: Any) -> dict[str, Callable[..., Any]]:
    """Return the functions in the dictionaries among modules, of which the first has priority."""
    listed = modules if isinstance(modules, list | tuple) else [] if modules is None else [modules]
    names = [getattr(module, "__name__", module) for module in listed if not isinstance(module, Mapping)]
    for i, name in enumerate(names):
        if name not in _MODULES and (i == 0 or name not in _LAST_RESORTS):
            raise InputError(
                f"modules= has {name!r}, but the function computes with floats and NumPy arrays only; "
                "leave it out if those will do"
            )
    functions = dict(ChainMap(*(dict(module) for module in listed if isinstance(module, Mapping))))
    if constants := [name for name, value in functions.items() if not callable(value)]:
        raise InputError(f"modules= can define only functions; give {constants[0]} its value with subs()")
    return functions


def _by_sympy(symbols: Sequence[Node], expression: Node, given: Mapping[str, Callable[..., Any]]) -> Any:
    modules = ["scipy", "numpy"] if importlib.util.find_spec("scipy") else ["numpy"]
    try:
        function = sympy().lambdify(symbols, expression, [dict(given), *modules])
        lacking = sorted(_global_names(function.__code__) - function.__globals__.keys() - vars(builtins).keys())
    except NotImplementedError:
        lacking = [type(expression).__name__]
    if lacking:
        hint = "" if "scipy" in modules else "install SciPy, or "
        raise InputError(
            f"there is no numerical routine for {lacking[0]}; "
            f"{hint}rewrite it in other functions, or define it with modules="
        )
    return function


def _global_names(code: CodeType) -> set[str]:
    names = {step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"}
    return names.union(*(_global_names(inner) for inner in code.co_consts if isinstance(inner, CodeType)))


def _whole(value: Any) -> Any:
    """Orders, branches and the limits of sums must be integers, which our code holds as floats."""
    return int(value) if np.ndim(value) == 0 and float(value).is_integer() and abs(value) < 2**31 else value


def _real(function: Callable[..., Any]) -> Callable[..., Any]:
    """Where a function has a complex value, it is NaN, as the square root of -1 is."""

    def real(*arguments: Any) -> Any:
        value = np.asarray(function(*arguments))
        return np.where(value.imag == 0, value.real, np.nan) if value.dtype.kind == "c" else value.astype(float)

    return real
