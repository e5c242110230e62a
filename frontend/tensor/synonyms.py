"""Second names of functions. Each is a method, and has a form in place, if the first does."""

from ..core.tensor import Tensor
from ._arguments import Operand
from .generated.functions import (
    as_complex,
    as_real,
    equal,
    greater_equal,
    greater_than,
    less_equal,
    less_than,
    multiply,
    not_equal,
    remainder,
)
from .joining import concat, vstack
from .linalg import outer
from .logic import bitwise_not, bitwise_not_
from .manipulation import expand, flip, transpose
from .math import clip, divide, neg, subtract
from .random import randn
from .selection import take_along_axis

bitwise_invert = bitwise_not
bitwise_invert_ = bitwise_not_
broadcast_to = expand
cat = concatenate = concat
clamp = clip
div = divide
eq = equal
ge = greater_equal
ger = outer
gt = greater = greater_than
le = less_equal
lt = less = less_than
mod = floor_mod = remainder
mul = multiply
ne = not_equal
negative = neg
reverse = flip
row_stack = vstack
standard_normal = randn
sub = subtract
swapaxes = swapdims = transpose
take_along_dim = take_along_axis


def true_divide(input: Tensor, other: Operand) -> Tensor:
    """`divide`, with PyTorch's parameters."""
    return divide(input, other)


def view_as_complex(input: Tensor) -> Tensor:
    """`as_complex`, with PyTorch's parameter."""
    return as_complex(input)


def view_as_real(input: Tensor) -> Tensor:
    """`as_real`, with PyTorch's parameter."""
    return as_real(input)
