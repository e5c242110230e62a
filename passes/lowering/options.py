"""What a user may tell an export."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from xdsl_pir.ops.errors import PirError


@dataclass(frozen=True)
class ExportOptions:
    shapes: Mapping[str, Sequence[int]] = field(default_factory=dict)
    """The shapes of inputs. -1 leaves a size as the program has it."""
    values: Mapping[str, Any] = field(default_factory=dict)
    """Inputs that become constants."""
    max_trips: int | None = None
    """For a loop that pushes on a stack, and whose trips cannot be counted in advance."""

    def __post_init__(self) -> None:
        trips = self.max_trips
        if trips is not None and not (isinstance(trips, int) and trips > 0):
            raise PirError(f"the most trips must be a positive integer, not {trips!r}")


def parse_shapes(items: Iterable[str]) -> dict[str, tuple[int, ...]]:
    """From texts like `image=1,3,224,224`."""
    shapes = {}
    for item in items:
        name, equals, sizes = item.rpartition("=")
        try:
            shapes[name] = tuple(int(size) for size in sizes.replace("x", ",").split(",") if size)
        except ValueError:
            equals = ""
        if not equals:
            raise PirError(f"a shape is written NAME=N,N,..., not {item!r}")
    return shapes


def parse_values(items: Iterable[str]) -> dict[str, Any]:
    """From texts like `steps=5` or `sizes=[2, 3]`."""
    values = {}
    for item in items:
        name, equals, text = item.rpartition("=")
        try:
            values[name] = json.loads(text if equals else "")
        except (ValueError, RecursionError):
            raise PirError(f"a value is written NAME=NUMBER or NAME=[...], not {item!r}") from None
    return values
