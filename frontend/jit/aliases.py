"""Which tensors may share memory after branches and loops, so that a write to one reaches others.

The relation is not transitive. If `old` and `new` take turns, each may be the first tensor, but
they are never each other. A link that arises on the way to a `break` is "final": it does not
hold in any later trip.
"""

from __future__ import annotations

import weakref
from collections import defaultdict
from collections.abc import Hashable, Mapping
from typing import TYPE_CHECKING

from xdsl_pir.dialects.walking import home_of

from ..core.tensor import Storage, Tensor

if TYPE_CHECKING:
    from .recorder import Recorder

Variables = Mapping[Hashable, Tensor]


class Aliases:
    def __init__(self) -> None:
        self._links: defaultdict[Storage, set[Storage]] = defaultdict(set)
        self._final: set[tuple[Storage, Storage]] = set()
        self._holders: dict[Storage, weakref.ref[Tensor]] = {}
        """A storage lists its tensors only once it has two."""

    def memory_of(self, tensor: Tensor) -> set[Storage]:
        self._holders[storage := tensor._storage] = weakref.ref(tensor)
        return {storage, *self._links.get(storage, ())}

    def tensors_in(self, storage: Storage) -> list[Tensor]:
        holder = self._holders[storage]()
        return [each for each in (holder, *storage.others(holder)) if each is not None]

    def is_final(self, a: Storage, b: Storage) -> bool:
        return (a, b) in self._final

    def leave_loop(self) -> None:
        """A loop around this one goes on."""
        self._final.clear()

    def link(self, tensor: Tensor, storage: Storage, is_final: bool) -> None:
        self.memory_of(tensor)
        if is_final:
            self._final.update([(tensor._storage, storage), (storage, tensor._storage)])
        self._links[tensor._storage].add(storage)
        self._links[storage].add(tensor._storage)

    def of(self, tensor: Tensor) -> list[Tensor]:
        """Those that share its memory in some runs only."""
        storages = self._links.get(tensor._storage, ())
        return [other for storage in storages for other in self.tensors_in(storage)]


class Sharing:
    """What the variables of one branch or loop share, on any of its paths."""

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._shared: dict[tuple[Hashable, Hashable | Storage], bool] = {}
        """A variable with another, or with memory from outside, and whether that is final."""

    def add(self, path: Variables, *, breaks: bool = False) -> bool:
        """Tells whether this path shows anything new."""
        aliases, before = self._recorder.aliases, dict(self._shared)
        for key, tensor in path.items():
            memory = aliases.memory_of(tensor)
            outer = [(each, each) for each in memory if self._is_outer(each)]
            others = [(k, x._storage) for k, x in path.items() if k != key and x._storage in memory]
            for other, storage in (*outer, *others):
                is_final = breaks or aliases.is_final(tensor._storage, storage)
                self._shared[key, other] = is_final and self._shared.get((key, other), True)
        return self._shared != before

    def impose(self, made: Variables, *, starts_trip: bool = False) -> None:
        """On the tensors that stand for the variables behind the op, or at the start of a trip."""
        for (key, other), is_final in self._shared.items():
            storage = made[other]._storage if other in made else other
            if key in made and isinstance(storage, Storage) and not (is_final and starts_trip):
                self._recorder.aliases.link(made[key], storage, is_final)

    def _is_outer(self, storage: Storage) -> bool:
        blocks = self._recorder.open_blocks()
        return any(
            tensor._data is not None or home_of(tensor._symbol.ssa) in blocks
            for tensor in self._recorder.aliases.tensors_in(storage)
        )
