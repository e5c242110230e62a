"""What a user may tell an export."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral

from xdsl_pir.ops.errors import PirError, did_you_mean
from xdsl_pir.ops.meta import DYNAMIC, Meta, Shape, TensorMeta, compatible, describe


@dataclass(frozen=True)
class ExportOptions:
    shapes: Mapping[str, Sequence[int]] = field(default_factory=dict)
    """The shapes of inputs. -1 leaves a size as the program has it. So does -N, which also tells
    that N is a typical value."""
    values: Mapping[str, object] = field(default_factory=dict)
    """Inputs that become constants."""
    max_trips: int | None = None
    """For a loop that pushes on a stack, and whose trips cannot be counted in advance."""
    cpu: str | None = None
    """The processor that a C library is for."""
    prefix: str | None = None
    """What the names in a C library start with."""

    def __post_init__(self) -> None:
        trips = self.max_trips
        if trips is not None and not (isinstance(trips, int) and trips > 0):
            raise PirError(f"the most trips must be a positive integer, not {trips!r}")

    @classmethod
    def parse(
        cls, shapes: Iterable[str], values: Iterable[str] = (), max_trips: int | None = None
    ) -> "ExportOptions":
        return cls(parse_shapes(shapes), parse_values(values), max_trips)

    def check_names(self, inputs: Collection[str]) -> None:
        for name in (*self.shapes, *self.values):
            if name not in inputs:
                raise PirError(
                    f"the program has no input {name!r}{did_you_mean(str(name), inputs)}"
                )


def with_shape(name: str, declared: Meta, shape: Sequence[int]) -> TensorMeta:
    """The type of an input that was given a shape."""
    is_shape = all(isinstance(size, Integral) for size in shape)
    if isinstance(declared, TensorMeta) and is_shape:
        sizes = tuple(max(int(size), DYNAMIC) for size in shape)
        if compatible(TensorMeta(sizes, declared.dtype), declared):
            return TensorMeta(tuple(map(max, sizes, declared.dims or sizes)), declared.dtype)
    raise PirError(
        f"the input {name!r} is {describe(declared)}, and cannot have shape {list(shape)}"
    )


def example_of(meta: TensorMeta, shape: Sequence[int] | None = None) -> Shape:
    """A typical shape of an input, as far as it was given one. The rest suits most models, and has
    no two axes equal, for the code might then count on that."""
    given = [abs(int(size)) if size != DYNAMIC else None for size in shape or meta.shape]
    return tuple(
        size if size != DYNAMIC else typical or (32 * axis + 32 if axis else 2)
        for axis, (size, typical) in enumerate(zip(meta.shape, given))
    )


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


def parse_values(items: Iterable[str]) -> dict[str, object]:
    """From texts like `steps=5` or `sizes=[2, 3]`."""
    values = {}
    for item in items:
        name, equals, text = item.rpartition("=")
        try:
            values[name] = json.loads(text if equals else "")
        except (ValueError, RecursionError):
            raise PirError(f"a value is written NAME=NUMBER or NAME=[...], not {item!r}") from None
    return values
