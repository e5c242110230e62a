"""Rules of the ops in `logic.yaml`."""
