"""Rules of the ops in `layout.yaml`."""
