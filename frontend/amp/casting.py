"""`auto_cast`: runs some ops in 16 bits, and keeps the delicate ones in 32."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import DType
from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.lib.numbers import HALVES
from xdsl_pir.ops.registry import OpDef

from .._lacking import refuse_options
from ..core import nest
from ..core.state import modes, state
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


def _in_dtype(dtype: DType, state_dict: dict[str, Tensor]) -> None:
    with modes(grad_enabled=False, autocast=None):
        for key, weight in state_dict.items():
            if weight.dtype in dtypes.FLOATS and weight.dtype != dtype:
                state_dict[key] = converted(weight, dtype)
                state_dict[key].name = weight.name


def autocast(
    device_type: str | None,
    dtype: str = "float16",
    enabled: bool = True,
    cache_enabled: bool = True,
) -> AbstractContextManager[None]:
    """`auto_cast` with PyTorch's parameters. It applies whichever device is named."""
    return auto_cast(enabled, dtype=dtype)


def is_autocast_enabled(device_type: str | None = None) -> bool:
    """Whether `auto_cast` is in force."""
    return state.autocast is not None


amp_state = is_autocast_enabled  # Libraries test the truth of Paddle's.


def get_autocast_dtype(device_type: str | None = None) -> str:
    """The dtype of the `auto_cast` in force, or else its default."""
    return state.autocast.half.name if isinstance(state.autocast, _Casts) else "float16"


get_autocast_cpu_dtype = get_autocast_gpu_dtype = get_autocast_dtype


def decorate(
    models: Any,
    optimizers: Any = None,
    level: str = "O1",
    dtype: str = "float16",
    master_weight: bool | None = None,
    save_dtype: str | None = None,
    master_grad: bool = False,
    excluded_layers: Any = None,
) -> Any:
    """At O2, convert the parameters to `dtype`, except those of normalization layers.

    `excluded_layers`, which are layers or their classes, stay too. `state_dict` gives floats in
    `save_dtype`.
    """
    half = _checked(level, dtype)
    refuse_options("decorate", master_grad=master_grad)
    excluded = [] if excluded_layers is None else nest.as_list(excluded_layers)
    kinds = tuple(each for each in excluded if isinstance(each, type))
    if level.upper() == "O2":
        for model in nest.as_list(models):
            layers = model.sublayers(include_self=True)
            roots = [layer for layer in layers if isinstance(layer, kinds) or layer in excluded]
            kept = [layer for root in roots for layer in root.sublayers(include_self=True)]
            for layer in layers:
                if not isinstance(layer, _Norm) and layer not in kept:
                    layer._convert_own(half)
            if save_dtype is not None:
                model.register_state_dict_hook(partial(_in_dtype, as_dtype(save_dtype)))
        for optimizer in nest.leaves(optimizers, Optimizer):
            optimizer._multi_precision = master_weight is not False
    return models if optimizers is None else (models, optimizers)


amp_guard = auto_cast
