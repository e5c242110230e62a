"""Padding layers. The amounts go last axis first, and one number stands for all sides."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from ...core.tensor import Tensor
from ...tensor._arguments import Name
from .. import functional as F
from ..layer import Layer
from ._stock import alias, with_defaults

_Amounts = int | Sequence[int] | Tensor


class _Pad(Layer):
    _n_dim: ClassVar[int]
    pad, mode = alias("padding"), alias("_mode")
    data_format, name = alias("_data_format"), alias("_name")

    def __init__(
        self,
        padding: _Amounts,
        mode: str = "constant",
        value: float = 0.0,
        data_format: str = "NCHW",
        name: Name = None,
    ) -> None:
        Layer.__init__(self)
        self.padding = [padding] * 2 * self._n_dim if isinstance(padding, int) else padding
        self._mode, self.value, self._data_format, self._name = mode, value, data_format, name

    def forward(self, x: Tensor) -> Tensor:
        return F.pad(x, self.padding, self._mode, self.value, self._data_format)

    def extra_repr(self) -> str:
        return f"padding={self.padding}, mode={self._mode}, value={self.value}"


def _init_in(mode: str, layout: str):  # noqa: ANN202  A type checker infers the signature.
    def __init__(
        self: _Pad, padding: _Amounts, data_format: str = layout, name: Name = None
    ) -> None:
        _Pad.__init__(self, padding, mode, 0.0, data_format, name)

    return __init__


def _init_with_value(layout: str):  # noqa: ANN202
    def __init__(
        self: _Pad, padding: _Amounts, value: float, data_format: str = layout, name: Name = None
    ) -> None:
        _Pad.__init__(self, padding, "constant", value, data_format, name)

    return __init__


class Pad1D(_Pad):
    """Pads sequences, in any mode of `functional.pad`."""

    _n_dim = 1
    __init__ = with_defaults(_Pad.__init__, data_format="NCL")


class ConstantPad1D(Pad1D):
    """Pads sequences with `value`."""

    __init__ = _init_with_value("NCL")


class ZeroPad1D(Pad1D):
    """Pads sequences with zeros."""

    __init__ = _init_in("constant", "NCL")


class ReflectionPad1D(Pad1D):
    """Pads sequences with their mirror image about the edge."""

    __init__ = _init_in("reflect", "NCL")


class ReplicationPad1D(Pad1D):
    """Pads sequences by repeating the edge."""

    __init__ = _init_in("replicate", "NCL")


class CircularPad1D(Pad1D):
    """Pads sequences with their opposite end."""

    __init__ = _init_in("circular", "NCL")


class Pad2D(_Pad):
    """Pads images, in any mode of `functional.pad`."""

    _n_dim = 2
    __init__ = with_defaults(_Pad.__init__, data_format="NCHW")


class ConstantPad2D(Pad2D):
    """Pads images with `value`."""

    __init__ = _init_with_value("NCHW")


class ZeroPad2D(Pad2D):
    """Pads images with zeros."""

    __init__ = _init_in("constant", "NCHW")


class ReflectionPad2D(Pad2D):
    """Pads images with their mirror image about the edge."""

    __init__ = _init_in("reflect", "NCHW")


class ReplicationPad2D(Pad2D):
    """Pads images by repeating the edge."""

    __init__ = _init_in("replicate", "NCHW")


class CircularPad2D(Pad2D):
    """Pads images with their opposite end."""

    __init__ = _init_in("circular", "NCHW")


class Pad3D(_Pad):
    """Pads volumes, in any mode of `functional.pad`."""

    _n_dim = 3
    __init__ = with_defaults(_Pad.__init__, data_format="NCDHW")


class ConstantPad3D(Pad3D):
    """Pads volumes with `value`."""

    __init__ = _init_with_value("NCDHW")


class ZeroPad3D(Pad3D):
    """Pads volumes with zeros."""

    __init__ = _init_in("constant", "NCDHW")


class ReflectionPad3D(Pad3D):
    """Pads volumes with their mirror image about the edge."""

    __init__ = _init_in("reflect", "NCDHW")


class ReplicationPad3D(Pad3D):
    """Pads volumes by repeating the edge."""

    __init__ = _init_in("replicate", "NCDHW")


class CircularPad3D(Pad3D):
    """Pads volumes with their opposite end."""

    __init__ = _init_in("circular", "NCDHW")
