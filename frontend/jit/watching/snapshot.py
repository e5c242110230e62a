"""The Python state that recorded code can get at, as it was before the code ran."""

from __future__ import annotations

import sys
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from operator import is_
from types import ModuleType
from typing import Any, NamedTuple

from ...core import nest
from ...core.tensor import Tensor
from . import opaque
from .authorship import Line, Writes
from .guard import Guard
from .places import UNBOUND, Change, Place, Table, has_same_type, same_items, same_plain, traits_of
from .reach import Reach


class Undone(NamedTuple):
    changes: list[Change]
    other: str | None
    """What the code did, if anything, that no assignment can repeat."""
    line: Line


class Snapshot(Reach):
    """Gives first the side effects of the code, and then the guard of its cached program.

    While the code runs, the snapshot takes in each place that it can reach, with its value.
    Afterwards `undo` compares: what differs is a side effect, which is put back and handed to the
    caller to repeat. Then `seal` turns the places into a guard. A later call goes through:

    1. `adapt_again`, which takes over new tensors in the places that got one last time.
    2. `holds`, the quick test that each place holds the very same object.
    3. If that fails, `adapt`, which accepts other tensors of the same types, and equal numbers.

    If that fails too, the program does not serve the call.
    """

    def __init__(
        self, roots: Iterable[object], *, every_name: bool = False, is_of_function: bool = False
    ) -> None:
        super().__init__()
        self.is_of_function = is_of_function
        """As against that of a branch, a loop or a backward in it."""
        self.writes = Writes()
        self.seen: dict[tuple[int, int], Any] = {}
        """The code that has been taken in, by the identities of itself and of its globals."""
        self.is_disturbed = False
        """Another thread changed something, so the code may have read either value."""
        self.has_unconverted_code = False
        self.replaced: list[tuple[Table, Place]] = []
        """Where `adapt` last found other tensors. A recurrent state changes at every call."""
        self._global_generators = [opaque.watch_generator(g) for g in opaque.global_generators()]
        if every_name:
            self.add_every_attribute()
        self.add(roots)

    def undo(self, keep: Callable[[Change], bool] = lambda _: False) -> Undone:
        """Put back what this thread changed, but for the changes that it should `keep`."""
        changes: list[Change] = []
        other, culprit = None, None
        for table in self.tables.values():
            own = [change for change in table.changes() if self._is_own(table, change)]
            is_reordered = self._is_reordered(table, own)
            if is_reordered:
                other, culprit = "reordering a dict", table.owner
            undone = [change for change in own if not keep(change)]
            revert(undone)
            if is_reordered or any(change.new is UNBOUND for change in undone):
                _restore_order(table)
            changes += own
        for watched in self.opaque:
            if watched.is_unchanged():
                continue
            if watched.owner is None or self.writes.may_have_changed(watched.owner):
                other, culprit = watched.what, watched.owner
                watched.restore()
            else:
                self.is_disturbed = True
        if drawn := self._undo_draws():
            return Undone(changes, drawn, None)
        if culprit is not None and (places := self.places_of(culprit)):
            other = f"{other} ({places[0].name!r})"
        return Undone(changes, other, self.writes.lines.get(id(culprit)))

    def places_of(self, value: object) -> list[Place]:
        tables = self.tables.values()
        return [t.place(key) for t in tables for key, held in t.entries.items() if held is value]

    def _is_own(self, table: Table, change: Change) -> bool:
        place, old, new = change
        if old is UNBOUND and isinstance(new, ModuleType) and _is_submodule(table, new):
            table.entries[place.key] = new  # The first import of a module adds it to its package.
            return False
        is_own = self.writes.explains(change)
        self.is_disturbed |= not is_own
        return is_own

    def _is_reordered(self, table: Table, own: list[Change]) -> bool:
        """Whether a dict's keys have another order than assigning the changes would give."""
        if not table.is_whole or table.keys is None:
            return False
        if same_items(now := table.current_keys(), table.keys):
            return False
        added = [change.place.key for change in own if change.old is UNBOUND]
        expected, present = dict.fromkeys([*table.keys, *added]), set(now)
        in_order = [key for key in now if key in expected] == [k for k in expected if k in present]
        return not in_order and self.writes.may_have_reordered(table.owner)

    def _undo_draws(self) -> str | None:
        """Most draws are refused before they happen. This finds those that C code made unseen.

        Only a lone thread can be sure that all the draws were its own, and may rewind."""
        drawn = None
        if self.writes.is_only_writer:
            for watched in (*self._global_generators, *self.generators):
                if not watched.is_unchanged():
                    drawn = watched.what
                    watched.restore()
        elif self.has_unconverted_code:
            drawn = next((g.what for g in self.generators if not g.is_unchanged()), None)
        return drawn

    def is_lazy_attribute(self, change: Change) -> bool:
        """Whether a library's object filled in an attribute of its own on first use."""
        place, old, new = change
        table = self.tables[id(place.owner), place.is_descriptor]
        is_private = not (table.is_whole or place.is_variable or place.name in self.user_names)
        is_attribute = bool(table.names) and is_private
        return old is UNBOUND and is_attribute and not nest.leaves(new, Tensor)

    def grown_lists(self) -> Iterator[tuple[list[Any], list[Place]]]:
        """Each list that was only appended to, with its places, if nothing else holds it."""
        for table in self.tables.values():
            items, before = table.owner, table.entries.values()
            if type(items) is list and len(items) > len(before) and all(map(is_, items, before)):
                places = self.places_of(items)
                if len(places) == self.holders[id(items)]:
                    yield items, places

    # As the guard of a cached program.

    def seal(self, tensors: Iterable[Tensor] = ()) -> None:
        """The code has run. From here on the types of these tensors count too."""
        self.tensors += [tensor for tensor in tensors if id(tensor) not in self.objects]
        self._traits = list(map(traits_of, self.tensors))
        # A guard compares each list's length itself.
        self._checks = [w.is_unchanged for w in self.opaque if not isinstance(w.owner, list)]
        # Most tensors have no attributes that count.
        tables = self.tables.items()
        self.tables = {
            key: t
            for key, t in tables
            if t.entries or (t.guards_keys and t.keys is not None) or t.is_whole
        }
        self._renew_guard()
        self.close()
        self.writes, self.seen = Writes(), {}

    def _renew_guard(self) -> None:
        for table in self.tables.values():
            if table.keys is not None and not table.is_whole and table.guards_keys:
                # Keys that do not count may come and go. The others keep their earlier state.
                had = set(table.keys)
                kept = [key for key in table.current_keys() if key in had or not table.counts(key)]
                table.keys = [*kept, *(k for k in had.difference(kept) if table.counts(k))]
        self._guard = Guard(self.tables.values(), self.classes)

    def holds(self) -> bool:
        """Whether all is the very same. If not, it may still `adapt`."""
        return self._guard.holds() and self._is_otherwise_unchanged()

    def _is_otherwise_unchanged(self) -> bool:
        if self.tensors and list(map(traits_of, self.tensors)) != self._traits:
            return False
        for is_unchanged in self._checks:  # noqa: SIM110
            if not is_unchanged():
                return False
        return True

    def adapt(self) -> dict[int, Tensor] | None:
        """Accept a state that differs only in equal numbers, in keys that do not count, and in
        tensors of the same types. Gives each replaced tensor's successor, or None for any other.
        """
        changes: list[Change] = []
        for table in self.tables.values():
            changes += (found := table.changes())
            if not all(has_same_type(old, new) for _, old, new in found) or _is_resized(table):
                return None
        successors = self._successors(changes)
        is_reclassed = any(type(value) is not kind for value, kind in self.classes)
        if successors is None or is_reclassed or not self._is_otherwise_unchanged():
            return None
        self.replaced = [(self.tables[id(p.owner), p.is_descriptor], p) for p, _, _ in changes]
        self._replace(changes, successors)
        if not self._guard.holds():
            self._take_equal_values()
        return successors

    def adapt_again(self) -> dict[int, Tensor] | None:
        """The quick way: take over the tensors in the places that were `replaced` before."""
        changes = [Change(p, table.entries[p.key], p.get()) for table, p in self.replaced]
        if not all(has_same_type(old, new) for _, old, new in changes):
            return None
        if (successors := self._successors(changes)) is not None:
            self._replace(changes, successors)
        return successors

    def _replace(self, changes: list[Change], successors: dict[int, Tensor]) -> None:
        for (table, place), change in zip(self.replaced, changes):
            table.entries[place.key] = change.new
            self._guard.expect(table, place.key)
        self.tensors = list(map(successors.get, map(id, self.tensors), self.tensors))
        counts = list(map(self.holders.pop, successors))
        for key in successors:
            del self.objects[key]
        for count, new in zip(counts, successors.values()):
            self.holders[id(new)], self.objects[id(new)] = count, new

    def _successors(self, changes: list[Change]) -> dict[int, Tensor] | None:
        """Two places must hold one tensor exactly if they did before."""
        successors = {id(old): new for _, old, new in changes}
        if len(set(map(id, successors.values()))) != len(successors):
            return None
        if sum(map(self.holders.__getitem__, successors)) != len(changes):
            return None
        is_plain = self.user_names.isdisjoint  # The code read no attribute that the tensor has.
        for _, old, new in changes:
            is_elsewhere = id(new) in self.objects and id(new) not in successors
            if is_elsewhere or successors[id(old)] is not new:
                return None
            if not (is_plain(vars(old)) and is_plain(vars(new))):
                return None
        return successors

    def _take_equal_values(self) -> None:
        for table in self.tables.values():
            for key, value in table.entries.items():
                if (now := table.place(key).get()) is not value and same_plain(now, value):
                    table.entries[key] = now
                    self._guard.expect(table, key)
        if not self._guard.holds():
            self._renew_guard()


def revert(changes: Iterable[Change]) -> None:
    for place, old, new in changes:
        with suppress(IndexError, AttributeError):  # A list has shrunk, or C forbids it.
            if place.get() is new:  # Or else another thread has written since.
                place.set(old)


def _is_resized(table: Table) -> bool:
    """Whether a container has another length, or its keys another order."""
    if not table.is_whole:
        return False
    if table.keys is None:
        return len(table.owner) != len(table.entries)
    return [*map(hash, table.current_keys())] != [*map(hash, table.keys)]


def _restore_order(table: Table) -> None:
    owner = table.owner
    if table.is_whole and table.keys is not None:
        for key in dict.fromkeys([*table.keys, *table.current_keys()]):
            if isinstance(owner, OrderedDict) and dict.__contains__(owner, key):
                OrderedDict.move_to_end(owner, key)
            elif dict.__contains__(owner, key):
                dict.__setitem__(owner, key, dict.pop(owner, key))


def _is_submodule(table: Table, module: ModuleType) -> bool:
    package = sys.modules.get(module.__name__.rpartition(".")[0])
    return package is not None and vars(package) is table.owner
