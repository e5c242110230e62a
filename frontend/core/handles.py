"""What registering a hook gives back."""

from typing import Any

from .._lacking import RefusesUnknownNames


class RemovableHandle(RefusesUnknownNames):
    def __init__(self, hooks: dict[object, Any], hook: object, key: object = None) -> None:
        self._hooks, self._key = hooks, key or object()
        hooks[self._key] = hook

    def remove(self) -> bool:
        """Whether the hook was still there."""
        return self._hooks.pop(self._key, None) is not None
