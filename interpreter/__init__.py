"""Runs programs: `Interpreter` prepares one once, for the numpy or the native back end."""
