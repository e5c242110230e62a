"""Rules of the ops in `basic.yaml`."""
