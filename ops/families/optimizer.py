"""Optimizer steps, as pure functions from the old state to the new.

With `multi_precision`, a half-precision parameter is a rounded copy of its master, which is
what gets updated.
"""

from typing import Any

from .. import dtypes
from ..errors import OpError
from ..generated import api as op
from ..registry import composite, lookup
from ..value import Scalar, Value
from ._network import require_choice, require_shape, widened
from ._sizes import as_tensor, converted


class _Step:
    """The weights of one step, in the dtype that it computes in."""

    def __init__(self, param: Value, master: Value | None, multi_precision: bool) -> None:
        self.param, self.master, self.weights = param, master, widened(param)
        self.updates_master = multi_precision and master is not None
        if multi_precision and master is not None:
            self.weights = self.like_weights("master_param", master)
        elif multi_precision and self.weights is not param:
            raise OpError("'multi_precision' needs a 'master_param'")

    def like_weights(self, name: str, state: Value) -> Value:
        require_shape(name, state, self.param.dims)
        return converted(state, self.weights.dtype)

    def number(self, scalar: Scalar) -> Value:
        return as_tensor(scalar, self.weights.dtype)

    def results(
        self, weights: Value, *states: tuple[Value | None, Value | None]
    ) -> tuple[Any, ...]:
        """The parameter, each (old, new) state, and the master. None for new leaves the old."""
        master = self.master, weights if self.updates_master else None
        return tuple(
            None if old is None else op.assign(old) if new is None else converted(new, old.dtype)
            for old, new in ((self.param, weights), *states, master)
        )


@composite("sgd")
def sgd(
    param: Value, learning_rate: Value, grad: Value, master: Value | None, multi_precision: bool
) -> tuple[Any, ...]:
    step = _Step(param, master, multi_precision)
    return step.results(step.weights - step.like_weights("grad", grad) * step.number(learning_rate))


# fmt: off
@composite("momentum")
def momentum(
    param: Value, grad: Value, velocity: Value, learning_rate: Value, master: Value | None,
    mu: float, use_nesterov: bool, regularization_method: str, regularization_coeff: float,
    multi_precision: bool, rescale_grad: float,
) -> tuple[Any, ...]:
    require_choice("regularization_method", regularization_method, ("", "l2_decay"))
    step = _Step(param, master, multi_precision)
    grad = step.like_weights("grad", grad)
    if rescale_grad != 1:
        grad = grad * rescale_grad
    if regularization_method:
        grad = grad + step.weights * regularization_coeff
    speed = step.like_weights("velocity", velocity) * mu + grad
    direction = grad + speed * mu if use_nesterov else speed
    return step.results(step.weights - direction * step.number(learning_rate), (velocity, speed))


@composite("adam")
def adam(*args: Any) -> tuple[Any, ...]:
    cut = lookup("adam").spec.position["lazy_mode"]
    with_no_decay: tuple[Any, ...] = (*args[:cut], 1.0, 0.0, False, *args[cut:])
    return adamw(*with_no_decay)


@composite("adamw")
def adamw(
    param: Value, grad: Value, learning_rate: Value, moment1: Value, moment2: Value,
    moment2_max: Value | None, beta1_pow: Value, beta2_pow: Value, master: Value | None,
    skip_update: Value | None, beta1: Scalar, beta2: Scalar, epsilon: Scalar, lr_ratio: float,
    coeff: float, with_decay: bool, lazy_mode: bool, min_row_size_to_use_multithread: int,
    multi_precision: bool, use_global_beta_pow: bool, amsgrad: bool,
) -> tuple[Any, ...]:
    """`lazy_mode` and the row size concern only sparse gradients, and these are dense."""
    step = _Step(param, master, multi_precision)
    grad, decay1, decay2 = step.like_weights("grad", grad), step.number(beta1), step.number(beta2)
    mean = step.like_weights("moment1", moment1) * decay1 + grad * (1 - decay1)
    square = step.like_weights("moment2", moment2) * decay2 + grad * grad * (1 - decay2)
    peak = None
    if amsgrad:
        if moment2_max is None:
            raise OpError("'amsgrad' needs a 'moment2_max'")
        peak = op.maximum(step.like_weights("moment2_max", moment2_max), square)
    rate = step.number(learning_rate) * lr_ratio
    weights = step.weights * (1 - rate * coeff) if with_decay else step.weights
    correction = op.sqrt(1 - step.number(beta2_pow))
    deviation = op.sqrt(square if peak is None else peak) + step.number(epsilon) * correction
    weights = weights - mean / deviation * (rate * correction / (1 - step.number(beta1_pow)))
    powers = [
        (power, None if use_global_beta_pow else power * as_tensor(beta, power.dtype))
        for power, beta in ((beta1_pow, beta1), (beta2_pow, beta2))
    ]
    states = (moment1, mean), (moment2, square), (moment2_max, peak), *powers
    results = step.results(weights, *states)
    if skip_update is None:
        return results
    skip = as_tensor(skip_update, dtypes.bool_)
    before = (param, *(old for old, _ in states), master)
    return tuple(
        None if old is None else op.where(skip, old, new) for old, new in zip(before, results)
    )
# fmt: on
