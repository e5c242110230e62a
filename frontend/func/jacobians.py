"""`jacrev`, `jacfwd` and `hessian`: derivatives along all unit vectors, as one batch."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from xdsl_pir.ops import dtypes

from .. import _C_ops
from ..autograd.functional import jacobian_rows
from ..core import nest
from ..core.tensor import Tensor
from .derivatives import ArgNums, Evaluation, floating_leaves, forward, with_chosen
from .mapping import check_options, mapped
from .staging import Function, misuse, named_after, staged


def jacrev(
    func: Function, argnums: ArgNums = 0, *, has_aux: bool = False, chunk_size: int | None = None
) -> Function:
    """The Jacobian by reverse mode, which suits few outputs. With `has_aux`, `(Jacobian, aux)`.

    The result has the form of the outputs, with the form of the arguments in place of each. A
    block has the output's axes, and then the argument's. At most `chunk_size` rows run at once.
    """
    check_options("error", chunk_size)

    @named_after(func, "jacrev")
    def jacobian(*args: Any, **kwargs: Any) -> Any:
        call = Evaluation(*with_chosen(func, argnums, args, kwargs, "jacrev"), has_aux, "jacrev")
        _check_real([*call.inputs, *call.outputs], "jacrev")
        keeps = call.keeps_graph()
        blocks = [
            [
                rows.reshape([*y.shape, *x.shape])
                for x, rows in zip(
                    call.inputs, jacobian_rows(y, call.inputs, create_graph=keeps, limit=chunk_size)
                )
            ]
            for y in call.outputs
        ]
        found = _arranged(blocks, call.returned, call.primals, argnums)
        return (found, call.aux) if has_aux else found

    return staged(jacobian)


def jacfwd(
    func: Function, argnums: ArgNums = 0, has_aux: bool = False, *, randomness: str = "error"
) -> Function:
    """As `jacrev`, by forward mode, which suits few inputs. `randomness` is as for `vmap`."""
    check_options(randomness, None)

    @named_after(func, "jacfwd")
    def jacobian(*args: Any, **kwargs: Any) -> Any:
        function, primals = with_chosen(func, argnums, args, kwargs, "jacfwd")
        _check_real(inputs := floating_leaves(primals, "jacfwd", "input"), "jacfwd")
        if not all(x._meta.is_static for x in inputs):
            raise misuse("jacfwd: a Jacobian needs inputs of a known size")
        ends = list(accumulate(math.prod(x.shape) for x in inputs))
        spans = list(zip([0, *ends], ends))
        units = [
            _C_ops.eye(ends[-1], ends[-1], x.dtype)[:, start:end].reshape([ends[-1], *x.shape])
            for x, (start, end) in zip(inputs, spans)
        ]
        aux: Any = None

        def column(*tangents: Tensor) -> Any:
            nonlocal aux
            moving = nest.with_leaves(primals, Tensor, tangents)
            _, products, *aux = forward(function, primals, moving, has_aux, "jacfwd")
            return products, nest.leaves(aux, Tensor)

        columns, extras = mapped(column, 0, 0, randomness, None)(*units)
        _check_real(outputs := nest.leaves(columns, Tensor), "jacfwd")
        blocks = [
            [
                y[start:end].moveaxis(0, -1).reshape([*y.shape[1:], *x.shape])
                for x, (start, end) in zip(inputs, spans)
            ]
            for y in outputs
        ]
        found = _arranged(blocks, columns, primals, argnums)
        return (found, *nest.with_leaves(aux, Tensor, (x[0] for x in extras))) if has_aux else found

    return staged(jacobian)


def hessian(func: Function, argnums: ArgNums = 0) -> Function:
    """The second derivatives, by forward mode over reverse mode."""
    return jacfwd(jacrev(func, argnums), argnums)


def _check_real(tensors: Sequence[Tensor], owner: str) -> None:
    if any(tensor.dtype in dtypes.COMPLEXES for tensor in tensors):
        raise misuse(f"{owner}: inputs and outputs must be real; use as_real and as_complex")


def _arranged(
    blocks: Sequence[Sequence[Tensor]], outputs: Any, primals: tuple[Any, ...], argnums: ArgNums
) -> Any:
    form = primals[0] if isinstance(argnums, int) else primals
    return nest.with_leaves(outputs, Tensor, (nest.with_leaves(form, Tensor, b) for b in blocks))
