"""Paddle's protobuf programs (`.pdmodel`), in the IR that it had before PIR."""
