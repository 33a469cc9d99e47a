"""Asks SymPy to write out what is not plain arithmetic: sums, derivatives, matrix algebra and constants."""

from hapax._errors import InputError
from hapax._lambdify.symbolic import Node, describe, is_a, is_symengine, sympy

_MAX_TERMS = 100_000
_DIGITS = 20  # enough to round to the nearest double


def pieces(piecewise: Node) -> list[Node]:
    """Return the values and the conditions of a Piecewise, in turn."""
    return list(piecewise.args) if is_symengine(piecewise) else [x for pair in piecewise.args for x in pair.args]


def explicit(matrix: Node) -> Node:
    """Return a matrix expression as a matrix of its entries."""
    if is_a(matrix, "MatrixBase"):
        return matrix
    if not all(is_a(length, "Integer") or isinstance(length, int) for length in matrix.shape):
        raise InputError(f"the shape of {describe(matrix)} must be whole numbers")
    if is_a(matrix, "MatMul", "MatAdd", "MatPow", "Inverse", "Transpose"):  # whole matrices share more than entries do
        parts = [explicit(x) if is_a(x, "MatrixExpr") else x for x in matrix.args]
        matrix = matrix.func(*parts).doit(deep=False)
    return matrix.as_explicit()


def plainer(node: Node) -> Node | None:
    """Return an equal expression that is nearer to arithmetic, or None if only a numerical routine can compute it."""
    if is_a(node, "Sum", "Product") and (terms := _terms(node)) is not None:
        return (sympy().Add if is_a(node, "Sum") else sympy().Mul)(*terms, evaluate=False)
    if is_a(node, "Derivative", "Subs"):
        if (done := node.doit()) == node:
            raise InputError(f"the expression has {describe(node)}, which is not among the arguments")
        return done
    if is_a(node, "Contains"):
        return node.args[1].as_relational(node.args[0])
    if is_a(node, "SingularityFunction"):
        if is_a(pieced := node.rewrite(sympy().Piecewise, deep=False), "SingularityFunction"):
            raise InputError(f"the sign of the exponent in {describe(node)} must be known")
        return pieced
    if is_a(node, "Poly"):
        return node.as_expr()
    if is_a(node, "MatrixElement") and is_a(node.i, "Integer") and is_a(node.j, "Integer"):
        return explicit(node.parent)[node.i, node.j]
    if is_a(node, "Trace", "Determinant", "DotProduct"):
        return node.func(*map(explicit, node.args)).doit()
    if is_a(node, "MatrixExpr", "MatrixBase", "NDimArray"):
        raise InputError("a matrix cannot be part of a scalar expression; write out its entries")
    if not is_a(node, "Lambda") and node.is_number and is_a(value := node.evalf(_DIGITS), "Expr"):
        if is_a(value, "Number"):
            return value
        if value.has(sympy().I):
            raise InputError(f"{describe(node)} is complex, and only real numbers are supported")
    return None


def _terms(node: Node) -> list[Node] | None:
    """Return the terms for each value of the outermost index, if its limits are whole numbers."""
    *inner, (index, first, last) = node.limits
    if not (is_a(first, "Integer") and is_a(last, "Integer") and -1 <= last - first < _MAX_TERMS):
        return None
    term = node.func(node.function, *inner) if inner else node.function
    return [term.subs(index, value) for value in range(first, last + 1)]
