"""Race our batch against heyoka's, on the same NumPy arrays.

cse_native_heyoka.py FORMULAS.py LIBRARY LANES

FORMULAS.py defines given(), as `--to python` writes it, and LIBRARY has ours_batch.
It prints the nanoseconds a point of ours and of heyoka's, the milliseconds that
heyoka took to compile, and then the results of each at the last point.
"""

import ast
import ctypes
import importlib
import math
import sys
import time
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

hy: Any = importlib.import_module("heyoka")  # it ships no type stubs
np: Any = importlib.import_module("numpy")

POINTS = 100_000
ROUNDS = 12


def trace(path: str) -> tuple[list[Any], list[Any]]:
    """Run the Python function on heyoka's variables, and return them and its results."""
    module = ast.parse(Path(path).read_text(encoding="utf-8"))
    module.body = [node for node in module.body if isinstance(node, ast.FunctionDef)]

    def overloaded(name: str) -> Callable[..., Any]:
        def call(*args: Any) -> Any:
            if not any(isinstance(arg, hy.expression) for arg in args):
                return getattr(math, name)(*args)
            return args[0] ** args[1] if name == "pow" else getattr(hy, name)(*args)

        return call

    names = ["sin", "cos", "tan", "atan", "tanh", "exp", "log", "sqrt", "pow"]
    library = SimpleNamespace(pi=math.pi, **{name: overloaded(name) for name in names})
    scope: dict[str, Any] = {"math": library}
    exec(compile(module, path, "exec"), scope)  # noqa: S102 (hapax wrote it)
    given = scope["given"]
    variables = [hy.expression(f"x{i}") for i in range(given.__code__.co_argcount)]
    return variables, [
        result if isinstance(result, hy.expression) else hy.expression(result) for result in given(*variables)
    ]


def row_addresses(array: Any) -> Any:
    """Return a C array of pointers to the rows."""
    return (ctypes.c_void_p * len(array))(*(row.ctypes.data for row in array))


def main() -> None:
    """Alternate the two, and keep the best time of each."""
    formulas, library, lanes = sys.argv[1], ctypes.CDLL(sys.argv[2]), int(sys.argv[3])
    variables, results = trace(formulas)
    hy.set_nthreads(1)
    start = time.process_time()
    theirs = hy.cfunc(results, variables, fast_math=True, force_avx512=lanes == 8, batch_size=lanes)
    compiling = time.process_time() - start

    inputs = np.random.default_rng(1).uniform(0.2, 1, (len(variables), POINTS))
    outputs = np.empty((len(results), POINTS))
    arguments = row_addresses(inputs), row_addresses(outputs), ctypes.c_size_t(POINTS)
    contenders: list[Callable[[], Any]] = [
        lambda: library.ours_batch(*arguments),
        lambda: theirs(inputs, outputs=outputs),
    ]
    best = [math.inf, math.inf]
    values: list[float] = []
    for _ in range(ROUNDS):
        values = []
        for i, contender in enumerate(contenders):
            outputs[:, -1] = math.nan
            start = time.process_time()
            contender()
            best[i] = min(best[i], (time.process_time() - start) * 1e9 / POINTS)
            values += outputs[:, -1].tolist()
    print(*best, compiling * 1e3, *values)


if __name__ == "__main__":
    main()
