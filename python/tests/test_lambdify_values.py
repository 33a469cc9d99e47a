"""lambdify's values against those of sympy.lambdify, for SymPy's expressions and SymEngine's."""

import random

import hapax
import numpy as np
import pytest
import sympy as sp
from numpy.testing import assert_allclose, assert_array_equal

x, y, z = sp.symbols("x y z")
UNARY = """sin cos tan cot sec csc asin acos atan acot asec acsc sinh cosh tanh coth sech csch asinh acosh atanh acoth
    asech acsch exp log sqrt cbrt Abs sign floor ceiling frac Heaviside erf erfc gamma loggamma digamma sinc re"""
EXPRESSIONS = [
    *(getattr(sp, name)(x) for name in UNARY.split()),
    *(function(x, y) for function in (sp.atan2, sp.Mod, sp.Min, sp.Max, sp.Pow, sp.Eq, sp.Ne, sp.Le, sp.Gt)),
    sp.SingularityFunction(x, 1, 2) + sp.SingularityFunction(x, y, 0),
    sp.polygamma(2, sp.Abs(x)),
    sp.Piecewise((x, (x > 0) & (y < 1)), (y, sp.Xor(x < -1, y > 0))),
    sp.ITE(x > 0, y > 0, y < -1),
    -2 * x / (3 * y**2 * sp.sqrt(x)) - x ** sp.Rational(-3, 2) + 0.1 * x**-1.0 - 7,
    sp.EulerGamma * x + sp.GoldenRatio * y + sp.Catalan + sp.E**y + x**30 / sp.factorial(30),
]


@pytest.mark.parametrize("expr", EXPRESSIONS, ids=str)
def test_each_function(expr):
    a, b = np.meshgrid([-2.5, -0.75, 0.3, 1.0, 1.7, 20.0], [-1.5, 0.3, 2.0])
    with np.errstate(all="ignore"):
        want = sp.lambdify([x, y], expr)(a, b)
    f = hapax.lambdify([x, y], expr)
    assert f.processor == hapax.lambdify(x, x).processor
    assert_allclose(f(a, b), want, rtol=1e-13, atol=1e-15)
    assert_array_equal(np.vectorize(f)(a, b), f(a, b))  # a point has the same bits as a batch


def random_expressions(seed):
    rng = random.Random(seed)
    pool = [x, y, z, sp.Rational(-2, 3), sp.Float(1.25), sp.pi]
    makers = [
        lambda a, b: a + b,
        lambda a, b: a - 2 * b,
        lambda a, b: -a * b / 3,
        lambda a, b: a / (1 + b**2),
        lambda a, b: sp.sin(a) * sp.exp(-(b**2)),
        lambda a, b: a / sp.sqrt(2 + sp.cos(b)),
        lambda a, b: sp.Piecewise((a, x > y), (b, True)),
    ]
    for _ in range(14):
        pool.append(rng.choice(makers)(rng.choice(pool[-5:]), rng.choice(pool)))
    return pool[-4:]


@pytest.mark.parametrize("seed", range(12))
def test_random_expressions(seed):
    exprs = random_expressions(seed)
    points = np.random.default_rng(seed).uniform(-1, 1, (3, 40))
    want = np.broadcast_arrays(*sp.lambdify([x, y, z], exprs)(*points), points[0])[:-1]
    f = hapax.lambdify([x, y, z], exprs, math=("exact", "safe", "fast")[seed % 3], effort=seed % 2)
    assert_allclose(f(*points), want, rtol=1e-10, atol=1e-13)

    se = pytest.importorskip("symengine")
    theirs, symbols = list(map(se.sympify, exprs)), se.symbols("x y z")
    for args, given in (symbols, theirs), ([x, y, z], theirs), (symbols, exprs):
        assert_allclose(hapax.lambdify(args, given)(*points), want, rtol=1e-10, atol=1e-13)


def test_symengines_other_objects():
    se = pytest.importorskip("symengine")
    t, v = se.symbols("t v")
    q = se.Function("q")(t)
    matrix = se.Matrix([[q.diff(t).diff(t), se.Max(q, v)], [se.LambertW(v), se.sympify(sp.Heaviside(sp.Symbol("v")))]])
    f = hapax.lambdify([se.Matrix([q, q.diff(t).diff(t)]), v], [matrix, se.And(q > 0, v > 0), -se.oo])
    values, both, infinity = f([5, 7], np.e)
    assert_allclose(values, [[7, 5], [1, 1]])
    assert (both, infinity) == (True, -np.inf)
    with pytest.raises(hapax.InputError, match="imaginary unit"):
        hapax.lambdify(v, v * (1 + se.I))
