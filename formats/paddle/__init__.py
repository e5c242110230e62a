"""Paddle's formats. Its text and its JSON are read into one tree, which `importer` makes IR of."""
