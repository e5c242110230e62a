"""The initializers by their older names, whose arguments differ."""

from typing import Any

from .._lacking import refuse_options
from . import initializer as new


class ConstantInitializer(new.Constant):
    """`Constant`. `force_cpu` holds anyway."""

    def __init__(self, value: float = 0.0, force_cpu: bool = False) -> None:
        super().__init__(value)


class NumpyArrayInitializer(new.Assign):
    """`Assign`."""

    def __init__(self, value: Any) -> None:
        super().__init__(value)


class UniformInitializer(new.Uniform):
    """`Uniform`."""

    def __init__(
        self,
        low: float = -1.0,
        high: float = 1.0,
        seed: int = 0,
        diag_num: int = 0,
        diag_step: int = 0,
        diag_val: float = 1.0,
    ) -> None:
        refuse_options("UniformInitializer", seed=seed, diag_num=diag_num)
        super().__init__(low, high)


class NormalInitializer(new.Normal):
    """`Normal`."""

    def __init__(self, loc: float = 0.0, scale: float = 1.0, seed: int = 0) -> None:
        refuse_options("NormalInitializer", seed=seed)
        super().__init__(loc, scale)


class TruncatedNormalInitializer(new.TruncatedNormal):
    """`TruncatedNormal`."""

    def __init__(
        self, loc: float = 0.0, scale: float = 1.0, seed: int = 0, a: float = -2.0, b: float = 2.0
    ) -> None:
        refuse_options("TruncatedNormalInitializer", seed=seed)
        super().__init__(loc, scale, a, b)


class XavierInitializer(new.XavierNormal):
    """`XavierUniform`, or else `XavierNormal`."""

    def __init__(
        self,
        uniform: bool = True,
        fan_in: float | None = None,
        fan_out: float | None = None,
        seed: int = 0,
        gain: float = 1.0,
    ) -> None:
        refuse_options("XavierInitializer", seed=seed)
        super().__init__(fan_in, fan_out, gain)
        self._is_uniform = uniform


class MSRAInitializer(new.KaimingNormal):
    """`KaimingUniform`, or else `KaimingNormal`."""

    def __init__(
        self,
        uniform: bool = True,
        fan_in: float | None = None,
        seed: int = 0,
        negative_slope: float = 0,
        nonlinearity: str = "relu",
        mode: str = "fan_in",
    ) -> None:
        refuse_options("MSRAInitializer", seed=seed)
        super().__init__(fan_in, negative_slope, nonlinearity, mode)
        self._is_uniform = uniform
