"""Race hapax.lambdify against its peers, on the same SymPy objects and the same arrays.

python_lambdify.py JOB FORMULAS

It prints seconds, ours first, with the contenders taking turns. The jobs are:

  compile  our first lambdify, which starts the child; then ours, SymEngine's and SymPy's;
           then ours and SymEngine's when given SymEngine's objects
  call     f(array): ours and SymEngine's; then f(a, b, c): likewise
  batch    100,000 points: ours, heyoka's, heyoka's into an array that it is given, and SymPy's
"""

import functools
import importlib
import math
import os
import re
import sys
import time
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Any

hapax: Any = importlib.import_module("hapax")
np: Any = importlib.import_module("numpy")
sp: Any = importlib.import_module("sympy")

POINTS = 100_000


def read(path: str) -> tuple[list[Any], list[Any]]:
    """Return the symbols and the results of formula text, as SymPy's objects."""
    text = Path(path).read_text(encoding="utf-8")
    scope = {name: sp.Symbol(name) for name in re.findall(r"\b[A-Za-z]\w*\b(?!\()", text) if name != "pi"}
    symbols, results, library = dict(scope), [], vars(sp).copy()
    for name, formula in re.findall(r"^(\w+) = (.*)", text, re.MULTILINE):
        scope[name] = sp.parse_expr(formula, scope, global_dict=library)
        if not name.startswith("_"):
            results.append(scope[name])
            del symbols[name]
    return [symbols[name] for name in sorted(symbols)], results


def race(contenders: list[Callable[[], Any]], rounds: int, calls: int = 1) -> list[float]:
    """Return the best time of each. One that takes a second runs only once."""
    best = [math.inf] * len(contenders)
    for _ in range(rounds):
        for i, contender in enumerate(contenders):
            if not 1 < best[i] < math.inf:
                best[i] = min(best[i], timeit.timeit(contender, number=calls) / calls)
    return best


def check(ours: Any, theirs: Any) -> None:
    """Stop unless the results agree at nine points in ten. Some others are near a pole."""
    gaps = np.abs(np.array(ours) - theirs).max(axis=0) / np.abs(theirs).max(axis=0)
    if not np.quantile(gaps, 0.9) <= 1e-9:
        sys.exit("the results differ")


def symengine(symbols: list[Any], results: list[Any]) -> Any:
    return importlib.import_module("symengine").Lambdify(symbols, results, backend="llvm", cse=True)


def race_compile(symbols: list[Any], results: list[Any]) -> list[float]:
    start = time.perf_counter()
    hapax.lambdify(symbols, results)
    first = time.perf_counter() - start
    its_own = [list(map(importlib.import_module("symengine").sympify, side)) for side in (symbols, results)]
    contenders = [
        lambda: hapax.lambdify(symbols, results),
        lambda: symengine(symbols, results),
        lambda: sp.lambdify(symbols, results, cse=True),
        lambda: hapax.lambdify(*its_own),
        lambda: symengine(*its_own),
    ]
    return [first, *race(contenders, 5)]


def race_call(symbols: list[Any], results: list[Any]) -> list[float]:
    of_array, of_numbers = hapax.lambdify([symbols], results), hapax.lambdify(symbols, results)
    theirs = symengine(symbols, results)
    array = np.random.default_rng(1).uniform(0.2, 1, len(symbols))
    numbers = tuple(array.tolist())
    check(of_array(array), theirs(array))
    check(of_numbers(*numbers), theirs(array))
    contenders = [
        lambda: of_array(array),
        lambda: theirs(array),
        lambda: of_numbers(*numbers),
        lambda: theirs(*numbers),
    ]
    return race(contenders, 50, 1000)


def race_batch(symbols: list[Any], results: list[Any]) -> list[float]:
    hy: Any = importlib.import_module("heyoka")
    ours, sympys = hapax.lambdify([symbols], results), sp.lambdify([symbols], results, cse=True)
    lanes = {"avx512": 8, "avx2": 4}.get(ours.processor, 2)
    hy.set_nthreads(len(os.sched_getaffinity(0)))

    @functools.cache
    def convert(e: Any) -> Any:  # heyoka's from_sympy refuses a third
        if not e.args:
            return hy.expression(e.name if e.is_Symbol else float(e))
        operands = list(map(convert, e.args))
        if e.is_Add or e.is_Mul:
            return (hy.sum if e.is_Add else hy.prod)(operands)
        return operands[0] ** operands[1] if e.is_Pow else getattr(hy, type(e).__name__)(*operands)

    variables, formulas = list(map(convert, symbols)), list(map(convert, results))
    theirs = hy.cfunc(formulas, variables, fast_math=True, force_avx512=lanes == 8, batch_size=lanes)
    inputs = np.random.default_rng(1).uniform(0.2, 1, (len(symbols), POINTS))
    outputs = theirs(inputs)
    check(ours(inputs), outputs)
    contenders = [lambda: ours(inputs), lambda: theirs(inputs), lambda: theirs(inputs, outputs=outputs)]
    return race(contenders, 20) + race([lambda: sympys(inputs)], 3)


if __name__ == "__main__":
    job = {"compile": race_compile, "call": race_call, "batch": race_batch}[sys.argv[1]]
    print(*job(*read(sys.argv[2])))
