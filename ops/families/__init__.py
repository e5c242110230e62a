"""The ops by family: `NAME.yaml` is a family's part of the table, `NAME.py` its rules."""
