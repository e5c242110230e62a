"""A program with its weights, and the readers and writers of each format."""
