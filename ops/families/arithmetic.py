"""Rules of the ops in `arithmetic.yaml`."""
