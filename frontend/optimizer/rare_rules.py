"""The update rules that fewer models use."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from xdsl_pir.ops import dtypes

from .. import _C_ops
from ..core.tensor import Tensor
from ..tensor._arguments import Name, converted
from .fusion import elementwise
from .optimizer import Clip, Decay, Optimizer, Options, Parameters, option
from .rules import Rate, _WithMoments


class Lamb(_WithMoments):
    """Adam with weight decay, whose step for each parameter is scaled to that one's norm."""

    _lamb_weight_decay, always_adapt = option("lamb_weight_decay"), option("always_adapt")
    _exclude_from_weight_decay_fn = option("exclude_from_weight_decay_fn")

    def __init__(
        self,
        learning_rate: Rate = 0.001,
        lamb_weight_decay: float = 0.01,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-06,
        parameters: Parameters = None,
        grad_clip: Clip = None,
        exclude_from_weight_decay_fn: Callable[[Tensor], bool] | None = None,
        multi_precision: bool = False,
        always_adapt: bool = False,
        name: Name = None,
    ) -> None:
        super().__init__(learning_rate, parameters, None, grad_clip, name, multi_precision)
        self._set_moments(beta1, beta2, epsilon)
        self._lamb_weight_decay, self.always_adapt = lamb_weight_decay, always_adapt
        self._exclude_from_weight_decay_fn = exclude_from_weight_decay_fn

    def _update(self, parameter: Tensor, gradient: Tensor, rate: Tensor, options: Options) -> None:
        excludes, master = options["exclude_from_weight_decay_fn"], self._master(parameter)
        mean, square = self._moments(parameter)
        power1, power2 = (self._power(beta, parameter, options) for beta in ("beta1", "beta2"))
        _C_ops.lamb_(
            parameter,
            gradient,
            rate,
            mean,
            square,
            power1,
            power2,
            master,
            None,
            0.0 if excludes and excludes(parameter) else options["lamb_weight_decay"],
            **{name: options[name] for name in ("beta1", "beta2", "epsilon", "always_adapt")},
            multi_precision=master is not None,
        )


class Adamax(_WithMoments):
    """Adam that divides by a decaying maximum of the gradient's magnitude."""

    def __init__(
        self,
        learning_rate: Rate = 0.001,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-08,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: Clip = None,
        name: Name = None,
    ) -> None:
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name)
        self._set_moments(beta1, beta2, epsilon)

    @elementwise
    def _update(self, parameter: Tensor, gradient: Tensor, rate: Tensor, options: Options) -> None:
        mean, peak = (self._accumulator(kind, parameter) for kind in ("moment", "inf_norm"))
        power, master = self._power("beta1", parameter, options), self._master(parameter)
        settings = options["beta1"], options["beta2"], options["epsilon"], master is not None
        _C_ops.adamax_(parameter, gradient, rate, mean, peak, power, master, *settings)
        power.scale_(options["beta1"])


class Adadelta(Optimizer):
    """Scales the gradient by the ratio of the recent steps' size to the recent gradients'."""

    _epsilon, _rho = option("epsilon"), option("rho")

    def __init__(
        self,
        learning_rate: Rate = 0.001,
        epsilon: float = 1e-06,
        rho: float = 0.95,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: Clip = None,
        name: Name = None,
    ) -> None:
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name)
        self._epsilon, self._rho = epsilon, rho

    @elementwise
    def _update(self, parameter: Tensor, gradient: Tensor, rate: Tensor, options: Options) -> None:
        grads, steps = (
            self._accumulator(f"_avg_squared_{x}", parameter) for x in ("grad", "update")
        )
        master = self._master(parameter)
        settings = options["rho"], options["epsilon"], master is not None
        _C_ops.adadelta_(parameter, gradient, grads, steps, rate, master, *settings)


class NAdam(_WithMoments):
    """Adam with Nesterov's momentum, which rises towards `beta1` at the pace `momentum_decay`."""

    _momentum_decay = option("momentum_decay")

    def __init__(
        self,
        learning_rate: Rate = 0.002,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-08,
        momentum_decay: float = 0.004,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: Clip = None,
        name: Name = None,
    ) -> None:
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name)
        self._set_moments(beta1, beta2, epsilon)
        self._momentum_decay = momentum_decay

    def _update(self, parameter: Tensor, gradient: Tensor, rate: Tensor, options: Options) -> None:
        kinds = ("momentum_decay_pow", "beta2_pow", "mu_product")
        clock, power, product = (self._accumulator(kind, parameter, 1.0) for kind in kinds)
        gradient, pace = converted(gradient, clock.dtype), options["momentum_decay"]
        mean, square = self._moved_moments(parameter, gradient, options)
        # Paddle raises `clock` to this power, which jumps to 0 once `clock` underflows.
        faded = self._accumulator("momentum_fade", parameter, 1.0).scale_(0.96**pace)
        faded.copy_(_C_ops.where(clock.scale_(0.96) > 1e-30, clock**pace, faded))
        shortfall = faded / 2
        now, ahead = (options["beta1"] * (1 - shortfall * by) for by in (1, 0.96**pace))
        product.multiply_(now)
        blend = mean * ahead / (1 - product * ahead) + gradient * (1 - now) / (1 - product)
        deviation = (square / (1 - power.scale_(options["beta2"]))).sqrt()
        self._descend(parameter, rate, blend / (deviation + options["epsilon"]))


