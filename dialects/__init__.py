"""The `pir`, `pd_op` and `pd_kernel` dialects. Importing this package loads none of them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from xdsl.ir import Dialect


def _pir() -> Dialect:
    from .pir import PIR

    return PIR


def _pd_op() -> Dialect:
    from .pd_op import make_dialect

    return make_dialect()


def _pd_kernel() -> Dialect:
    from .pd_kernel import PD_KERNEL

    return PD_KERNEL


DIALECTS: dict[str, Callable[[], Dialect]] = {"pir": _pir, "pd_op": _pd_op, "pd_kernel": _pd_kernel}
