"""Finds and keeps the variants of one program in the cache. They hold none of its weights."""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property

from xdsl_pir.formats import cache
from xdsl_pir.formats.original import Text
from xdsl_pir.formats.plain_data import NotPlainError, decode, encode
from xdsl_pir.passes.native.codegen.machine import host

from ..options import Options
from .variant import RECORDS, Request, Variant

MOST_GENERAL_VARIANTS = 8


class Store:
    """An exact variant is found by its request. The general ones lie in numbered places, for only
    their guards tell which shapes they serve."""

    def __init__(self, text: Text, options: Options) -> None:
        self._text, self._options = text, options
        self._general: dict[int, Variant] = {}

    @cached_property
    def _identity(self) -> str:
        options = self._options
        shaping = options.eager_deletion, options.profile is not None, options.fixed
        return cache.key_of("variant", self._text.identity(), shaping, host())

    def key(self, place: Request | int | None = None) -> str:
        return cache.key_of("variant", self._identity, place)

    def find(self, request: Request) -> Variant | None:
        """For a request that a general variant may serve, the kind that was asked for is first."""
        if cache.folder() is None:
            return None
        exact = request._replace(general=False, once=False)
        if request.once:
            return self._read(request) or self._read(exact) or self._serving(request)
        return (self._serving(request) if request.general else None) or self._read(exact)

    def keep(self, request: Request, variant: Variant) -> None:
        """A failure may pass, as a lack of memory does, and so is not kept."""
        if variant.failure or cache.folder() is None:
            return
        place = request._replace(general=False)
        if variant.open_shapes is not None:
            free = (n for n in range(MOST_GENERAL_VARIANTS) if self._read(n) is None)
            place = next(free, hash(request.shapes.tensors) % MOST_GENERAL_VARIANTS)
        if cache.is_source_unchanged():
            with suppress(NotPlainError):
                cache.write(self.key(place), encode((self._text.name, variant), RECORDS))

    def _serving(self, request: Request) -> Variant | None:
        for place in range(MOST_GENERAL_VARIANTS if request.shapes.tensors else 0):
            if (variant := self._general.get(place) or self._read(place)) is not None:
                self._general[place] = variant
                if variant.table_for(request.shapes) is not None:
                    return variant
        return None

    def _read(self, place: Request | int) -> Variant | None:
        if (stored := cache.read(self.key(place))) is None:
            return None
        try:
            name, variant = decode(stored, RECORDS)
        except (ValueError, TypeError):
            return None
        return _moved(variant, name, self._text.name) if isinstance(variant, Variant) else None


def _moved(variant: Variant, old: str, new: str) -> Variant:
    """It may have been compiled from a copy of the file. Only its placement shows locations."""
    if old == new:
        return variant
    placement = [
        op._replace(location=new + op.location.removeprefix(old))
        if op.location and op.location.startswith(f"{old}:")
        else op
        for op in variant.placement
    ]
    return variant._replace(placement=placement)
