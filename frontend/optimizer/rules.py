"""The update rules."""

from __future__ import annotations

from collections.abc import Callable

from .. import _C_ops
from .._lacking import refuse_options
from ..core.tensor import Tensor
from ..tensor._arguments import Name, converted
from .fusion import elementwise
from .lr import LRScheduler
from .optimizer import Clip, Decay, Optimizer, Options, Parameters, Penalty, option, own_option

Rate = float | LRScheduler


class SGD(Optimizer):
    """Descends by the gradient times the learning rate."""

    def __init__(
        self,
        learning_rate: Rate = 0.001,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: Clip = None,
        multi_precision: bool = False,
        name: Name = None,
    ) -> None:
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name, multi_precision)

    @elementwise
    def _update(self, parameter: Tensor, gradient: Tensor, rate: Tensor, options: Options) -> None:
        self._descend(parameter, rate, gradient)


class Momentum(Optimizer):
    """Descends by a decaying sum of the gradients."""

    _momentum, _use_nesterov = option("momentum"), option("use_nesterov")
    _rescale_grad = option("rescale_grad")

    def __init__(
        self,
        learning_rate: Rate = 0.001,
        momentum: float = 0.9,
        parameters: Parameters = None,
        use_nesterov: bool = False,
        weight_decay: Decay = None,
        grad_clip: Clip = None,
        multi_precision: bool = False,
        rescale_grad: float = 1.0,
        use_multi_tensor: bool = False,
        name: Name = None,
    ) -> None:
        super().__init__(
            learning_rate,
            parameters,
            weight_decay,
            grad_clip,
            name,
            multi_precision,
            momentum=momentum,
            use_nesterov=use_nesterov,
            rescale_grad=rescale_grad,
        )

    @elementwise
    def _update(self, parameter: Tensor, gradient: Tensor, rate: Tensor, options: Options) -> None:
        velocity, master = self._accumulator("velocity", parameter), self._master(parameter)
        _C_ops.momentum_(
            parameter,
            gradient,
            velocity,
            rate,
            master,
            options["momentum"],
            options["use_nesterov"],
            multi_precision=master is not None,
            rescale_grad=options["rescale_grad"],
        )


class _WithMoments(Optimizer):
    """Keeps moving averages of the gradient and of its square, with the decays beta1 and beta2."""

    _beta1, _beta2, _epsilon = option("beta1"), option("beta2"), option("epsilon")

    def _set_moments(self, beta1: float, beta2: float, epsilon: float) -> None:
        if not all(isinstance(beta, Tensor) or 0 <= beta < 1 for beta in (beta1, beta2)):
            raise ValueError(f"beta1 and beta2 must be in [0, 1), not {beta1} and {beta2}")
        self._beta1, self._beta2, self._epsilon = beta1, beta2, epsilon

    def _moments(self, parameter: Tensor) -> tuple[Tensor, Tensor]:
        return self._accumulator("moment1", parameter), self._accumulator("moment2", parameter)

    def _moved_moments(
        self, parameter: Tensor, gradient: Tensor, options: Options
    ) -> tuple[Tensor, Tensor]:
        mean, square = self._moments(parameter)
        mean.lerp_(gradient, 1 - options["beta1"])
        return mean, square.lerp_(gradient * gradient, 1 - options["beta2"])

    def _power(self, beta: str, parameter: Tensor, options: Options) -> Tensor:
        return self._accumulator(f"{beta}_pow_acc", parameter, options[beta], [1])


class Adam(_WithMoments):
    """Descends by the gradient's moving average, over the root of that of its square."""

    _amsgrad = option("amsgrad")

    def __init__(
        self,
        learning_rate: Rate = 0.001,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-08,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: Clip = None,
        lazy_mode: bool = False,
        multi_precision: bool = False,
        use_multi_tensor: bool = False,
        amsgrad: bool = False,
        name: Name = None,
    ) -> None:
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name, multi_precision)
        self._set_moments(beta1, beta2, epsilon)
        self._amsgrad = amsgrad

    @elementwise
    def _update(self, parameter: Tensor, gradient: Tensor, rate: Tensor, options: Options) -> None:
        self._step(_C_ops.adam_, parameter, gradient, rate, options)

    def _step(
        self,
        op: Callable[..., object],
        parameter: Tensor,
        gradient: Tensor,
        rate: Tensor,
        options: Options,
        **more: float,
    ) -> None:
        moments = self._moments(parameter)
        peak = self._accumulator("moment2_max", parameter) if options["amsgrad"] else None
        powers = [self._power(beta, parameter, options) for beta in ("beta1", "beta2")]
        master = self._master(parameter)
        more |= {name: options[name] for name in ("beta1", "beta2", "epsilon", "amsgrad")}
        op(
            parameter,
            gradient,
            rate,
            *moments,
            peak,
            *powers,
            master,
            multi_precision=master is not None,
            **more,
        )


