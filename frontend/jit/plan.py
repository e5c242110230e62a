"""How to record a function, where that shows only once part of it has been recorded."""

from collections.abc import Hashable
from dataclasses import dataclass

from .origins import CaptureError


@dataclass(frozen=True)
class Plan:
    """Each field moves only one way, so a function is recorded again only a few times."""

    on_host: frozenset[Hashable] = frozenset()
    """The methods of PyLayers that need their tensors' data."""
    prints_as_it_runs: bool = False
    """Otherwise messages wait for the end of the call, which keeps the program in one piece."""
    defers_schedules: bool = True


class RecordAgain(CaptureError):
    """Ends a recording, which is undone as a refused one is. The next follows this plan."""

    def __init__(self, plan: Plan) -> None:
        super().__init__("the function is recorded again")
        self.plan = plan
