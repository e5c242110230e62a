"""Rules of the ops in `joining.yaml`."""
