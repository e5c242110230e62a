"""Optimizer steps, as pure functions from the old state to the new.

With `multi_precision`, a half-precision parameter is a rounded copy of its master, which is
what gets updated.
"""

from .. import dtypes
from ..errors import OpError
from ..generated import api as op
from ..lib.checks import require_choice, require_shape
from ..lib.network import at_least, in_float32, select
from ..lib.numbers import widened
from ..lib.sizes import as_tensor, converted
from ..registry import composite
from ..value import Scalar, Value

_State = tuple[Value | None, ...]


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

    def average(self, name: str, state: Value, sample: Value, decay: Scalar) -> Value:
        """The next value of a moving average."""
        return self.like_weights(name, state) * decay + sample * (1 - decay)

    def results(
        self, weights: Value, *states: tuple[Value | None, Value | None], skip: Value | None = None
    ) -> _State:
        """The parameter, each (old, new) state, and the master. None for new leaves the old."""

        def updated(old: Value, new: Value | None) -> Value:
            new = op.assign(old) if new is None else converted(new, old.dtype)
            return new if skip is None else op.where(as_tensor(skip, dtypes.bool_), old, new)

        pairs = (
            (self.param, weights),
            *states,
            (self.master, weights if self.updates_master else None),
        )
        return tuple(None if old is None else updated(old, new) for old, new in pairs)


@composite("sgd")
def sgd(
    param: Value, learning_rate: Value, grad: Value, master: Value | None, multi_precision: bool
) -> _State:
    step = _Step(param, master, multi_precision)
    return step.results(step.weights - step.like_weights("grad", grad) * step.number(learning_rate))


# fmt: off
@composite("momentum")
def momentum(
    param: Value, grad: Value, velocity: Value, learning_rate: Value, master: Value | None,
    mu: float, use_nesterov: bool, regularization_method: str, regularization_coeff: float,
    multi_precision: bool, rescale_grad: float,
) -> _State:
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


@composite("adam", "adamw")
def adamw(
    param: Value, grad: Value, learning_rate: Value, moment1: Value, moment2: Value,
    moment2_max: Value | None, beta1_pow: Value, beta2_pow: Value, master: Value | None,
    skip_update: Value | None, beta1: Scalar, beta2: Scalar, epsilon: Scalar, *,
    multi_precision: bool, use_global_beta_pow: bool, amsgrad: bool,
    lr_ratio: float = 1.0, coeff: float = 0.0, with_decay: bool = False,
) -> _State:
    """`adam` lacks the last three. `lazy_mode` and the row size concern only sparse gradients."""
    step = _Step(param, master, multi_precision)
    grad, decay1, decay2 = step.like_weights("grad", grad), step.number(beta1), step.number(beta2)
    mean = step.average("moment1", moment1, grad, decay1)
    square = step.average("moment2", moment2, grad * grad, decay2)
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
    return step.results(weights, *states, skip=skip_update)


@composite("adagrad")
def adagrad(
    param: Value, grad: Value, moment: Value, learning_rate: Value, master: Value | None,
    epsilon: float, multi_precision: bool,
) -> _State:
    step = _Step(param, master, multi_precision)
    grad = step.like_weights("grad", grad)
    total = step.like_weights("moment", moment) + grad * grad
    change = grad / (op.sqrt(total) + epsilon) * step.number(learning_rate)
    return step.results(step.weights - change, (moment, total))


@composite("adadelta")
def adadelta(
    param: Value, grad: Value, squared_grad: Value, squared_update: Value, learning_rate: Value,
    master: Value | None, rho: float, epsilon: float, multi_precision: bool,
) -> _State:
    step = _Step(param, master, multi_precision)
    grad = step.like_weights("grad", grad)
    square = step.average("avg_squared_grad", squared_grad, grad * grad, rho)
    earlier = step.like_weights("avg_squared_update", squared_update)
    change = op.sqrt((earlier + epsilon) / (square + epsilon)) * grad
    later = step.average("avg_squared_update", earlier, change * change, rho)
    weights = step.weights - change * step.number(learning_rate)
    return step.results(weights, (squared_grad, square), (squared_update, later))


@composite("adamax")
def adamax(
    param: Value, grad: Value, learning_rate: Value, moment: Value, inf_norm: Value,
    beta1_pow: Value, master: Value | None, beta1: float, beta2: float, epsilon: float,
    multi_precision: bool,
) -> _State:
    step = _Step(param, master, multi_precision)
    grad = step.like_weights("grad", grad)
    mean = step.average("moment", moment, grad, beta1)
    peak = op.maximum(op.abs(grad), step.like_weights("inf_norm", inf_norm) * beta2 + epsilon)
    rate = step.number(learning_rate) / (1 - step.number(beta1_pow))
    return step.results(step.weights - mean / peak * rate, (moment, mean), (inf_norm, peak))


@composite("rmsprop")
def rmsprop(
    param: Value, mean_square: Value, grad: Value, moment: Value, learning_rate: Value,
    mean_grad: Value | None, master: Value | None, epsilon: float, decay: float, momentum: float,
    centered: bool, multi_precision: bool,
) -> _State:
    step = _Step(param, master, multi_precision)
    grad, mean = step.like_weights("grad", grad), None
    variance = square = step.average("mean_square", mean_square, grad * grad, decay)
    if centered:
        if mean_grad is None:
            raise OpError("'centered' needs a 'mean_grad'")
        mean = step.average("mean_grad", mean_grad, grad, decay)
        variance = square - mean * mean
    push = grad / op.sqrt(variance + epsilon) * step.number(learning_rate)
    speed = step.like_weights("moment", moment) * momentum + push
    states = (moment, speed), (mean_square, square), (mean_grad, mean)
    return step.results(step.weights - speed, *states)


@composite("lamb")
def lamb(
    param: Value, grad: Value, learning_rate: Value, moment1: Value, moment2: Value,
    beta1_pow: Value, beta2_pow: Value, master: Value | None, skip_update: Value | None,
    weight_decay: float, beta1: float, beta2: float, epsilon: float, always_adapt: bool,
    multi_precision: bool,
) -> _State:
    step = _Step(param, master, multi_precision)
    grad = step.like_weights("grad", grad)
    mean = step.average("moment1", moment1, grad, beta1)
    square = step.average("moment2", moment2, grad * grad, beta2)
    deviation = op.sqrt(square / (1 - step.number(beta2_pow))) + epsilon
    change = mean / (1 - step.number(beta1_pow)) / deviation + step.weights * weight_decay
    if weight_decay > 0 or always_adapt:
        size, length = _norm(step.weights), _norm(change)
        change = change * select((size > 0) & (length > 0), size / length, 1)
    powers = (beta1_pow, beta1_pow * beta1), (beta2_pow, beta2_pow * beta2)
    weights = step.weights - change * step.number(learning_rate)
    return step.results(weights, (moment1, mean), (moment2, square), *powers, skip=skip_update)
# fmt: on


def _norm(x: Value) -> Value:
    return op.sqrt(op.sum(x * x))


@composite("clip_by_norm")
@in_float32
def clip_by_norm(x: Value, max_norm: float) -> Value:
    if max_norm <= 0:
        raise OpError(f"'max_norm' must be positive, not {max_norm}")
    return x * (max_norm / at_least(_norm(x), max_norm))
