"""A program as its file had it. If the cache has its outline, it need not be parsed to be run."""

from __future__ import annotations

import hashlib
from typing import TYPE_CHECKING, NamedTuple

from xdsl_pir.dialects.collector import collector_paused
from xdsl_pir.ops.meta import ArrayMeta, TensorMeta
from xdsl_pir.ops.registry import is_amended

from . import cache, notices
from .outline import ForeignType, Outline, Parameter, Sink, Source, StackMeta, Work
from .plain_data import decode, encode

if TYPE_CHECKING:
    from xdsl.dialects.builtin import ModuleOp

_RECORDS = (Outline, Work, Source, Sink, Parameter, StackMeta, ForeignType, TensorMeta, ArrayMeta)


class Text(NamedTuple):
    """The bytes of a program, in any format."""

    data: bytes
    name: str
    """For locations."""
    log_index: int | None = None

    def parse(self) -> tuple[ModuleOp, bool | None]:
        from .reading import parse_program

        return parse_program(*self)

    def identity(self) -> tuple[object, ...]:
        """For a key of the cache. It holds for a copy of the file under another name too."""
        return hashlib.sha256(self.data).hexdigest(), self.log_index, cache.installation()


class Original(NamedTuple):
    """A program that is self-contained, and is read without an error or a warning."""

    text: Text
    outline: Outline
    has_weights: bool | None
    is_known: bool
    """Whether the outline came from the cache."""

    def remember(self) -> None:
        if not self.is_known and cache.folder() is not None and cache.is_source_unchanged():
            cache.write(_key(self.text), encode((self.outline, self.has_weights), _RECORDS))


def _key(text: Text) -> str:
    return cache.key_of("outline", text.identity())


def recall(text: Text) -> Original | None:
    if is_amended() or cache.folder() is None or (stored := cache.read(_key(text))) is None:
        return None
    try:
        outline, has_weights = decode(stored, _RECORDS)
    except (ValueError, TypeError):
        return None
    return Original(text, outline, has_weights, True) if isinstance(outline, Outline) else None


@collector_paused()
def parse(text: Text) -> tuple[ModuleOp, bool | None, Original | None]:
    from xdsl_pir.dialects.weights import weights_of

    from .ports import is_self_contained, outline_of

    warned = notices.given()
    module, has_weights = text.parse()
    if notices.given() != warned or weights_of(module) or not is_self_contained(module):
        return module, has_weights, None
    return module, has_weights, Original(text, outline_of(module), has_weights, False)
