"""Reads op tables, checks them, and writes the code and the reference that follow from them."""
