"""Rules of the ops in `slicing.yaml`."""
