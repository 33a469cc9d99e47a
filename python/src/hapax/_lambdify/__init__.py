"""SymPy and SymEngine expressions as fast functions. docs/architecture/python.md follows one through."""
