"""Rules of the ops in `search.yaml`."""
