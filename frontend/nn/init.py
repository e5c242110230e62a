"""The initializers as functions that overwrite a tensor, with PyTorch's names."""

from __future__ import annotations

from .. import _C_ops
from .._lacking import refuse_unknown_names
from ..core.tensor import Tensor
from . import initializer
from .initializer import calculate_gain as calculate_gain

refuse_unknown_names(__name__)


def _calculate_fan_in_and_fan_out(var: Tensor) -> tuple[int, int]:
    return initializer.Initializer()._compute_fans(var)


def constant_(tensor: Tensor, val: float) -> None:
    """Fill with `val`."""
    initializer.Constant(val)(tensor)


def ones_(tensor: Tensor) -> None:
    """Fill with 1."""
    constant_(tensor, 1.0)


def zeros_(tensor: Tensor) -> None:
    """Fill with 0."""
    constant_(tensor, 0.0)


def eye_(tensor: Tensor) -> None:
    """Make a matrix the identity."""
    rows, columns = tensor.shape
    tensor.set_value(_C_ops.eye(rows, columns, tensor.dtype))


def uniform_(tensor: Tensor, a: float = 0.0, b: float = 1.0) -> None:
    """As `initializer.Uniform`."""
    initializer.Uniform(a, b)(tensor)


def normal_(tensor: Tensor, mean: float = 0.0, std: float = 1.0) -> None:
    """As `initializer.Normal`."""
    initializer.Normal(mean, std)(tensor)


def trunc_normal_(
    tensor: Tensor, mean: float = 0.0, std: float = 1.0, a: float = -2.0, b: float = 2.0
) -> None:
    """As `initializer.TruncatedNormal`."""
    initializer.TruncatedNormal(mean, std, a, b)(tensor)


def kaiming_uniform_(
    tensor: Tensor, a: float = 0, mode: str = "fan_in", nonlinearity: str = "leaky_relu"
) -> None:
    """As `initializer.KaimingUniform`, with the negative slope `a`."""
    initializer.KaimingUniform(None, a, nonlinearity, mode)(tensor)


def kaiming_normal_(
    tensor: Tensor, a: float = 0, mode: str = "fan_in", nonlinearity: str = "leaky_relu"
) -> None:
    """As `initializer.KaimingNormal`, with the negative slope `a`."""
    initializer.KaimingNormal(None, a, nonlinearity, mode)(tensor)


def xavier_uniform_(
    tensor: Tensor, gain: float = 1.0, fan_in: float | None = None, fan_out: float | None = None
) -> None:
    """As `initializer.XavierUniform`."""
    initializer.XavierUniform(fan_in, fan_out, gain)(tensor)


def xavier_normal_(
    tensor: Tensor, gain: float = 1.0, fan_in: float | None = None, fan_out: float | None = None
) -> None:
    """As `initializer.XavierNormal`."""
    initializer.XavierNormal(fan_in, fan_out, gain)(tensor)


def dirac_(tensor: Tensor, groups: int = 1) -> None:
    """As `initializer.Dirac`."""
    initializer.Dirac(groups)(tensor)


def orthogonal_(tensor: Tensor, gain: float = 1) -> None:
    """As `initializer.Orthogonal`."""
    initializer.Orthogonal(gain)(tensor)
