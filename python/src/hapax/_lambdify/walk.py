"""Sends expressions to the program as the graph that they are in memory.

Printing an expression repeats every shared part, which can take exponential
time. The walk visits each object once, and has a stack of its own, so no
expression is too deep. Functions go by the names of their classes: what a name
means is for the program to say.
"""

import math
import numbers
from array import array
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from hapax._errors import InputError
from hapax._lambdify import rewrite
from hapax._lambdify.arguments import Arguments
from hapax._lambdify.foreign import Foreign
from hapax._lambdify.symbolic import Node, as_sympy, describe, is_a, is_symengine

# What a node turns out to be: its number in the graph, or a head and operands that are yet to be walked.
_Step = int | tuple[int, Iterable[Node]]
_SAME = -1  # the head of a node that is equal to its one operand

# The constants whose classes are not named as they are printed.
_CONSTANTS = {
    "Exp1": "E",
    "Pi": "pi",
    "ImaginaryUnit": "I",
    "ComplexInfinity": "zoo",
    "BooleanTrue": "True",
    "BooleanFalse": "False",
}


class Walk:
    """A graph in the making, in the form that Go's expressionGraph describes."""

    def __init__(self, arguments: Arguments, foreign: Foreign) -> None:
        self.words = array("I")
        self.heads: dict[tuple[str, str], int] = {}
        self._arguments, self._foreign = arguments, foreign
        self._count = len(arguments.symbols)
        self._readers: dict[type, Callable[[Node], _Step]] = {}
        # SymPy shares objects, but compares them slowly. SymEngine makes a new object
        # each time that it is asked for an operand, but compares them quickly.
        self._by_identity: dict[int, int] = {}
        self._by_value: dict[Node, int] = {}
        self._alive: list[Node] = []  # so that no identity is used twice

    def add(self, root: Node) -> int:
        """Add an expression, and return its number."""
        by_identity, readers = self._by_identity, self._readers
        stack: list[tuple[Node, int, list[int], Iterator[Node]]] = []
        parent, head, pending = None, _SAME, iter((root,))
        operands: list[int] = []
        while True:
            for node in pending:
                if (known := by_identity.get(id(node))) is None:
                    step = (readers.get(type(node)) or self._new_reader(node))(node)
                    if type(step) is tuple:
                        stack.append((parent, head, operands, pending))
                        parent, head, operands, pending = node, step[0], [], iter(step[1])
                        break
                    known = self._remember(node, step)  # type: ignore[arg-type]
                operands.append(known)
            else:
                if not stack:
                    return operands[0]
                number = self._remember(parent, operands[0] if head == _SAME else self._emit(head, operands))
                parent, head, operands, pending = stack.pop()
                operands.append(number)

    def unused_inputs(self) -> frozenset[int]:
        """Return the inputs that no expression has read."""
        return frozenset(range(len(self._arguments.symbols))).difference(
            self._by_identity.values(), self._by_value.values()
        )

    def _remember(self, node: Node, number: int) -> int:
        if hasattr(node, "_sympy_"):
            self._by_value[node] = number
        else:
            self._by_identity[id(node)] = number
            self._alive.append(node)
        return number

    def _emit(self, head: int, operands: list[int]) -> int:
        self.words.fromlist([head, len(operands), *operands])
        self._count += 1
        return self._count - 1

    def _head(self, kind: str, text: str) -> int:
        return self.heads.setdefault((kind, text), len(self.heads))

    def _leaf(self, kind: str, text: str) -> int:
        return self._emit(self._head(kind, text), [])

    def _new_reader(self, sample: Node) -> Callable[[Node], _Step]:
        """Choose how to read the nodes of a class, once."""
        read = self._reader(sample)
        if any(type(symbol) is type(sample) for symbol in self._arguments.inputs):
            read = _unless_in(self._arguments.inputs, read)
        if is_symengine(sample):
            read = _unless_in(self._by_value, read)
        self._readers[type(sample)] = read
        return read

    def _reader(self, sample: Node) -> Callable[[Node], _Step]:
        name = type(sample).__name__
        if not is_a(sample, "Basic"):
            return self._python_number
        if is_a(sample, "Symbol", "Indexed", "MatrixElement", "Idx"):
            return self._symbol
        if is_a(sample, "Rational"):
            return lambda node: self._leaf("rational", f"{int(node.p):#x}/{int(node.q):#x}")
        if is_a(sample, "Float"):
            return lambda node: self._leaf("float", repr(float(node)))
        if is_a(sample, "Infinity", "NegativeInfinity", "NaN"):
            value = {"Infinity": math.inf, "NegativeInfinity": -math.inf}.get(name, math.nan)
            return lambda _: self._leaf("float", repr(value))
        if is_a(sample, "NumberSymbol", "Constant", *_CONSTANTS):
            return lambda _: self._leaf("constant", _CONSTANTS.get(name, name))
        if is_a(sample, "ComplexBase"):
            return lambda _: self._leaf("constant", "I")  # which is refused
        if is_a(sample, "MatrixExpr", "MatrixBase", "NDimArray"):
            return self._other
        if is_a(sample, "Piecewise"):
            return lambda node: (self._head("call", "Piecewise"), rewrite.pieces(node))
        for operation in "Add", "Mul", "Pow":
            if is_a(sample, operation):
                return self._call_of(operation)
        if is_a(sample, "FunctionSymbol", "Contains"):
            return self._other
        if is_a(sample, "Relational", "UnevaluatedExpr") or (is_symengine(sample) and is_a(sample, "Boolean")):
            return self._call_of(name)
        return self._function if is_a(sample, "Application", "Function") else self._other

    def _call_of(self, name: str) -> Callable[[Node], _Step]:
        head = self._head("call", name)
        return lambda node: (head, node.args)

    def _python_number(self, value: Any) -> _Step:
        if isinstance(value, bool | np.bool_):
            return self._leaf("constant", str(value))
        if isinstance(value, numbers.Rational):
            return self._leaf("rational", f"{int(value.numerator):#x}/{int(value.denominator):#x}")
        if isinstance(value, numbers.Real):
            return self._leaf("float", repr(float(value)))
        if isinstance(value, numbers.Complex):
            return self._leaf("constant", "I")
        raise TypeError(f"cannot compile an object of type {type(value).__name__}")

    def _symbol(self, node: Node) -> _Step:
        if (found := self._arguments.find(node)) is not None:
            return found
        if self._arguments.widen(node):
            return 0  # for now: the walk is done again
        if is_a(node, "MatrixElement") and not is_a(node.parent, "MatrixSymbol"):
            return self._other(node)
        raise InputError(f"the expression has {describe(node)}, which is not among the arguments")

    def _function(self, node: Node) -> _Step:
        if (name := self._foreign.supplied(node)) is not None:
            return self._head("call", name), node.args
        if is_a(node, "AppliedUndef"):
            raise InputError(
                f"the expression has {describe(node)}, which is not among the arguments; "
                "list it, or define it with modules= or implemented_function"
            )
        if is_a(node, "SingularityFunction"):
            return self._other(node)
        if not is_symengine(node) and (node.is_number or any(is_a(x, "Tuple", "MatrixExpr") for x in node.args)):
            return self._other(node)
        return self._head("call", self._foreign.name(node)), node.args

    def _other(self, node: Node) -> _Step:
        if is_symengine(node):
            return _SAME, (as_sympy(node),)
        if (plain := rewrite.plainer(node)) is not None:
            return _SAME, (plain,)
        name, symbols = self._foreign.whole(node)
        return self._head("call", name), symbols


def _unless_in(known: dict[Node, int], read: Callable[[Node], _Step]) -> Callable[[Node], _Step]:
    return lambda node: read(node) if (number := known.get(node)) is None else number
