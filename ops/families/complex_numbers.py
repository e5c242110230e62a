"""Rules of the ops in `complex_numbers.yaml`."""
