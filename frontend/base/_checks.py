"""Checks of arguments, for those who build programs. As in Paddle, eager mode skips them."""

from collections.abc import Collection
from typing import Any

from ..core.tensor import Tensor
from ..framework.dtype import DTypeLike, as_dtype
from ..static.mode import in_dynamic_mode


def check_type(
    input: object, input_name: str, expected_type: Any, op_name: str, extra_message: str = ""
) -> None:
    """Refuse an argument that is no instance of `expected_type`."""
    if not in_dynamic_mode() and not isinstance(input, expected_type):
        wrong = f"{input_name} must be {expected_type}, not {type(input).__name__}"
        raise TypeError(f"{op_name}: {wrong}. {extra_message}".strip())


def check_dtype(
    input_dtype: DTypeLike,
    input_name: str,
    expected_dtype: Collection[str],
    op_name: str,
    extra_message: str = "",
) -> None:
    """Refuse a dtype whose name is not listed. In such lists, uint16 stands for bfloat16."""
    if in_dynamic_mode():
        return
    name = as_dtype(input_dtype).name
    if name not in expected_dtype and name.replace("bfloat16", "uint16") not in expected_dtype:
        wrong = f"the dtype of {input_name} must be one of {expected_dtype}, not {name}"
        raise TypeError(f"{op_name}: {wrong}. {extra_message}".strip())


def check_variable_and_dtype(
    input: Any,
    input_name: str,
    expected_dtype: Collection[str],
    op_name: str,
    extra_message: str = "",
) -> None:
    """Refuse all but a tensor of one of these dtypes."""
    check_type(input, input_name, Tensor, op_name, extra_message)
    check_dtype(input.dtype, input_name, expected_dtype, op_name, extra_message)
