"""Rules of the ops in `scan.yaml`."""
