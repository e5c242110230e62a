"""The ops by family: `NAME.yaml` is a family's part of the table, `NAME.py` its rules."""

from ..registry import all_ops

# Families import one another, so whichever is asked for first, all load from the registry.
all_ops()
