"""What holds for a whole process: dtypes, devices, flags and the seed; and checkpoints."""
