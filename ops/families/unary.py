"""Rules of the ops in `unary.yaml`."""
