"""What readers refuse. Each is far above any real model."""

MAX_NESTING = 64
"""Regions in regions. xDSL recurses on them, and overflows at about twice this."""

MAX_PROGRAM_BYTES = 1 << 30

MAX_RANK = 32
