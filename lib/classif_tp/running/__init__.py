"""Rebuild each notebook, run it in the sandbox, and judge it."""
