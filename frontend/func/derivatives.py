"""`grad`, `grad_and_value`, `vjp` and `jvp`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import ml_dtypes
import numpy as np

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.meta import compatible
from xdsl_pir.passes.forward_mode.pylayers import NotLinearError

from .. import _C_ops
from ..autograd.functional import probe_for, pulled, pushed, variables, variables_for
from ..autograd.gradients import grad as reverse_grad
from ..core import nest
from ..core.engine import leaves_read_since
from ..core.state import modes, recordable, state
from ..core.tensor import Tensor
from ..jit.origins import located
from .staging import Function, misuse, named_after, staged

ArgNums = int | tuple[int, ...]


def floating_leaves(value: Any, owner: str, role: str) -> list[Tensor]:
    """The tensors of a nest that may hold nothing else."""
    if (items := nest.children(value)) is not None:
        return [leaf for item in items.values() for leaf in floating_leaves(item, owner, role)]
    if isinstance(value, Tensor) and value.dtype in dtypes.DIFFERENTIABLE:
        return [value]
    found = f"a tensor of {value.dtype.name}" if isinstance(value, Tensor) else type(value).__name__
    raise misuse(f"{owner}: each {role} must be a floating-point Tensor, not {found}")


def with_chosen(
    func: Function, argnums: ArgNums, args: Sequence[Any], kwargs: dict[str, Any], owner: str
) -> tuple[Function, tuple[Any, ...]]:
    """`func` as a function of the arguments in `argnums` alone, and those arguments."""
    numbers = nest.as_list(argnums)
    if not numbers or not all(isinstance(n, int) and -len(args) <= n < len(args) for n in numbers):
        raise misuse(
            f"{owner}: argnums is {argnums!r}, but there are {len(args)} positional arguments"
        )
    if len(positions := [n % len(args) for n in numbers]) != len(set(positions)):
        raise misuse(f"{owner}: argnums names an argument twice: {argnums!r}")

    def of_chosen(*chosen: Any) -> Any:
        given = dict(zip(positions, chosen))
        return recordable(func)(*(given.get(at, arg) for at, arg in enumerate(args)), **kwargs)

    return of_chosen, tuple(args[at] for at in positions)


class Evaluation:
    """One call of a function, on variables that stand for its primals."""

    def __init__(
        self,
        func: Function,
        primals: tuple[Any, ...],
        has_aux: bool,
        owner: str,
        tangents: Sequence[Tensor] | None = None,
    ) -> None:
        self.primals, self.recorder, records = primals, state.recorder, state.grad_enabled
        leaves = floating_leaves(primals, owner, "input")
        with modes(grad_enabled=True):
            if tangents is None:
                self.inputs, self.tangents = variables(leaves), []
            else:
                self.inputs, self.tangents = variables_for(leaves, tangents)
            # The function gets copies, so that it may change its arguments in place.
            copies = map(_C_ops.assign, self.inputs)
            returned = recordable(func)(*nest.with_leaves(primals, Tensor, copies))
        if has_aux and not (isinstance(returned, tuple) and len(returned) == 2):
            raise misuse(f"{owner}: with has_aux=True the function must return (output, aux)")
        self._returned, self._aux = returned if has_aux else (returned, None)
        self.outputs = floating_leaves(self._returned, owner, "output")
        self.is_tracked = records and (self.recorder is not None or self._has_outer_history())
        """Whether something around the transformation may differentiate what it gives."""

    def _has_outer_history(self) -> bool:
        reached = leaves_read_since(-1, [*self.outputs, *nest.leaves(self._aux, Tensor)])
        return not {*map(id, reached)} <= {*map(id, self.inputs)}

    def _released(self, value: Any) -> Any:
        return value if self.is_tracked else nest.map_leaves(value, Tensor, Tensor.detach)

    @property
    def returned(self) -> Any:
        return self._released(self._returned)

    @property
    def aux(self) -> Any:
        return self._released(self._aux)

    def keeps_graph(self, seeds: Sequence[Tensor] = ()) -> bool:
        has_history = self.is_tracked or not all(seed.stop_gradient for seed in seeds)
        return state.grad_enabled and has_history

    def gradients(self, seeds: Sequence[Tensor] | None) -> tuple[Any, ...]:
        """One for each primal, in its form."""
        keeps = self.keeps_graph(seeds or ())

        def backward(*given: Tensor) -> list[Tensor]:
            return pulled(self.outputs, self.inputs, given or None, create_graph=keeps)

        if state.recorder is not None and seeds and self.inputs:
            found = state.recorder.transforms.backward_from(self.inputs[0], backward, seeds)
        else:
            found = backward(*seeds or ())
        return nest.with_leaves(self.primals, Tensor, found)


def _matching(given: Any, like: Any, owner: str, role: str) -> list[Tensor]:
    """The tensors of a nest that must have the form of another, in the other's order."""
    items, expected = nest.children(given), nest.children(like)
    if items is not None and expected is not None and items.keys() == expected.keys():
        return [x for key in expected for x in _matching(items[key], expected[key], owner, role)]
    if (
        isinstance(given, Tensor)
        and isinstance(like, Tensor)
        and compatible(given._meta, like._meta)
    ):
        return [given]
    found, wanted = (nest.map_leaves(x, Tensor, lambda t: str(t._meta)) for x in (given, like))
    raise misuse(f"{owner}: the {role} must be like {wanted}, but is {found}")


