"""Rules of the ops in `matrix_parts.yaml`."""
