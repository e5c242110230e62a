"""Rules of the ops in `tensor_arrays.yaml`."""
