"""What rewritten code stores through, so that the observer knows which container it changes."""

from __future__ import annotations

from typing import Any

from ..core.state import state
from .origins import user_line
from .watching.snapshot import Snapshot


def _snapshots() -> list[Snapshot]:
    observer = getattr(state.recorder, "observer", None)
    return observer.snapshots if observer else []


def changing(value: object) -> Any:
    """The code may be about to change the value in place."""
    for snapshot in _snapshots():
        snapshot.writes.note_owner(value, user_line)
    return value


class Items:
    """`owner[key] = value` becomes `Items(owner)[key] = value`. So do `del` and `+=`."""

    def __init__(self, owner: Any) -> None:
        self._owner = owner

    def __getitem__(self, key: Any) -> Any:
        return changing(self._owner[key])

    def __setitem__(self, key: Any, value: Any) -> None:
        self._note(key)
        self._owner[key] = value

    def __delitem__(self, key: Any) -> None:
        self._note(key)
        del self._owner[key]

    def _note(self, key: object) -> None:
        for snapshot in _snapshots():
            snapshot.writes.note_item(self._owner, key, user_line)


class Attributes:
    """`owner.name += value` becomes `Attributes(owner).name += value`."""

    def __init__(self, owner: object) -> None:
        object.__setattr__(self, "owner", owner)

    def __getattribute__(self, name: str) -> Any:
        return changing(getattr(object.__getattribute__(self, "owner"), name))

    def __setattr__(self, name: str, value: object) -> None:
        setattr(object.__getattribute__(self, "owner"), name, value)


class Globals:
    """Stands for `globals()` where the code takes one variable from it, by a computed name."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self._namespace = namespace

    def _for(self, name: Any) -> dict[str, Any]:
        watch_globals(self._namespace, [name])
        return self._namespace

    def get(self, name: Any, default: Any = None) -> Any:
        return self._for(name).get(name, default)

    def __contains__(self, name: object) -> bool:
        return name in self._for(name)

    def __getitem__(self, name: Any) -> Any:
        return self._for(name)[name]

    def __setitem__(self, name: Any, value: Any) -> None:
        Items(self._for(name))[name] = value

    def __delitem__(self, name: Any) -> None:
        del Items(self._for(name))[name]


def watch_globals(namespace: dict[str, Any], names: list[str] | None = None) -> dict[str, Any]:
    if observer := getattr(state.recorder, "observer", None):
        observer.each(Snapshot.add_variables, namespace, names)
    return namespace
