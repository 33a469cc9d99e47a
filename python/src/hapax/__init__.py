"""Hapax takes the repetition out of parameter sweeps, Sudoku collections and formulas."""

from hapax._errors import Error, InputError

__all__ = ["Error", "InputError"]
