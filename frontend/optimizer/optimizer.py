"""What all optimizers share: parameter groups, the learning rate, clipping, decay and state."""

from __future__ import annotations

import copy
import importlib
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias, cast

import numpy as np

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError

from .. import _C_ops
from .._lacking import RefusesUnknownNames, refuse_options
from ..autograd.gradients import grad
from ..core.engine import has_had_backward
from ..core.names import unique_name
from ..core.state import beside_program, modes, state
from ..core.tensor import Tensor, wrap
from ..framework.dtype import DTypeLike, as_dtype
from ..nn.clip import Limit, ParamsGrads, clip_later
from ..regularizer import L1Decay, L2Decay
from ..tensor._arguments import Name, converted
from .fusion import is_elementwise, run_fused
from .lr import LRScheduler

Penalty: TypeAlias = Callable[[Tensor], Tensor]
Decay: TypeAlias = float | Penalty | None
Clip: TypeAlias = Callable[[ParamsGrads], ParamsGrads] | None
Options: TypeAlias = dict[str, Any]
"""Those of a group of parameters, by the names of the optimizer's arguments."""
Parameters: TypeAlias = Iterable[Tensor | Options] | None

_SCHEDULER, _MASTERS = "LR_Scheduler", "master_weights"
_MASTER_SUFFIX = "_fp32_master_0"
_NOTHING_TO_TRAIN = "minimize: no gradient of the loss reaches any parameter that is trained"
_OWN_OPTIONS = frozenset(("regularizer", "need_clip", "optimize_attr", "_optimize_attr"))
_HALVES = (dtypes.float16, dtypes.bfloat16)


def warn_of_no_step() -> None:
    """No error, for a step of training may well take a branch without these parameters."""
    warnings.warn(f"{_NOTHING_TO_TRAIN}, so nothing changes", stacklevel=3)


def own_option(parameter: Tensor, name: str) -> Any:
    """What was set on this one parameter, or None."""
    return vars(parameter).get(name)


def _own_settings(parameter: Tensor) -> Options:
    return own_option(parameter, "_optimize_attr") or own_option(parameter, "optimize_attr") or {}


def _as_penalty(decay: Decay) -> Penalty | None:
    return decay if callable(decay) else L2Decay(decay) if decay else None


def option(name: str) -> Any:
    """An attribute that is one of the optimizer's options. Setting it counts from the next step."""

    def read(self: Optimizer) -> Any:
        return self._defaults[name]

    def assign(self: Optimizer, value: object) -> None:
        vars(self).setdefault("_defaults", {})[name] = value  # It may come before `__init__`.

    return property(read, assign)


class _Group(Options):
    """Some parameters, and the options that differ for them. The others are the optimizer's."""

    defaults: Options

    def __missing__(self, name: str) -> Any:
        return self.defaults[name]


