"""Sweeps: planning, scoring and running them, and reading their results."""
