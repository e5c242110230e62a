"""Written by `pir-opgen generate`."""