class AdamW(Adam):
    """Adam whose weight decay shrinks the weights, and stays out of the moments."""

    _weight_decay = option("weight_decay")
    _groups_replace_regularizers = False

    def __init__(
        self,
        learning_rate: Rate = 0.001,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-08,
        parameters: Parameters = None,
        weight_decay: float = 0.01,
        use_lowprecision_moment: bool = False,
        lr_ratio: Callable[[Tensor], float] | None = None,
        apply_decay_param_fun: Callable[[str], bool] | None = None,
        grad_clip: Clip = None,
        lazy_mode: bool = False,
        multi_precision: bool = False,
        amsgrad: bool = False,
        name: Name = None,
    ) -> None:
        refuse_options("AdamW", use_lowprecision_moment=use_lowprecision_moment is not False)
        super().__init__(
            learning_rate,
            beta1,
            beta2,
            epsilon,
            parameters,
            weight_decay,
            grad_clip,
            multi_precision=multi_precision,
            amsgrad=amsgrad,
        )
        self._lr_ratio, self._apply_decay_param_fun = lr_ratio, apply_decay_param_fun

    def _penalty(self, parameter: Tensor, options: Options) -> Penalty | None:
        return own_option(parameter, "regularizer")

    def _options_now(self, parameter: Tensor) -> Options:
        decays = self._apply_decay_param_fun
        return self._options(parameter) | {
            "lr_ratio": self._lr_ratio(parameter) if self._lr_ratio else 1.0,
            "with_decay": not decays or bool(decays(parameter.name)),
        }

    @elementwise
    def _update(self, parameter: Tensor, gradient: Tensor, rate: Tensor, options: Options) -> None:
        self._step(
            _C_ops.adamw_,
            parameter,
            gradient,
            rate,
            options,
            lr_ratio=options["lr_ratio"],
            coeff=options["weight_decay"] or 0.0,
            with_decay=options["with_decay"],
        )


class Adagrad(Optimizer):
    """Divides the gradient by the root of the sum of all its squares so far."""

    _epsilon, initial_accumulator_value = option("epsilon"), option("initial_accumulator_value")

    def __init__(
        self,
        learning_rate: Rate,
        epsilon: float = 1e-06,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: Clip = None,
        name: Name = None,
        initial_accumulator_value: float = 0.0,
    ) -> None:
        super().__init__(
            learning_rate,
            parameters,
            weight_decay,
            grad_clip,
            epsilon=epsilon,
            initial_accumulator_value=initial_accumulator_value,
        )

    @elementwise
    def _update(self, parameter: Tensor, gradient: Tensor, rate: Tensor, options: Options) -> None:
        squares = self._accumulator("moment", parameter, options["initial_accumulator_value"])
        gradient = converted(gradient, squares.dtype)
        squares.add_(gradient * gradient)
        _C_ops.sgd_(parameter, rate, gradient / (squares.sqrt() + options["epsilon"]))


class RMSProp(Optimizer):
    """Divides the gradient by the root of a moving average of its square, or of its variance."""

    _rho, _epsilon = option("rho"), option("epsilon")
    _momentum, _centered = option("momentum"), option("centered")

    def __init__(
        self,
        learning_rate: Rate,
        rho: float = 0.95,
        epsilon: float = 1e-06,
        momentum: float = 0.0,
        centered: bool = False,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: Clip = None,
        name: Name = None,
    ) -> None:
        super().__init__(
            learning_rate,
            parameters,
            weight_decay,
            grad_clip,
            rho=rho,
            epsilon=epsilon,
            momentum=momentum,
            centered=centered,
        )

    @elementwise
    def _update(self, parameter: Tensor, gradient: Tensor, rate: Tensor, options: Options) -> None:
        step, squares, mean = (
            self._accumulator(kind, parameter) for kind in ("momentum", "mean_square", "mean_grad")
        )
        gradient = converted(gradient, step.dtype)
        spread = squares.lerp_(gradient * gradient, 1 - options["rho"])
        if options["centered"]:
            spread = spread - mean.lerp_(gradient, 1 - options["rho"]).square()
        scaled = gradient * converted(rate, step.dtype) / (spread + options["epsilon"]).sqrt()
        parameter.set_value(parameter - step.copy_(step * options["momentum"] + scaled))
