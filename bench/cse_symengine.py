"""SymEngine's part in the bench. Both commands write formula text.

cse_symengine.py cse FILE    shares the common subexpressions of formula text
cse_symengine.py make NAME   derives formulas that the optimiser was not tuned on
"""

import importlib
import itertools
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

se: Any = importlib.import_module("symengine")  # it ships no type stubs
Expression = Any
Matrix = Any
Formulas = Iterator[tuple[str, Expression]]


def share(path: str) -> Formulas:
    """Run SymEngine's cse on a file, with the file's own temporaries inlined."""
    temporaries: dict[Expression, Expression] = {}
    results: dict[str, Expression] = {}
    subscripts = str.maketrans("[,", "__", "]")  # SymEngine's parser has none
    for line in Path(path).read_text(encoding="utf-8").splitlines():
        if "[" in line:
            line = line.translate(subscripts)
        name, equals, text = line.partition("#")[0].partition(" = ")
        if not equals:
            continue
        value = se.sympify(text)
        if temporaries:
            value = value.xreplace({s: temporaries[s] for s in value.free_symbols if s in temporaries})
        if name.startswith("_"):
            temporaries[se.Symbol(name)] = value
        else:
            results[name] = value
    shared, reduced = se.cse(list(results.values()))
    names = {symbol: se.Symbol(f"_{symbol}") for symbol, _ in shared}
    for symbol, value in [*shared, *zip(results, reduced, strict=True)]:
        renamed = {s: names[s] for s in value.free_symbols if s in names}
        yield str(names.get(symbol, symbol)), value.xreplace(renamed)


def symbols(prefix: str, count: int) -> list[Expression]:
    return [se.Symbol(f"{prefix}{i}") for i in range(count)]


def determinant(rows: list[list[Expression]]) -> Expression:
    """Expand along the first row."""
    if not rows:
        return se.Integer(1)
    return se.expand(
        sum(
            (-1) ** j * entry * determinant([r[:j] + r[j + 1 :] for r in rows[1:]])
            for j, entry in enumerate(rows[0])
            if entry != 0
        )
    )


def resultant() -> Formulas:
    """The resultant of general polynomials of degrees 5 and 5."""
    rows = [[0] * shift + symbols(prefix, 6) + [0] * (4 - shift) for prefix in "ab" for shift in range(5)]
    yield "R", determinant(rows)


def symmetric_determinant() -> Formulas:
    """The determinant of a symmetric 6 by 6 matrix."""
    size = range(6)
    rows = [[se.Symbol(f"a{min(i, j)}{max(i, j)}") for j in size] for i in size]
    yield "D", determinant(rows)


def mass_matrix(angles: list[Expression], bodies: list[tuple[Expression, Matrix]]) -> Formulas:
    """The mass matrix of point masses at the given positions."""
    for i, j in itertools.combinations_with_replacement(range(len(angles)), 2):
        yield (
            f"M{i}{j}",
            sum(m * p.diff(angles[i]).dot(p.diff(angles[j])) for m, p in bodies),
        )


def pendulum() -> Formulas:
    """A planar chain of six links, with each angle measured from the last link."""
    angles, bodies = symbols("q", 6), []
    position, heading = se.zeros(2, 1), se.Integer(0)
    for angle, length, mass in zip(angles, symbols("l", 6), symbols("m", 6), strict=True):
        heading += angle
        position = position + length * se.Matrix([se.cos(heading), se.sin(heading)])
        bodies.append((mass, position))
    return mass_matrix(angles, bodies)


def arm() -> Formulas:
    """A five-joint arm with the twists of a UR5 and numbers for its lengths."""
    twists = [(0, 1), (1, 0), (1, 0), (0, 1), (0, -1)]  # cosine and sine
    lengths = [(0, 89), (-425, 0), (-392, 0), (0, 109), (12, 95)]  # in millimetres
    angles, bodies, frame = symbols("q", 5), [], se.eye(4)
    for angle, mass, (ct, st), (a, d) in zip(angles, symbols("m", 5), twists, lengths, strict=True):
        c, s, mm = se.cos(angle), se.sin(angle), se.Rational(1, 1000)
        frame = frame * se.Matrix(
            [
                [c, -s * ct, s * st, a * mm * c],
                [s, c * ct, -c * st, a * mm * s],
                [0, st, ct, d * mm],
                [0, 0, 0, 1],
            ]
        )
        bodies.append((mass, frame[:3, 3]))
    return mass_matrix(angles, bodies)


def kerr_newman() -> Formulas:
    """The Christoffel symbols of a charged, spinning black hole, and their slopes."""
    x = se.symbols("t r th ph")
    m, a, charge = se.symbols("m a e")
    r, sine2 = x[1], se.sin(x[2]) ** 2
    rho2 = r**2 + a**2 * se.cos(x[2]) ** 2
    pull = (2 * m * r - charge**2) / rho2
    g = se.zeros(4, 4)
    g[0, 0], g[2, 2] = pull - 1, rho2
    g[1, 1] = rho2 / (r**2 - 2 * m * r + a**2 + charge**2)
    g[3, 3] = (r**2 + a**2 + a**2 * pull * sine2) * sine2
    g[0, 3] = g[3, 0] = -a * pull * sine2
    inverse = g.inv()
    for i, j, k in itertools.product(range(4), repeat=3):
        christoffel = sum(
            inverse[i, n] * (g[n, j].diff(x[k]) + g[n, k].diff(x[j]) - g[j, k].diff(x[n])) / 2 for n in range(4)
        )
        if j <= k and christoffel != 0:
            yield f"G{i}{j}{k}", christoffel
            yield f"G{i}{j}{k}r", christoffel.diff(r)


MAKERS: dict[str, Callable[[], Formulas]] = {
    "resultant": resultant,
    "determinant": symmetric_determinant,
    "pendulum": pendulum,
    "arm": arm,
    "Kerr-Newman": kerr_newman,
}


def main() -> None:
    command, argument = sys.argv[1:]
    for name, value in share(argument) if command == "cse" else MAKERS[argument]():
        print(name, "=", value)


if __name__ == "__main__":
    main()
