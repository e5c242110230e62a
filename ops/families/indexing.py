"""Rules of the ops in `indexing.yaml`."""
