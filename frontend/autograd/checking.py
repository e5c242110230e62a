"""`gradcheck`: compares a backward with finite differences."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.errors import OpError, PirError

from ..core import generator, nest
from ..core.state import modes, refuse_if_recording
from ..core.tensor import Tensor, wrap
from .functional import pulled


class GradcheckError(PirError, AssertionError):
    """The backward and finite differences disagree."""


def _reals(array: Array) -> Array:
    """A flat view, in which a complex number is two."""
    return array.reshape(-1).view(array.real.dtype)


def _element(array: Array, flat: int) -> str:
    is_complex = array.dtype in dtypes.COMPLEXES
    position = [*map(int, np.unravel_index(flat // (1 + is_complex), array.shape))]
    return f"{position if position else ''}{('.real', '.imag')[flat % 2] if is_complex else ''}"


def _jacobian_by_backward(y: Tensor, x: Tensor) -> Array:
    found = np.empty((_reals(y.numpy()).size, _reals(x._data).size))
    for row in range(len(found)):
        seed = np.zeros(y.shape, y.dtype)
        _reals(seed)[row] = 1
        found[row] = _reals(pulled([y], [x], [wrap(seed)], create_graph=False)[0].numpy())
    return found


def _jacobians_by_differences(
    run: Callable[[], list[Tensor]], x: Tensor, eps: float
) -> list[Array]:
    values, columns = _reals(x._data), []
    for index, middle in enumerate(values.copy()):
        sides = []
        for step in (eps, -eps):
            values[index] = middle + step
            sides.append((float(values[index]), [_reals(y.numpy()).astype(float) for y in run()]))
        values[index] = middle
        (high, above), (low, below) = sides
        columns.append([(a - b) / (high - low) for a, b in zip(above, below)])
    return [np.stack(of_output, 1) for of_output in zip(*columns)]


def gradcheck(
    fn: Callable[..., Any],
    inputs: Any,
    *,
    eps: float | None = None,
    atol: float | None = None,
    rtol: float | None = None,
    raise_exception: bool = True,
) -> bool:
    """Check the gradient of `fn(*inputs)` for each input that needs one, by central differences.

    An error names the worst entry of the Jacobian. float64 inputs give a sharp check; with
    float32 the defaults are a step of 1e-3 and tolerances of 1e-2. The inputs are not changed.
    """
    refuse_if_recording("gradcheck()", "call it outside the compiled function")
    given = nest.as_list(inputs)
    args = nest.map_leaves(given, Tensor, lambda x: wrap(x.numpy()))
    variables = {}
    for index, (x, copy) in enumerate(zip(nest.leaves(given, Tensor), nest.leaves(args, Tensor))):
        if not x.stop_gradient and x.dtype in dtypes.DIFFERENTIABLE:
            variables[index], copy.stop_gradient = copy, False
    if not variables:
        raise OpError("gradcheck: no input needs a gradient; set stop_gradient=False on some")
    sizes = {x._data.real.itemsize for x in variables.values()}
    if min(sizes) < 4:
        raise OpError("gradcheck: 16 bits are too few for finite differences; use float64")
    step, absolute, relative = (1e-6, 1e-5, 1e-3) if sizes == {8} else (1e-3, 1e-2, 1e-2)
    absolute, relative = absolute if atol is None else atol, relative if rtol is None else rtol
    random_state = generator.STATE._data

    def run() -> list[Tensor]:
        generator.set_state(random_state)  # So that dropout draws the same each time.
        with modes(grad_enabled=True):
            outputs = nest.leaves(fn(*args), Tensor)
        return [y for y in outputs if y.dtype in dtypes.DIFFERENTIABLE]

    outputs = run()
    if not outputs:
        raise OpError("gradcheck: the function gives no float tensor")
    some_pass = not all(y.stop_gradient for y in outputs)
    for index, x in variables.items():
        differences = _jacobians_by_differences(run, x, eps or step)
        for number, (y, expected) in enumerate(zip(outputs, differences)):
            if y.stop_gradient and some_pass:
                continue
            found = _jacobian_by_backward(y, x)
            wrong = ~np.isclose(found, expected, relative, absolute)
            if not wrong.any():
                continue
            if not raise_exception:
                return False
            gaps = np.where(wrong, np.nan_to_num(abs(found - expected), nan=np.inf), 0)
            row, column = map(int, np.unravel_index(gaps.argmax(), gaps.shape))
            raise GradcheckError(
                f"gradcheck: the derivative of output {number}{_element(y._data, row)} by "
                f"input {index}{_element(x._data, column)} is {found[row, column]:.6g} from the "
                f"backward, but {expected[row, column]:.6g} from finite differences "
                f"({wrong.sum()} of {wrong.size} entries are off)"
            )
    return True
