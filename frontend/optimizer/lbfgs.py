"""L-BFGS, on one flat array of all parameters."""

from __future__ import annotations

import copy
import warnings
from collections.abc import Callable, Mapping
from typing import Any, NoReturn

import numpy as np

from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.errors import OpError

from ..core import nest
from ..core.state import modes, refuse_if_recording
from ..core.tensor import Tensor, wrap
from ..tensor._arguments import Name
from ._line_search import Trial, WolfeSearch
from .lr import LRScheduler
from .optimizer import Clip, Decay, Optimizer, Parameters

_LEAST_CURVATURE = 1e-10


def _dot(x: Array, y: Array) -> Any:
    return (x * y).sum()  # Pairwise, and the same for any number of threads, unlike BLAS.


class LBFGS(Optimizer):
    """A quasi-Newton method, which estimates the curvature from its last `history_size` steps.

    One `step(closure)` takes up to `max_iter` such steps. `line_search_fn` is None, for steps of a
    fixed length, or "strong_wolfe". As in Paddle, it neither clips nor decays.
    """

    def __init__(
        self,
        learning_rate: float | LRScheduler = 1.0,
        max_iter: int = 20,
        max_eval: int | None = None,
        tolerance_grad: float = 1e-07,
        tolerance_change: float = 1e-09,
        history_size: int = 100,
        line_search_fn: str | None = None,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: Clip = None,
        name: Name = None,
    ) -> None:
        super().__init__(learning_rate, parameters, name=name)
        if weight_decay or grad_clip:
            message = "LBFGS applies no weight_decay or grad_clip; add a penalty to the loss"
            warnings.warn(message, stacklevel=3)
        self.max_iter, self.max_eval = max_iter, max_iter * 5 // 4 if max_eval is None else max_eval
        self.tolerance_grad, self.tolerance_change = tolerance_grad, tolerance_change
        self.history_size, self.line_search_fn = history_size, line_search_fn
        self.state: dict[str, Any] = {}
        """By Paddle's keys. `old_sk` has past steps, and `old_yk` how each changed the gradient."""

    @property
    def learning_rate(self) -> float:
        """The length of the step that is tried first."""
        return self.get_lr()

    @learning_rate.setter
    def learning_rate(self, rate: float) -> None:
        self.set_lr(rate)

    @property
    def _params(self) -> list[Tensor]:
        return self._parameter_list or []

    def _position(self) -> Array:
        return np.concatenate([parameter._data.ravel() for parameter in self._params])

    def _move_to(self, position: Array) -> None:
        ends = np.cumsum([parameter._data.size for parameter in self._params])
        for parameter, part in zip(self._params, np.split(position, ends[:-1])):
            parameter.set_value(part.reshape(parameter.shape))

    def _evaluate(self, closure: Callable[[], Any]) -> tuple[Any, Array]:
        with modes(grad_enabled=True):
            loss = closure()
        parts = (np.zeros_like(p._data) if p.grad is None else p.grad._data for p in self._params)
        return loss, np.concatenate([part.ravel() for part in parts])

    def _learn_from_last_step(self, gradient: Array) -> None:
        state = self.state
        step, change = state["d"]._data * state["alpha"], gradient - state["prev_flat_grad"]._data
        if (curvature := _dot(change, step)) > _LEAST_CURVATURE:
            for key, news in (("old_sk", step), ("old_yk", change), ("ro", 1 / curvature)):
                state[key] = [*state[key], wrap(np.asarray(news))][-self.history_size :]
            state["H_diag"] = wrap(np.asarray(curvature / _dot(change, change)))

    def _direction(self, gradient: Array) -> Array:
        """Minus the estimate of the inverse Hessian times the gradient, by the two loops."""
        columns = ([each._data for each in self.state[key]] for key in ("old_sk", "old_yk", "ro"))
        history, direction, shares = list(zip(*columns)), -gradient, []
        for step, change, weight in reversed(history):
            shares.append(_dot(step, direction) * weight)
            direction -= change * shares[-1]
        direction *= self.state["H_diag"]._data
        for step, change, weight in history:
            direction += step * (shares.pop() - _dot(change, direction) * weight)
        return direction

    def _search(
        self, closure: Callable[[], Any], start: Trial, direction: Array, length: Any
    ) -> tuple[Trial, int]:
        """Move to a good point on the line. Gives it, and the number of evaluations."""
        origin = self._position()

        def try_length(length: Any) -> Trial:
            self._move_to(origin + direction * length)
            loss, gradient = self._evaluate(closure)
            return Trial(length, float(loss), gradient, _dot(gradient, direction))

        search = WolfeSearch(try_length, start, abs(direction).max())
        found = search.run(length)
        self._move_to(origin + direction * found.length)
        return found, search.trials

    def step(self, closure: Callable[[], Any]) -> Any:  # pyright: ignore[reportIncompatibleMethodOverride]
        """`closure()` clears the gradients, computes the loss, calls its backward, and gives it.

        Gives the loss from before the step.
        """
        refuse_if_recording("LBFGS.step()", "compile the closure, and call step() outside")
        if self.line_search_fn not in (None, "strong_wolfe"):
            raise OpError(f"line_search_fn is None or 'strong_wolfe', not {self.line_search_fn!r}")
        state, (first_loss, gradient) = self.state, self._evaluate(closure)
        earlier_evaluations = state.get("func_evals", 0)
        state.update(func_evals=earlier_evaluations + 1, n_iter=state.get("n_iter", 0))
        loss = float(first_loss)
        for left in reversed(range(self.max_iter)):
            if abs(gradient).max() <= self.tolerance_grad:
                break
            state["n_iter"] += 1
            length = self.get_lr()
            if "d" in state:
                self._learn_from_last_step(gradient)
            else:  # Nothing is known of the scale yet, so the first step is cautious.
                state.update(old_yk=[], old_sk=[], ro=[], H_diag=wrap(np.ones((), gradient.dtype)))
                length *= min(1.0, 1 / abs(gradient).sum())
            direction = self._direction(gradient)
            state.update(d=wrap(direction), prev_flat_grad=wrap(gradient), prev_loss=loss)
            state["alpha"] = float(length)
            start = Trial(0, loss, gradient, _dot(gradient, direction))
            if start.slope > -self.tolerance_change:
                break
            if self.line_search_fn is not None:
                (length, loss, gradient, _), count = self._search(closure, start, direction, length)
                state.update(alpha=float(length), func_evals=state["func_evals"] + count)
            else:
                self._move_to(self._position() + direction * length)
                if left:  # Otherwise the next call does it.
                    new_loss, gradient = self._evaluate(closure)
                    loss, state["func_evals"] = float(new_loss), state["func_evals"] + 1
            if (
                abs(direction * length).max() <= self.tolerance_change
                or abs(loss - start.loss) < self.tolerance_change
                or state["func_evals"] - earlier_evaluations >= self.max_eval
            ):
                break
        return first_loss

    def minimize(self, *args: Any, **kwargs: Any) -> NoReturn:
        """Refused: it must evaluate the loss at points of its own choice."""
        raise NotImplementedError("LBFGS evaluates the loss many times; call step(closure)")

    def state_dict(self) -> dict[str, Any]:
        """Under "state": the counts `n_iter` and `func_evals`, and the history."""
        return {"state": dict(self.state)}

    def set_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        """Resume from a `state_dict`."""
        self.state = nest.map_leaves(copy.deepcopy(dict(state_dict["state"])), np.ndarray, wrap)
        if "alpha" in self.state:
            self.state["alpha"] = float(self.state["alpha"])