class Optimizer(RefusesUnknownNames):
    """The base of the optimizers.

    `parameters` are tensors, or dicts of `params` and the options that differ for them.

    A group's `learning_rate` is a factor on the optimizer's. It is read once, and replaces that of
    each parameter's `ParamAttr`, as the group's `weight_decay` replaces its regularizer.
    """

    _grad_clip = option("grad_clip")
    _groups_replace_regularizers = True

    def __init__(
        self,
        learning_rate: float | LRScheduler,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: Clip = None,
        name: Name = None,
        multi_precision: bool = False,
        **options: Any,
    ) -> None:
        if isinstance(parameters, Tensor | dict):
            raise TypeError(
                "parameters must be a list of Tensors or of dicts, as layer.parameters() is"
            )
        if parameters is None and state.recorder is None:
            raise OpError("in eager mode an optimizer needs parameters=layer.parameters()")
        self._defaults = {
            "weight_decay": weight_decay,
            "grad_clip": grad_clip,
            "learning_rate": 1.0,
            **options,
        }
        self._multi_precision, self._name = multi_precision, name
        self._groups: list[_Group] = []
        self._parameter_list: list[Tensor] | None = None if parameters is None else []
        self._options_by_id: dict[int, Options] = {}
        for item in parameters or ():
            if isinstance(item, dict):
                self._add_param_group(item)
            else:
                self._add_parameter(item, {})
        self._prepared: set[int] = set()
        """The parameters that a subclass's `_create_accumulators` has seen."""
        self._accumulators: defaultdict[str, dict[str, Tensor]] = defaultdict(dict)
        """By kind, and then by the key of the parameter, or by the name of its master."""
        self._master_weights: dict[str, Tensor] = {}
        self._keys: dict[int, str] = {}
        self._loaded: dict[str, Any] = {}
        """State from `set_state_dict` for accumulators that are not made yet."""
        self._owners: dict[str, Tensor] = {}
        self._rate = wrap(np.zeros((), np.float64))
        self._rate.name = unique_name("learning_rate")
        self._learning_rate: float | LRScheduler = 0.0
        if isinstance(learning_rate, LRScheduler):
            self.set_lr_scheduler(learning_rate)
        else:
            self.set_lr(learning_rate)

    def _add_param_group(self, param_group: Options) -> None:
        group, members = _Group(param_group), param_group["params"]
        group["params"] = [members] if isinstance(members, Tensor) else list(members)
        group.defaults = self._defaults
        self._groups.append(group)
        for parameter in group["params"]:
            self._add_parameter(parameter, group)
            factor = {"learning_rate": group["learning_rate"]}
            parameter.optimize_attr = _own_settings(parameter) | factor
            if self._groups_replace_regularizers:
                parameter.regularizer = None

    def _add_parameter(self, parameter: object, group: Options) -> None:
        if not isinstance(parameter, Tensor):
            raise TypeError(f"a parameter must be a Tensor, not {type(parameter).__name__}")
        if id(parameter) not in self._options_by_id and self._parameter_list is not None:
            self._options_by_id[id(parameter)] = group
            self._parameter_list.append(parameter)

    @property
    def _param_groups(self) -> list[Any] | None:
        """As in Paddle, the parameters themselves if they were not given in groups."""
        return self._groups or self._parameter_list

    @property
    def regularization(self) -> Penalty | None:
        """The penalty of the parameters that have none of their own."""
        return _as_penalty(self._defaults["weight_decay"])

    @regularization.setter
    def regularization(self, decay: Decay) -> None:
        self._defaults["weight_decay"] = decay

    def get_lr(self) -> float:
        """The learning rate, as it is now."""
        rate = self._learning_rate
        return rate() if isinstance(rate, LRScheduler) else rate

    def set_lr(self, value: float) -> None:
        """Change a learning rate that follows no scheduler."""
        if isinstance(self._learning_rate, LRScheduler):
            raise RuntimeError("the learning rate follows a scheduler, and cannot be set")
        self._learning_rate = float(value)
        self._refresh_rate()

    def set_lr_scheduler(self, scheduler: LRScheduler) -> None:
        """From now on the learning rate follows this scheduler."""
        self._learning_rate = scheduler
        scheduler._followers.add(self)
        self._refresh_rate()

    def _refresh_rate(self) -> None:
        """The rate is a tensor, so that a program that holds the step reads the current one."""
        if state.recorder is not None and not state.recorder.is_static_mode:
            self._rate.set_value(self.get_lr())  # Each compiled call must repeat it.
        elif (rate := self.get_lr()) != self._rate._data:
            with modes(recorder=None):
                self._rate.set_value(rate)

    def clear_grad(self, set_to_zero: bool = True) -> None:
        """Zero the gradients of all parameters, or else drop them."""
        for parameter in self._parameter_list or ():
            parameter.clear_gradient(set_to_zero)

    clear_gradients = clear_grad

    def zero_grad(self, set_to_none: bool = True) -> None:
        """`clear_grad`, with PyTorch's name and default."""
        self.clear_grad(not set_to_none)

    def step(self) -> None:
        """Update each parameter that has a gradient."""
        if state.recorder is not None and state.recorder.is_static_mode:
            raise state.recorder.refuse("optimizer.step() in static mode", "use minimize(loss)")
        self._apply(self._with_gradients(self._parameter_list or ()))

    @staticmethod
    def _with_gradients(parameters: Iterable[Tensor]) -> ParamsGrads:
        return [(p, p.grad) for p in parameters if not p.stop_gradient and p.grad is not None]

    def minimize(
        self,
        loss: Tensor,
        startup_program: object = None,
        parameters: Sequence[Tensor] | None = None,
        no_grad_set: Iterable[Tensor | str] | None = None,
    ) -> tuple[list[Any], ParamsGrads]:
        """In static mode, add the backward and the step to the program.

        Otherwise, take the step with the gradients that `loss.backward()` has left. If it was
        not called, compute them for this step alone.
        """
        if not (params_grads := self.backward(loss, startup_program, parameters, no_grad_set)):
            warn_of_no_step()
        return self.apply_gradients(params_grads), params_grads

    def backward(
        self,
        loss: Tensor,
        startup_program: object = None,
        parameters: Sequence[Tensor] | None = None,
        no_grad_set: Iterable[Tensor | str] | None = None,
        callbacks: None = None,
    ) -> ParamsGrads:
        """The first half of `minimize`: each parameter with its gradient."""
        refuse_options("backward", callbacks=callbacks)
        parameters = self._parameter_list if parameters is None else parameters
        if state.recorder is not None and state.recorder.is_static_mode:
            backward = importlib.import_module("..static.backward", __package__)
            if parameters is None:
                parameters = cast(Any, state.recorder).program.all_parameters()
            if not (found := backward.append_backward(loss, parameters)):
                raise OpError(_NOTHING_TO_TRAIN)
        else:
            found = self._gradients_of(loss, list(parameters or ()))
        left_out = {each if isinstance(each, str) else each.name for each in no_grad_set or ()}
        return [(p, g) for p, g in found if g is not None and p.name not in left_out]

    def apply_gradients(self, params_grads: ParamsGrads) -> list[Any]:
        """The second half of `minimize`: a step with these gradients. It gives no ops."""
        self._apply(params_grads)
        return []

    def _gradients_of(self, loss: Tensor, parameters: Sequence[Tensor]) -> ParamsGrads:
        found = self._with_gradients(parameters)
        if not isinstance(loss, Tensor):
            return found
        trained = [parameter for parameter in parameters if not parameter.stop_gradient]
        if state.recorder is not None:
            if (training := state.recorder.training).has_had_backward(loss, in_part=bool(found)):
                return found
            gradients = training.gradients_for_one_step(loss, trained, [g for _, g in found])
        # `clear_grad` leaves zeros, so then only the graph shows whether a backward has run.
        elif any(g._data.any() for _, g in found) or has_had_backward(loss, in_part=bool(found)):
            return found
        else:
            gradients = grad(loss, trained, retain_graph=True, allow_unused=True)
        computed = zip(trained, gradients)
        if not (pairs := [(p, g) for p, g in computed if g is not None] or found):
            raise OpError(_NOTHING_TO_TRAIN)
        return pairs

    def _apply(self, params_grads: ParamsGrads) -> None:
        """Clip, add the weight decay, and update."""
        if (recorder := state.recorder) is not None and recorder.is_static_mode:
            # `Executor.run` calls it. On the tensor, it lasts as long as any program that reads it.
            cast(Any, self._rate)._refresh, recorder = self._refresh_rate, None
        if recorder is None or not recorder.schedules.follow(self):
            self._refresh_rate()
        by_clip: dict[Clip, list[tuple[Tensor, Tensor]]] = {}
        for pair in params_grads:
            if recorder is not None:
                recorder.watch_attributes(pair[0], _OWN_OPTIONS)
            by_clip.setdefault(self._options(pair[0])["grad_clip"], []).append(pair)
        with modes(grad_enabled=False, autocast=None):
            for clip, pairs in by_clip.items():
                for parameter, gradient, limit in clip_later(clip, pairs):
                    self._step_one(parameter, gradient, limit)
            self._finish_update(None, params_grads)

    def _step_one(self, parameter: Tensor, gradient: Tensor, limit: Limit | None) -> None:
        options, rate = self._options_now(parameter), self._create_param_lr((parameter, gradient))
        penalty, decay, term = self._penalty(parameter, options), None, None
        if isinstance(penalty, L1Decay | L2Decay) and type(penalty) in (L1Decay, L2Decay):
            decay = type(penalty), penalty.coeff
        elif penalty is not None:  # It may be anything, and so is computed apart.
            term = penalty(parameter)

        is_stock = type(self)._append_optimize_op is Optimizer._append_optimize_op
        if not is_stock:
            beside_program(self._prepare, parameter)

        def update() -> None:
            total = gradient if limit is None else limit.function(gradient, *limit.args)
            if penalty is not None:
                total = total + (penalty(parameter) if term is None else term)
            if is_stock:
                self._update(parameter, total, rate, options)
            else:
                self._append_optimize_op(None, (parameter, total))

        clipping = () if limit is None else (limit.function, *limit.args)
        given = gradient, rate, term, options, *(decay or ()), *clipping
        is_fusable = is_stock and is_elementwise(self._update)
        if not (is_fusable and run_fused(update, self, parameter, given)):
            update()

    def _options_now(self, parameter: Tensor) -> Options:
        """With those that a user's functions decide in each step."""
        return self._options(parameter)

    def _options(self, parameter: Tensor) -> Options:
        options = self._defaults | self._options_by_id.get(id(parameter), {})
        options.pop("params", None)
        return options

    def _penalty(self, parameter: Tensor, options: Options) -> Penalty | None:
        return _as_penalty(own_option(parameter, "regularizer") or options["weight_decay"])

    def _update(self, parameter: Tensor, gradient: Tensor, rate: Tensor, options: Options) -> None:
        raise NotImplementedError(f"{type(self).__name__} must define step or _append_optimize_op")

    def _descend(self, parameter: Tensor, rate: Tensor, direction: Tensor) -> None:
        master = self._master(parameter)
        _C_ops.sgd_(parameter, rate, direction, master, master is not None)

    # What a subclass that was written for Paddle defines and calls. There is no `block`.

    def _create_accumulators(self, block: None, parameters: Sequence[Tensor]) -> None:
        pass

    def _append_optimize_op(self, block: None, param_and_grad: tuple[Tensor, Tensor]) -> None:
        options = self._options_now(param_and_grad[0])
        self._update(*param_and_grad, self._create_param_lr(param_and_grad), options)

    def _finish_update(self, block: None, parameters_and_grads: ParamsGrads) -> None:
        pass

    def _prepare(self, parameter: Tensor) -> None:
        if id(parameter) not in self._prepared:
            self._prepared.add(id(parameter))
            self._create_accumulators(None, [parameter])

    def _create_param_lr(self, param_and_grad: tuple[Tensor, Tensor]) -> Tensor:
        factor = _own_settings(param_and_grad[0]).get("learning_rate", 1.0)
        return self._rate if factor == 1 else self._rate * factor

    def _add_accumulator(
        self,
        name: str,
        param: Tensor,
        dtype: DTypeLike = None,
        fill_value: float = 0.0,
        shape: Sequence[int] | None = None,
    ) -> Tensor:
        return self._accumulator(name, param, fill_value, shape, dtype)

    def _get_accumulator(self, name: str, param: Tensor) -> Tensor:
        if self._accumulator_key(param) not in self._accumulators.get(name, ()):
            raise OpError(f"{param.name} has no accumulator {name!r} yet")
        return self._accumulator(name, param)

    def _key_of(self, parameter: Tensor) -> str:
        """Its name when it was first seen. Of several with one name, each has a key of its own."""
        if id(parameter) not in self._keys:
            beside_program(self._give_key, parameter)
        return self._keys[id(parameter)]

    def _give_key(self, parameter: Tensor) -> None:
        key = parameter.name
        key = f"{key}@{len(self._owners)}" if key in self._owners else key
        self._keys[id(parameter)], self._owners[key] = key, parameter

    def _accumulator_key(self, parameter: Tensor) -> str:
        suffix = "" if self._master(parameter) is None else _MASTER_SUFFIX
        return self._key_of(parameter) + suffix

    def _all_accumulators(self) -> list[Tensor]:
        return [each for of_kind in self._accumulators.values() for each in of_kind.values()]

    def _master(self, parameter: Tensor) -> Tensor | None:
        """With `multi_precision`, the float32 weights of a 16-bit parameter."""
        if not self._multi_precision or parameter.dtype not in _HALVES:
            return None
        return beside_program(self._find_master, parameter)

    def _find_master(self, parameter: Tensor) -> Tensor:
        if (key := self._key_of(parameter)) not in self._master_weights:
            master = self._master_weights[key] = converted(parameter, dtypes.float32)
            master.name = parameter.name + _MASTER_SUFFIX
            if key in self._loaded.get(_MASTERS, ()):
                master.set_value(self._loaded[_MASTERS].pop(key))
        return self._master_weights[key]

    def _accumulator(
        self,
        kind: str,
        parameter: Tensor,
        start: float = 0.0,
        shape: Sequence[int] | None = None,
        dtype: DTypeLike = None,
    ) -> Tensor:
        return beside_program(self._find_accumulator, kind, parameter, start, shape, dtype)

    def _find_accumulator(
        self,
        kind: str,
        parameter: Tensor,
        start: float,
        shape: Sequence[int] | None,
        dtype: DTypeLike,
    ) -> Tensor:
        if (key := self._accumulator_key(parameter)) not in self._accumulators[kind]:
            dtype = as_dtype(
                dtype, dtypes.float32 if parameter.dtype in _HALVES else parameter.dtype
            )
            made = wrap(np.full(parameter._meta.shape if shape is None else shape, start, dtype))
            master = self._master(parameter)
            made.name = f"{(parameter if master is None else master).name}_{kind}_0"
            if made.name in self._loaded:
                made.set_value(self._loaded.pop(made.name))
            self._accumulators[kind][key] = made
        return self._accumulators[kind][key]

    def state_dict(self) -> dict[str, Any]:
        """The accumulators, named after their parameters, and the scheduler's state."""
        found = self._loaded | {each.name: each for each in self._all_accumulators()}
        if self._master_weights:
            found[_MASTERS] = found.get(_MASTERS, {}) | self._master_weights
        if isinstance(self._learning_rate, LRScheduler):
            found[_SCHEDULER] = self._learning_rate.state_dict()
        return found

    def set_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        """Resume from a `state_dict`."""
        given = {key: value for key, value in state_dict.items() if key != _SCHEDULER}
        if self._parameter_list is not None:
            prefixes = (_MASTERS, *(f"{parameter.name}_" for parameter in self._parameter_list))
            if stray := [key for key in given if not key.startswith(prefixes)]:
                raise OpError(
                    f"the optimizer has no parameter for {stray[0]!r}. State goes by "
                    "name, so make the layers in the same order, in a new process or under "
                    "utils.unique_name.guard()"
                )
        if isinstance(self._learning_rate, LRScheduler) and _SCHEDULER in state_dict:
            self._learning_rate.set_state_dict(state_dict[_SCHEDULER])
        with modes(recorder=None):
            self._loaded = loaded = copy.deepcopy(given)
            for accumulator in self._all_accumulators():
                if accumulator.name in loaded:
                    accumulator.set_value(loaded.pop(accumulator.name))
            for key, master in self._master_weights.items():
                if key in loaded.get(_MASTERS, ()):
                    master.set_value(loaded[_MASTERS].pop(key))
