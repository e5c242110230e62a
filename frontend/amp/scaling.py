"""Loss scaling, which keeps small gradients from vanishing in float16."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError

from .._lacking import RefusesUnknownNames
from ..core.engine import has_had_backward
from ..core.state import modes, refuse_if_recording
from ..core.tensor import Tensor, wrap
from ..optimizer.optimizer import Optimizer, warn_of_no_step
from ..tensor._arguments import common_dtype, converted


def _wide(x: Tensor) -> Tensor:
    return converted(x, common_dtype(x.dtype, dtypes.float32))


def _getter(key: str) -> Callable[[GradScaler], Any]:
    return lambda self: self._state[key]


def _setter(key: str) -> Callable[..., None]:
    def set_option(self: GradScaler, *value: Any, **named: Any) -> None:
        (self._state[key],) = (*value, *named.values())

    return set_option


class GradScaler(RefusesUnknownNames):
    """A step whose gradients are not finite is skipped, and the scale adapts."""

    def __init__(
        self,
        enable: bool = True,
        init_loss_scaling: float = 2.0**16,
        incr_ratio: float = 2.0,
        decr_ratio: float = 0.5,
        incr_every_n_steps: int = 2000,
        decr_every_n_nan_or_inf: int = 1,
        use_dynamic_loss_scaling: bool = True,
    ) -> None:
        self._enable, self._scale = enable, wrap(np.array(init_loss_scaling, np.float32))
        self._init_loss_scaling = init_loss_scaling
        self._state: dict[str, Any] = {
            "incr_ratio": incr_ratio,
            "decr_ratio": decr_ratio,
            "incr_every_n_steps": incr_every_n_steps,
            "decr_every_n_nan_or_inf": decr_every_n_nan_or_inf,
            "incr_count": 0,
            "decr_count": 0,
            "use_dynamic_loss_scaling": use_dynamic_loss_scaling,
        }
        self._is_finite: dict[Optimizer, bool] = {}
        """Of the optimizers that were unscaled since the last update."""

    def is_enable(self) -> bool:
        return self._enable

    def get_init_loss_scaling(self) -> float:
        return self._init_loss_scaling

    def set_init_loss_scaling(self, new_init_loss_scaling: float) -> None:
        self._init_loss_scaling = new_init_loss_scaling
        self._scale.set_value(new_init_loss_scaling)

    is_use_dynamic_loss_scaling = _getter("use_dynamic_loss_scaling")
    get_incr_ratio = _getter("incr_ratio")
    set_incr_ratio = _setter("incr_ratio")
    get_decr_ratio = _getter("decr_ratio")
    set_decr_ratio = _setter("decr_ratio")
    get_incr_every_n_steps = _getter("incr_every_n_steps")
    set_incr_every_n_steps = _setter("incr_every_n_steps")
    get_decr_every_n_nan_or_inf = _getter("decr_every_n_nan_or_inf")
    set_decr_every_n_nan_or_inf = _setter("decr_every_n_nan_or_inf")

    def scale(self, var: Tensor) -> Tensor:
        if not self._enable:
            return var
        with modes(autocast=None):
            return _wide(var) * self._scale

    def unscale_(self, optimizer: Optimizer) -> None:
        if not self._enable:
            return
        if optimizer in self._is_finite:
            raise RuntimeError("the gradients are already unscaled; call update() after each step")
        self._is_finite[optimizer] = True
        with modes(grad_enabled=False, autocast=None):
            for parameter, gradient in optimizer._with_gradients(optimizer._parameter_list or ()):
                parameter.grad = converted(_wide(gradient) / self._scale, gradient.dtype)
                self._is_finite[optimizer] &= bool(gradient.isfinite().all())

    def step(self, optimizer: Optimizer) -> None:
        if optimizer not in self._is_finite:
            self.unscale_(optimizer)
        if self._is_finite.get(optimizer, True):
            optimizer.step()

    def update(self) -> None:
        refuse_if_recording("GradScaler.update()", "call it outside the compiled function")
        state, is_good = self._state, all(self._is_finite.values())
        if self._is_finite and state["use_dynamic_loss_scaling"]:
            way, other = ("incr", "decr") if is_good else ("decr", "incr")
            state[f"{way}_count"], state[f"{other}_count"] = state[f"{way}_count"] + 1, 0
            if (
                state[f"{way}_count"]
                >= state["incr_every_n_steps" if is_good else "decr_every_n_nan_or_inf"]
            ):
                self._scale.set_value(self._scale * state[f"{way}_ratio"])
                state[f"{way}_count"] = 0
        self._is_finite.clear()

    def minimize(self, optimizer: Optimizer, loss: Tensor | None = None) -> None:
        """`step` and `update`, after the backward of the scaled `loss`."""
        if not optimizer._with_gradients(optimizer._parameter_list or ()):
            if isinstance(loss, Tensor) and not has_had_backward(loss, in_part=True):
                raise OpError("minimize: there are no gradients; call backward() on the loss first")
            warn_of_no_step()
        self.step(optimizer)
        self.update()

    def state_dict(self) -> dict[str, Any]:
        return {"scale": self._scale.numpy().reshape(1), **self._state} if self._enable else {}

    def load_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        if self._enable:
            self._scale.set_value(np.asarray(state_dict["scale"]).reshape(()))
            self._state = {key: state_dict[key] for key in self._state}
