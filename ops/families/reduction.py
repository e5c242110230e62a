"""Rules of the ops in `reduction.yaml`."""
