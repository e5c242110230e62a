"""`auto_cast`: runs some ops in 16 bits, and keeps the delicate ones in 32."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import DType
from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.lib.numbers import HALVES
from xdsl_pir.ops.registry import OpDef

from ..core import nest
from ..core.state import modes
from ..core.tensor import Tensor
from ..framework.dtype import as_dtype
from ..nn.layers.normalization import _Norm
from ..optimizer import Optimizer
from ..tensor._arguments import converted


def _checked(level: str, dtype: str) -> DType:
    if level.upper() not in ("O0", "OD", "O1", "O2"):
        raise OpError(f"level must be O0, OD, O1 or O2, not {level!r}")
    if as_dtype(dtype) not in HALVES:
        raise OpError(f"dtype must be float16 or bfloat16, not {dtype!r}")
    return as_dtype(dtype)


@dataclass(frozen=True)
class _Casts:
    half: DType
    white: frozenset[str]
    black: frozenset[str]
    """The user's lists of ops, which come before the ops' own traits."""
    others: DType | None
    """What the remaining ops run in. None is the widest of their inputs."""

    def _dtype_for(self, op: OpDef) -> DType | None:
        if op.name in self.white or ("amp_half" in op.spec.traits and op.name not in self.black):
            return self.half
        is_delicate = op.name in self.black or "amp_float32" in op.spec.traits
        return dtypes.float32 if is_delicate else self.others

    def __call__(self, op: OpDef, args: Sequence[Any]) -> Sequence[Any]:
        if not op.has_gradient or "amp_exempt" in op.spec.traits or "view" in op.spec.traits:
            return args
        inputs, eligible = args[: len(op.spec.inputs)], (self.half, dtypes.float32)
        target = self._dtype_for(op)
        if target is None:
            if not any(tensor.dtype == dtypes.float32 for tensor in nest.leaves(inputs, Tensor)):
                return args
            target = dtypes.float32
        with modes(autocast=None):
            cast = nest.map_leaves(
                inputs, Tensor, lambda x: converted(x, target) if x.dtype in eligible else x
            )
        return (*cast, *args[len(inputs) :])


@contextmanager
def auto_cast(
    enable: bool = True,
    custom_white_list: Iterable[str] | None = None,
    custom_black_list: Iterable[str] | None = None,
    level: str = "O1",
    dtype: str = "float16",
    use_promote: bool = True,
) -> Iterator[None]:
    """Products and convolutions run in `dtype`; sums, exponentials and losses in float32.

    The lists name ops. float64 is never cast.
    """
    half, level = _checked(level, dtype), level.upper()
    white, black = frozenset(custom_white_list or ()), frozenset(custom_black_list or ())
    if white & black:
        raise OpError(f"both custom lists hold {', '.join(sorted(white & black))}")
    others = (
        dtypes.float32 if level == "OD" else half if level == "O2" and not use_promote else None
    )
    casts = _Casts(half, white, black, others)
    with modes(autocast=casts if enable and level != "O0" else None):
        yield


def decorate(
    models: Any,
    optimizers: Any = None,
    level: str = "O1",
    dtype: str = "float16",
    master_weight: bool | None = None,
) -> Any:
    """At O2, convert the parameters to `dtype`, except those of normalization layers."""
    half = _checked(level, dtype)
    if level.upper() == "O2":
        for model in nest.as_list(models):
            for layer in model.sublayers(include_self=True):
                if not isinstance(layer, _Norm):
                    layer._convert_own(half)
        for optimizer in nest.leaves(optimizers, Optimizer):
            optimizer._multi_precision = master_weight is not False
    return models if optimizers is None else (models, optimizers)
