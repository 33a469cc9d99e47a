"""The exceptions, and how the program's faults become them."""

import sys
from typing import Any


class Error(Exception):
    """A failure in Hapax. It is the base of the package's own exceptions."""

    __module__ = "hapax"


class InputError(Error, ValueError):
    """Input that Hapax refuses. If the fault is in a file, the attributes say where."""

    __module__ = "hapax"

    file: str | None = None
    line: int | None = None
    column: int | None = None


def exception_for(fault: dict[str, Any]) -> Exception:
    """Return the exception for a fault that the program reported."""
    kind, message = fault["kind"], fault["message"]
    if kind == "type":
        return TypeError(message)
    if kind == "os":  # given a number, OSError picks its subclass
        number = fault.get("errno")
        if number and sys.platform == "win32":
            return OSError(None, message, None, number)
        return OSError(number, message) if number else OSError(message)
    if kind == "defect":
        return Error(f"internal error, please report it: {message}")
    error = InputError(message)
    error.file, error.line, error.column = map(fault.get, ("file", "line", "column"))
    return error
