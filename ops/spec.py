"""An entry of the op table, parsed. Everything that is generated is generated from these."""

import keyword
from collections.abc import Collection
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Any


class _Default(Enum):
    REQUIRED = "required"


REQUIRED = _Default.REQUIRED

RANDOM_STATE = "@random_state"
"""The parameter that random ops draw from: a transient 0-D int64."""

TENSOR_TYPES = ("Tensor", "Tensor[]", "TensorArray")

TRAITS = (
    *("elementwise", "broadcast", "random", "optimizer", "own", "view", "stepwise"),
    *("amp_half", "amp_float32", "amp_exempt", "blas", "to_shape", "in_place_only", "public"),
    *("complex", "sized_by_data", "strided", "literal", "summing", "expensive"),
    *("commutative", "total", "dividing", "fill", "reshaping", "expanding", "patches"),
    *("observing", "lapack"),
)


def identifier(name: str, reserved: Collection[str] = ()) -> str:
    """A name from the table, as Python code can spell it."""
    name = name.replace(".", "_")
    return f"{name}_" if keyword.iskeyword(name) or name in reserved else name


@dataclass(frozen=True)
class Arg:
    """An input or an attribute.

    Attribute values are `bool`, `int`, `float`, `complex`, `str`, tuples of these, and for
    `DataType` a numpy dtype or None (not set). A `Place` is a string, and has no effect.
    """

    name: str
    type: str
    default: Any = REQUIRED
    optional: bool = False

    @property
    def is_tensor(self) -> bool:
        return self.type in TENSOR_TYPES

    @property
    def is_scalar(self) -> bool:
        return self.type == "Scalar" or self.type.startswith("Scalar(")

    @property
    def may_be_operand(self) -> bool:
        """Whether this attribute may instead be computed at run time."""
        return self.type == "IntArray" or self.is_scalar


@dataclass(frozen=True)
class Output:
    name: str
    type: str = "Tensor"
    optional: bool = False
    intermediate: bool = False


@dataclass(frozen=True)
class ForwardSignature:
    """A backward entry's `forward` line: its own names for the forward op's slots, in order."""

    op: str
    args: tuple[str, ...]
    outputs: tuple[str, ...]


@dataclass(frozen=True)
class Invoke:
    """`invoke: scale(out_grad, 2.0)`: the op is a call of another op."""

    op: str
    args: tuple[Any, ...]
    """A `Reference` to one of the entry's own args, or a literal value."""


@dataclass(frozen=True)
class Reference:
    name: str
    dtype: bool = False
    """`x.dtype()`: not the tensor, but its dtype."""


@dataclass(frozen=True)
class OutputDtype:
    """`output = conversion(source) if flag else otherwise`; only `source` is required."""

    output: str
    source: str
    """A dtype, or the input or `DataType` attribute that has it."""
    conversion: str | None = None
    flag: str | None = None
    otherwise: str | None = None
    """As `source`. Without it, the output is None unless `flag` is set."""


DTYPE_CONVERSIONS = ("widened", "summed", "complex", "real")


@dataclass(frozen=True)
class OpSpec:
    name: str
    """With its namespace, if it has one: `sparse.relu`."""
    args: tuple[Arg, ...]
    outputs: tuple[Output, ...]
    doc: str = ""
    dtypes: tuple[str, ...] = ()
    """Dtypes, or groups of them, that have a kernel. Empty means all."""
    data_type: str | None = None
    """The input whose dtype picks the kernel. Default: the first input, else the first output."""
    output_dtypes: tuple[OutputDtype, ...] = ()
    """Read only where the type rule lacks a rank or a number. An output that is not listed has
    the dtype of the `DataType` attribute, else of its `inplace` input, else of the kernel."""
    inplace: tuple[tuple[str, str], ...] = ()
    """(input, output) pairs: what the op's in-place form, `NAME_`, overwrites."""
    no_need_buffer: tuple[str, ...] = ()
    """Inputs of which only the shape and dtype are read."""
    traits: tuple[str, ...] = ()
    """
    - `elementwise`: each result element depends on the same element of the broadcast inputs.
    - `broadcast`: the inputs broadcast, and gradient rules leave it to the sweep to undo that.
    - `random`: the last input, `key`, is the random state. Paddle's form of the op lacks it.
    - `optimizer`: updates parameters.
    - `view`: in eager mode the result shares its input's memory.
    - `stepwise`: the result has jumps, which its gradient does not show.
    - `complex`: takes or gives only complex numbers.
    - `sized_by_data`: the shape of its result depends on the elements of its inputs.
    - `strided`: the kernel gives other strides over its input's memory, so fusion copies nothing.
    - `literal`: the attributes list the result's elements.
    - `summing`: adds up its input along axes, so a fused kernel need not store that input.
    - `expensive`: an element costs more than a trip to memory, so a backward does not recompute it.
    - `commutative`: its two inputs may change places, even where they are zeros of either sign.
    - `total`: no data makes it fail, if the type rule accepts its inputs' shapes.
    - `dividing`: the exception to `total`: it fails on an integer divisor of 0.
    - `fill`: each element of its result is its attribute `value`.
    - `reshaping`: gives the elements of its first input, in their order, in some shape.
    - `expanding`: broadcasts its first input to some shape.
    - `patches`: gives its first input with a part changed, and may write over it if it is dead.
    - `own`: Paddle has no such op.
    - `amp_half`: fast and safe in 16 bits, so `auto_cast` runs it there.
    - `amp_float32`: overflows or loses too much in 16 bits, so `auto_cast` runs it in 32.
    - `amp_exempt`: `auto_cast` leaves its inputs as they are.
    - `lapack`: a composite of ops that only LAPACK computes, so no compiler's format has it.
    - `blas`: the kernel spends its time in BLAS.
    - `to_shape`: gives its first input another shape, and is that input if it has the shape.
    - `in_place_only`: Paddle has only the form `NAME_`, as for every `optimizer`.
    - `observing`: its `inplace` inputs are statistics, which with `is_test` it only reads.
    - `public`: Paddle's function is just the op. `paddle.NAME` and `Tensor.NAME` are generated,
      and with `inplace` also `NAME_`.
    """
    neutral: float | None = None
    """The second input with which the op gives its first, bit for bit, if that is real."""
    backward: str | None = None
    forward: ForwardSignature | None = None
    invoke: Invoke | None = None
    hand_written: bool = False

    @cached_property
    def inputs(self) -> tuple[Arg, ...]:
        return tuple(arg for arg in self.args if arg.is_tensor)

    @cached_property
    def attributes(self) -> tuple[Arg, ...]:
        return tuple(arg for arg in self.args if not arg.is_tensor)

    @cached_property
    def position(self) -> dict[str, int]:
        """The index in `args` of each argument."""
        return {arg.name: index for index, arg in enumerate(self.args)}

    def field_names(self, reserved: Collection[str]) -> list[str]:
        """What the op's class calls each arg, and then each output."""
        names: list[str] = []
        for slot in (*self.args, *self.outputs):
            name = slot.name
            while (free := identifier(name, reserved)) != name or name in names:
                name = free if free != name else f"{name}_"
            names.append(name)
        return names
