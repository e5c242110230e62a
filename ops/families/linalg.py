"""Rules of the ops in `linalg.yaml`."""
