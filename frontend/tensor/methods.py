"""Everything that `Tensor` can do, gathered in the class that type checkers take for its base."""

from typing import NoReturn

from .._lacking import lacking
from .._name_check import with_name_checked
from ..core.tensor import Tensor
from .members import Members
from .operators import Operators


class Methods(Operators, Members):
    """These functions are methods too."""

    # fmt: off
    # isort: off
    from .creation import (
        as_complex, as_real, clone, diag, diag_embed, tril, triu,
    )
    from .derived import (
        bincount, cdist, diagflat, inner, is_empty, isin, logcumsumexp, narrow, quantile, rot90,
        take, tensordot,
    )
    from .in_place import (
        abs_, acos_, add_, asin_, atan_, cast_, ceil_, clip_, cos_, cosh_, cumprod_, cumsum_,
        divide_, erf_, exp_, expm1_, fill_, flatten_, floor_, floor_divide_, index_add_, index_put_,
        lerp_, log1p_, log2_, log10_, log_, logical_and_, logical_not_, logical_or_, masked_fill_,
        multiply_, nan_to_num_, neg_, normal_, pow_, put_along_axis_, reciprocal_, remainder_,
        reshape_, round_, rsqrt_, scale_, scatter_, sigmoid_, sin_, sinh_, sqrt_, square_, squeeze_,
        subtract_, tan_, tanh_, transpose_, tril_, triu_, trunc_, uniform_, unsqueeze_, zero_,
    )
    from .linalg import (
        addmm, bmm, cholesky, cross, dist, dot, inverse, kron, matmul, matrix_power, mm, mv, norm,
        outer, trace,
    )
    from .logic import (
        allclose, bitwise_and, bitwise_left_shift, bitwise_not, bitwise_or, bitwise_right_shift,
        bitwise_xor, equal, equal_all, greater_equal, greater_than, is_complex, is_floating_point,
        is_integer, isclose, isfinite, isinf, isnan, less_equal, less_than, logical_and,
        logical_not, logical_or, logical_xor, not_equal,
    )
    from .manipulation import (
        broadcast_to, cast, chunk, diagonal, expand, expand_as, flatten, flip, gather, gather_nd,
        index_add, index_put, index_sample, index_select, masked_fill, moveaxis, numel,
        put_along_axis, rank, repeat_interleave, roll, scatter, scatter_nd_add, slice, split,
        squeeze, strided_slice, swapaxes, t, take_along_axis, tile, transpose, unbind, unflatten,
        unsqueeze, unstack,
    )
    from .math import (
        abs, acos, acosh, add, angle, asin, asinh, atan, atan2, atanh, ceil, clip, conj, copysign,
        cos, cosh, deg2rad, divide, erf, erfinv, exp, expm1, floor, floor_divide, floor_mod, fmax,
        fmin, frac, heaviside, hypot, imag, increment, lerp, log, log1p, log2, log10, logaddexp,
        logit, maximum, minimum, mod, multiply, nan_to_num, neg, pow, rad2deg, real, reciprocal,
        remainder, round, rsqrt, scale, sigmoid, sign, sin, sinh, sqrt, square, stanh, subtract,
        tan, tanh, trunc,
    )
    from .random import (
        bernoulli, multinomial,
    )
    from .reduction import (
        all, amax, amin, any, count_nonzero, cummax, cummin, cumprod, cumsum, diff, logsumexp, max,
        mean, median, min, nanmean, nansum, prod, std, sum, var,
    )
    from .search import (
        argmax, argmin, argsort, bucketize, kthvalue, masked_select, nonzero, sort, topk, unique,
        where,
    )
    # isort: on
    # fmt: on


def _refuse(tensor: Tensor, name: str) -> NoReturn:
    raise lacking("Tensor", name, () if name.startswith("_") else dir(tensor))


def install() -> None:
    of_any_class = vars(type("Empty", (), {}))
    for source in (Operators, Members, Methods):
        for name, member in vars(source).items():
            if name not in of_any_class:
                checked = with_name_checked(member, Tensor.__module__, f"Tensor.{name}")
                setattr(Tensor, name, checked)
    setattr(Tensor, "__getattr__", _refuse)  # noqa: B010
