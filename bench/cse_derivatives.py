"""CasADi's part in the bench.

cse_derivatives.py make NAME             writes a model that nothing was tuned on, as formula text
cse_derivatives.py derive MODEL JOB OUT  writes the derivatives that JOB lists as C, and prints
                                         their operations and the CPU seconds that making them took
"""

import importlib
import itertools
import json
import random
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

ca: Any = importlib.import_module("casadi")  # its type stubs are incomplete
Expression = Any
FUNCTIONS = ("sin", "cos", "tan", "atan", "exp", "log", "sqrt", "tanh")
FREE = {ca.OP_INPUT, ca.OP_OUTPUT, ca.OP_CONST, ca.OP_NEG}


def runge_kutta(slope: Callable[[Expression], Expression], state: Expression) -> Expression:
    """Take one classical step."""
    step = 0.05
    k1 = slope(state)
    k2 = slope(state + step / 2 * k1)
    k3 = slope(state + step / 2 * k2)
    return state + step / 6 * (k1 + 2 * k2 + 2 * k3 + slope(state + step * k3))


def cart_pole(x: Expression) -> Expression:
    """A step of a cart with a pole: four states and a force."""

    def slope(s: Expression) -> Expression:
        sin, cos = ca.sin(s[1]), ca.cos(s[1])
        push = (x[4] + 0.23 * sin * (0.7 * s[3] ** 2 + 9.81 * cos)) / (1.1 + 0.23 * sin**2)
        return ca.vertcat(s[2], s[3], push, -(push * cos + 9.81 * sin) / 0.7)

    return runge_kutta(slope, x[:4])


def springs(x: Expression) -> Expression:
    """A step of three masses on springs, held at both ends."""

    def slope(s: Expression) -> Expression:
        points = [ca.DM.zeros(3), s[0:3], s[3:6], s[6:9], ca.DM([2, 0, 1])]
        pulls = [4.3 * (1 - 0.31 / ca.norm_2(b - a)) * (b - a) for a, b in itertools.pairwise(points)]
        return ca.vertcat(s[9:], *(b - a for a, b in itertools.pairwise(pulls)))

    return runge_kutta(slope, x)


def network(x: Expression) -> Expression:
    """A small neural network."""
    weights = random.Random(1)
    for width in (12, 12, 3):
        x = ca.tanh(ca.DM([[round(weights.gauss(0, 0.5), 4) for _ in range(x.numel())] for _ in range(width)]) @ x)
    return x


def arm(x: Expression) -> Expression:
    """The pose of the hand of an arm with eight joints."""
    rotation, position = ca.SX.eye(3), ca.SX.zeros(3)
    for joint in range(x.numel()):
        turn, a, b = ca.SX.eye(3), joint % 3, (joint + 1) % 3
        turn[a, a] = turn[b, b] = ca.cos(x[joint])
        turn[a, b], turn[b, a] = -ca.sin(x[joint]), ca.sin(x[joint])
        rotation = rotation @ turn
        position += rotation @ ca.DM([0.11 * joint + 0.07, 0.23, 0.05])
    return ca.vertcat(position, ca.vec(rotation))


def atoms(x: Expression) -> Expression:
    """The forces among five atoms in a Morse potential."""
    forces = ca.SX.zeros(3, 5)
    for i, j in itertools.combinations(range(5), 2):
        gap = x[3 * i : 3 * i + 3] - x[3 * j : 3 * j + 3]
        decay = ca.exp(-1.7 * (ca.norm_2(gap) - 0.9))
        force = 2.9 * decay * (1 - decay) / ca.norm_2(gap) * gap
        forces[:, i] -= force
        forces[:, j] += force
    return ca.vec(forces)


MODELS = {
    "cartpole": (cart_pole, 5),
    "springs": (springs, 18),
    "network": (network, 6),
    "arm": (arm, 8),
    "atoms": (atoms, 15),
}


def formula_lines(function: Expression) -> Iterator[str]:
    """Write a function an operation a line."""
    forms = {
        ca.OP_ADD: "{} + {}",
        ca.OP_SUB: "{} - {}",
        ca.OP_MUL: "{}*{}",
        ca.OP_DIV: "{}/{}",
        ca.OP_NEG: "-{}",
    }
    forms |= {ca.OP_SQ: "{0}*{0}", ca.OP_TWICE: "2*{}", ca.OP_INV: "1/{}"}
    forms |= {getattr(ca, "OP_" + name.upper()): name + "({})" for name in FUNCTIONS}
    slots: dict[int, str] = {}
    for k in range(function.n_instructions()):
        op, reads, writes = (
            function.instruction_id(k),
            function.instruction_input(k),
            function.instruction_output(k),
        )
        if op == ca.OP_OUTPUT:
            yield f"y{writes[1]} = {slots[reads[0]]}"
        elif op == ca.OP_INPUT:
            slots[writes[0]] = f"x{reads[1]}"
        elif op == ca.OP_CONST:
            slots[writes[0]] = f"({function.instruction_constant(k)!r})"
        else:
            yield f"_t{k} = " + forms[op].format(*(slots[slot] for slot in reads))
            slots[writes[0]] = f"_t{k}"


def derive(model: str, job: dict[str, Any], output: str) -> tuple[int, float]:
    """Generate the results, and then just the entries that the job has, in its order."""
    inputs = ca.SX.sym("x", len(job["Inputs"]))
    names = {name: getattr(ca, name) for name in FUNCTIONS} | dict(
        zip(job["Inputs"], ca.vertsplit(inputs), strict=True)
    )
    exec(Path(model).read_text(encoding="utf-8"), names)  # noqa: S102 - such formula text is Python
    layout = job["Layout"]
    values = ca.vertcat(*(names[name] for name in job["Results"][: layout["Values"]]))
    variables = ca.vertcat(*(names[name] for name in layout["Jacobian"] or layout["Hessian"]))
    began = time.process_time()
    matrix = ca.jacobian(values, variables) if layout["Jacobian"] else ca.hessian(values, variables)[0]
    entries = [matrix[entry["Row"], entry["Column"]] for entry in layout["JacobianEntries"] or layout["HessianEntries"]]
    function = ca.Function("model", [inputs], [ca.densify(ca.cse(ca.vertcat(values, *entries)))])
    generator = ca.CodeGenerator("model", {"with_export": False})
    generator.add(function)
    Path(output).write_text(generator.dump(), encoding="utf-8")
    seconds = time.process_time() - began
    return sum(function.instruction_id(k) not in FREE for k in range(function.n_instructions())), seconds


def main() -> None:
    """Run the command that the arguments name."""
    if sys.argv[1] == "make":
        model, size = MODELS[sys.argv[2]]
        x = ca.SX.sym("x", size)
        print("\n".join(formula_lines(ca.Function("model", [x], [ca.densify(ca.cse(model(x)))]))))
    else:
        print(
            *derive(
                sys.argv[2],
                json.loads(Path(sys.argv[3]).read_text(encoding="utf-8")),
                sys.argv[4],
            )
        )


if __name__ == "__main__":
    main()
