"""Tells whether code that was compiled for open sizes serves a run, and gives it its sizes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.size_programs import Pattern, SizeProgram, symbols_in


class OpenShapes(NamedTuple):
    """Plain data."""

    patterns: Sequence[Pattern]
    """For each tensor in the dynamic inputs."""
    known_holders: list[bool]
    program: SizeProgram

    def table_for(self, shapes: Sequence[Sequence[int]]) -> Array | None:
        if (symbols := symbols_in(shapes, self.patterns)) is None:
            return None
        sizes = self.program.run(symbols)
        return None if sizes is None else np.array(sizes, np.int64)
