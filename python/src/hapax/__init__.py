"""Hapax takes the repetition out of parameter sweeps, Sudoku collections and formulas."""

from hapax import sudoku
from hapax._errors import Error, InputError
from hapax._lambdify.function import Function, lambdify
from hapax._tour.plan import Plan, Score, plan, score
from hapax._tour.results import results
from hapax._tour.run import Run, run
from hapax._tour.session import Point, Summary

__all__ = [
    "Error",
    "Function",
    "InputError",
    "Plan",
    "Point",
    "Run",
    "Score",
    "Summary",
    "lambdify",
    "plan",
    "results",
    "run",
    "score",
    "sudoku",
]