class RAdam(_WithMoments):
    """Adam that damps its first steps, while the estimate of the variance is still poor."""

    def __init__(
        self,
        learning_rate: Rate = 0.001,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-08,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: Clip = None,
        name: Name = None,
    ) -> None:
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name)
        self._set_moments(beta1, beta2, epsilon)

    def _update(self, parameter: Tensor, gradient: Tensor, rate: Tensor, options: Options) -> None:
        kinds, beta2 = ("beta1_pow", "beta2_pow", "rho"), options["beta2"]
        power1, power2, lag = (self._accumulator(kind, parameter, 1.0) for kind in kinds)
        mean, square = self._moved_moments(parameter, converted(gradient, lag.dtype), options)
        mean = mean / (1 - power1.scale_(options["beta1"]))
        power2.scale_(beta2)
        # After t steps, `lag` is t * beta2**t / (1 - beta2**t).
        lag.copy_((lag * (beta2 - power2) + power2) / (1 - power2))
        limit = 2 / (1 - beta2) - 1
        samples = limit - 2 * lag  # As many as the moving average is worth.
        trust = (samples - 4) * (samples - 2) * limit / (samples * ((limit - 4) * (limit - 2)))
        factor = (trust.clip(0) * (1 - power2)).sqrt() / (square.sqrt() + options["epsilon"])
        self._descend(parameter, rate, _C_ops.where(samples > 5, mean * factor, mean))


class ASGD(Optimizer):
    """Descends by the mean of the last `batch_num` gradients."""

    _n = option("batch_num")

    def __init__(
        self,
        learning_rate: Rate = 0.001,
        batch_num: int = 1,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: Clip = None,
        multi_precision: bool = False,
        name: Name = None,
    ) -> None:
        if batch_num < 1:
            raise ValueError(f"batch_num must be positive, not {batch_num}")
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name, multi_precision)
        self._n = batch_num

    def _update(self, parameter: Tensor, gradient: Tensor, rate: Tensor, options: Options) -> None:
        kept, total = options["batch_num"], self._accumulator("d", parameter)
        past = self._accumulator("y", parameter, 0, [kept, *parameter._meta.shape])
        steps = self._accumulator("m", parameter, 0, [1], dtypes.int64)
        gradient, oldest = converted(gradient, total.dtype), steps % kept
        total.add_(gradient - past[oldest][0])
        past.index_put_([oldest], gradient[None])
        steps.copy_(steps + 1)
        self._descend(parameter, rate, total / steps[0].clip(max=kept))


class Rprop(Optimizer):
    """Goes by the gradient's sign alone, with a step length for each element.

    A length starts at `learning_rate`. It is multiplied by `etas[0]` when the sign changes, and by
    `etas[1]` when it stays.
    """

    _learning_rate_range, _etas = option("learning_rate_range"), option("etas")

    def __init__(
        self,
        learning_rate: float = 0.001,
        learning_rate_range: Sequence[float] = (1e-05, 50),
        parameters: Parameters = None,
        etas: Sequence[float] = (0.5, 1.2),
        grad_clip: Clip = None,
        multi_precision: bool = False,
        name: Name = None,
    ) -> None:
        low, high = learning_rate_range
        if not isinstance(learning_rate, int | float) or not 0 < low <= learning_rate <= high:
            raise ValueError(f"learning_rate must be a number in the positive range {low, high}")
        if not 0 < etas[0] < 1 < etas[1]:
            raise ValueError(f"etas must lie on either side of 1, and above 0, unlike {etas}")
        super().__init__(learning_rate, parameters, None, grad_clip, name, multi_precision)
        self._learning_rate_range, self._etas = learning_rate_range, etas
        self._initial_learning_rate = learning_rate

    def _update(self, parameter: Tensor, gradient: Tensor, rate: Tensor, options: Options) -> None:
        last = self._accumulator("prevs", parameter)
        lengths = self._accumulator("learning_rates", parameter, self._initial_learning_rate)
        gradient, (shrink, grow) = converted(gradient, last.dtype), options["etas"]
        turned, kept = gradient * last < 0, gradient * last > 0
        changed = _C_ops.where(
            turned, lengths * shrink, _C_ops.where(kept, lengths * grow, lengths)
        )
        lengths.copy_(changed.clip(*options["learning_rate_range"]))
        last.copy_(gradient.masked_fill(turned, 0))  # After a turn, it rests for a step.
        self._descend(parameter, _C_ops.full_like(rate, 1), last.sign() * lengths)
