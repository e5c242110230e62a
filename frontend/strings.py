"""Tensors of text, in eager mode. They have no gradient."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from xdsl_pir.ops.dtypes import Array

from ._lacking import refuse_unknown_names
from .core.state import refuse_if_recording

refuse_unknown_names(__name__)


class StringTensor:
    def __init__(self, value: Any) -> None:
        refuse_if_recording("a tensor of strings", "handle text outside the compiled function")
        self._data = np.array(value, object)
        if not all(isinstance(text, str) for text in self._data.flat):
            raise TypeError("a StringTensor is made of strings, in lists of equal lengths")

    @property
    def shape(self) -> list[int]:
        return list(self._data.shape)

    def numpy(self) -> Array:
        return self._data.astype(str)

    def tolist(self) -> Any:
        return self._data.tolist()

    def __repr__(self) -> str:
        return f"StringTensor(shape={self.shape}, {self.tolist()!r})"


def _recased(x: StringTensor, change: Callable[[str], str], is_unicode: bool) -> StringTensor:
    def in_ascii(text: str) -> str:
        return "".join(change(letter) if letter.isascii() else letter for letter in text)

    return StringTensor(np.frompyfunc(change if is_unicode else in_ascii, 1, 1)(x._data))


def lower(x: StringTensor, use_utf8_encoding: bool = False) -> StringTensor:
    """Without `use_utf8_encoding`, only ASCII letters change."""
    return _recased(x, str.lower, use_utf8_encoding)


def upper(x: StringTensor, use_utf8_encoding: bool = False) -> StringTensor:
    """Without `use_utf8_encoding`, only ASCII letters change."""
    return _recased(x, str.upper, use_utf8_encoding)
