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

_Place = tuple[int | None, int]
"""A request's capacity, and a number."""


class Store:
    """An exact variant is found by its request. The general ones lie in numbered places, for only
    their guards tell which shapes they serve."""

    def __init__(self, text: Text, options: Options) -> None:
        self._text, self._options = text, options
        self._general: dict[_Place, Variant] = {}

    @cached_property
    def _identity(self) -> str:
        options = self._options
        shaping = options.eager_deletion, options.profile is not None, options.fixed
        return cache.key_of("variant", self._text.identity(), shaping, options.donates, host())

    def key(self, place: Request | _Place | None = None) -> str:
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
            places = _places_for(request)
            free = (each for each in places if self._read(each) is None)
            place = next(free, places[hash(request.shapes.tensors) % len(places)])
        if cache.is_source_unchanged():
            with suppress(NotPlainError):
                cache.write(self.key(place), encode((self._text.name, variant), RECORDS))

    def _serving(self, request: Request) -> Variant | None:
        for place in _places_for(request) if any(request.shapes) else ():
            if (variant := self._general.get(place) or self._read(place)) is not None:
                self._general[place] = variant
                if variant.table_for(request.shapes) is not None:
                    return variant
        return None

    def _read(self, place: Request | _Place) -> Variant | None:
        if (stored := cache.read(self.key(place))) is None:
            return None
        try:
            name, variant = decode(stored, RECORDS)
        except (ValueError, TypeError):
            return None
        return _moved(variant, name, self._text.name) if isinstance(variant, Variant) else None


def _places_for(request: Request) -> list[_Place]:
    return [(request.capacity, number) for number in range(MOST_GENERAL_VARIANTS)]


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