def _value_and_gradient(
    func: Function, argnums: ArgNums, has_aux: bool, owner: str, args: Any, kwargs: Any
) -> tuple[Any, Evaluation]:
    call = Evaluation(*with_chosen(func, argnums, args, kwargs, owner), has_aux, owner)
    value = call.returned
    if not isinstance(value, Tensor) or value.ndim or value.dtype in dtypes.COMPLEXES:
        found = value._meta if isinstance(value, Tensor) else type(value).__name__
        raise misuse(f"{owner}: the function must return a real 0-D tensor, not {found}")
    gradients = call.gradients(None)
    return gradients[0] if isinstance(argnums, int) else gradients, call


def grad(func: Function, argnums: ArgNums = 0, has_aux: bool = False) -> Function:
    """The gradient of a function that gives one number, by the arguments in `argnums`.

    With `has_aux` the function gives `(number, aux)`, and this one `(gradient, aux)`.
    """

    @named_after(func, "grad")
    def gradient(*args: Any, **kwargs: Any) -> Any:
        found, call = _value_and_gradient(func, argnums, has_aux, "grad", args, kwargs)
        return (found, call.aux) if has_aux else found

    return gradient


def grad_and_value(func: Function, argnums: ArgNums = 0, has_aux: bool = False) -> Function:
    """As `grad`, but gives `(gradient, value)`, or with `has_aux` `(gradient, (value, aux))`."""

    @named_after(func, "grad_and_value")
    def both(*args: Any, **kwargs: Any) -> Any:
        found, call = _value_and_gradient(func, argnums, has_aux, "grad_and_value", args, kwargs)
        return found, (call.returned, call.aux) if has_aux else call.returned

    return both


def vjp(func: Function, *primals: Any, has_aux: bool = False) -> tuple[Any, ...]:
    """`func(*primals)`, a function from its cotangents to those of the primals, and any aux."""
    call = Evaluation(func, primals, has_aux, "vjp")

    def pull_back(
        cotangents: Any, retain_graph: bool = True, create_graph: bool | None = None
    ) -> Any:
        """The graph always stays, whatever `retain_graph` says."""
        if state.recorder is not None and state.recorder is not call.recorder:
            raise state.recorder.refuse("the function of an earlier vjp", "call vjp in here too")
        seeds = _matching(cotangents, call.returned, "vjp", "cotangent")
        with modes(grad_enabled=state.grad_enabled if create_graph is None else create_graph):
            return call.gradients(seeds)

    return (call.returned, pull_back, call.aux) if has_aux else (call.returned, pull_back)


def jvp(
    func: Function, primals: Any, tangents: Any, *, strict: bool = False, has_aux: bool = False
) -> tuple[Any, ...]:
    """`func(*primals)`, the product of its Jacobian with the tangents, and any aux.

    With `strict`, an output that does not depend on the primals is an error.
    """
    if not isinstance(primals, tuple):
        raise misuse(f"jvp: primals must be a tuple, not {type(primals).__name__}")

    def with_tangents(primals: Any, tangents: Any) -> Any:
        return forward(func, primals, tangents, has_aux, "jvp", strict=strict)

    return staged(named_after(func, "jvp")(with_tangents))(primals, tangents)


def forward(
    func: Function, primals: Any, tangents: Any, has_aux: bool, owner: str, *, strict: bool = False
) -> tuple[Any, ...]:
    """`jvp` in a recording, and its definition by reverse mode outside one."""
    floating_leaves(primals, owner, "input")
    seeds = _matching(tangents, primals, owner, "tangent")
    call = Evaluation(func, primals, has_aux, owner, seeds)
    for index, output in enumerate(call.outputs if strict else ()):
        if output.stop_gradient or _is_unused(output, call.inputs):
            raise misuse(f"{owner}: output {index} does not depend on the primals, and strict=True")
    if state.recorder is None:
        _check_linear(call)
    keeps = call.keeps_graph(seeds)
    with modes(grad_enabled=True):
        found = pushed(call.outputs, call.inputs, call.tangents, create_graph=keeps)
    products = nest.with_leaves(call.returned, Tensor, found)
    return (call.returned, products, call.aux) if has_aux else (call.returned, products)


def _is_unused(output: Tensor, inputs: list[Tensor]) -> bool:
    if state.recorder is None:
        found = reverse_grad(output, inputs, retain_graph=True, allow_unused=True)
    else:
        found = state.recorder.gradients([output], [None], inputs, (), False, as_zeros=True)
    return all(gradient is None for gradient in found)


def _check_linear(call: Evaluation) -> None:
    """A backward that cannot be recorded has no ops to go by, so it is tried at two scales."""
    probes, factor = [probe_for(y) for y in call.outputs], -64
    once, scaled = (
        pulled(call.outputs, call.inputs, [probe * k for probe in probes], create_graph=False)
        for k in (1, factor)
    )
    for a, b in zip(once, scaled):
        slack = float(ml_dtypes.finfo(a.dtype).eps) ** 0.5
        expected, found = (x._data.astype(np.complex128) for x in (a * factor, b))
        scale = np.abs(expected[np.isfinite(expected)]).max(initial=0)
        if not np.allclose(found, expected, slack, slack * scale, equal_nan=True):
            cause = "a PyLayer's backward is not linear in the gradients that it takes"
            raise NotLinearError(
                located(f"there is no forward derivative: {cause}; use reverse mode")
            )
