"""Paddle's `FLAGS_*` switches. One has an effect here, and those that tune Paddle are accepted."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from xdsl_pir.ops.errors import OpError

from ..core.state import settings

_CHECK = "FLAGS_check_nan_inf"
_PIR = "FLAGS_enable_pir_api"
_tuning: dict[str, Any] = {
    "FLAGS_allocator_strategy": "auto_growth",
    "FLAGS_call_stack_level": 1,
    "FLAGS_conv_workspace_size_limit": 512,
    "FLAGS_cudnn_batchnorm_spatial_persistent": False,
    "FLAGS_cudnn_deterministic": False,
    "FLAGS_cudnn_exhaustive_search": False,
    "FLAGS_eager_delete_tensor_gb": 0.0,
    "FLAGS_enable_pir_in_executor": False,
    "FLAGS_fraction_of_gpu_memory_to_use": 0.92,
    "FLAGS_max_inplace_grad_add": 0,
    "FLAGS_use_mkldnn": False,
    "FLAGS_use_onednn": False,
    "FLAGS_use_stride_kernel": True,
}


def _current(names: Iterable[str]) -> dict[str, Any]:
    known = {_CHECK: settings.check_nan_inf, _PIR: True, **_tuning}
    for name in names:
        if name not in known:
            raise OpError(f"xdsl_pir lacks the flag {name!r}; only {_CHECK} has an effect here")
    return {name: known[name] for name in names}


def _is_on(value: object) -> bool:
    return str(value).lower() in ("1", "true", "on", "yes")


def set_flags(flags: Mapping[str, Any]) -> None:
    """Sets flags by name."""
    _current(flags)
    if not _is_on(flags.get(_PIR, True)):
        raise OpError(f"xdsl_pir cannot turn off {_PIR}: it reads the old IR, but writes only PIR")
    settings.check_nan_inf = _is_on(flags.get(_CHECK, settings.check_nan_inf))
    _tuning.update({name: value for name, value in flags.items() if name in _tuning})


def get_flags(flags: str | Iterable[str]) -> dict[str, Any]:
    """The values of these flags."""
    return _current([flags] if isinstance(flags, str) else list(flags))


set_flags({_CHECK: os.environ.get(_CHECK, settings.check_nan_inf)})
