"""Rules of the ops in `creation.yaml`."""
