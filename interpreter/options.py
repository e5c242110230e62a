"""What a caller may ask of a back end, and what it gets."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol

from xdsl_pir.formats.original import Original

from .placement import Placement
from .profile import Profile
from .scope import Data, Run

if TYPE_CHECKING:
    from xdsl.ir import Operation


@dataclass(frozen=True)
class Options:
    eager_deletion: bool = True
    profile: Profile | None = None
    once: bool = False
    """There will be one run, so compiling pays only if that run is long."""
    shard: tuple[int, ...] = ()
    """The positions of the sources that are split among devices, along their first axis."""
    functions: Mapping[str, Run] = field(default_factory=dict)
    """The recursive functions, under the keys of the `pd_op.external` ops that call them."""
    watch: Callable[[Operation, list[Data]], None] | None = None
    """Sees the results of each kernel that runs on numpy."""
    fixed: tuple[int, ...] = ()
    """The positions of the sources that are likely to be the same read-only array in each run."""
    defers: bool = False
    """Runs may go to numpy while a child process compiles, and change to better code later. Their
    rounding then depends on the time."""
    donates: bool = False
    """An update may be written over the argument of the same name, and is then that very array.
    No other argument may overlap it. A run that fails or is interrupted writes all or none."""
    original: Original | None = None
    """What the module was read from, if nothing has changed it."""


class Executable(Protocol):
    """What a back end makes of a module. It takes the module over, and may change it."""

    def __call__(self, arguments: Sequence[Data]) -> list[Data]:
        """From a value for each of `sources_of(module)` to one for each of `sinks_of(module)`.

        Arguments have the declared types, and are never written to unless they are donated. A
        result may be one of them, a view of one, or a read-only constant.
        Calls are independent, also across threads.
        """
        ...

    def placement(self) -> Placement:
        """Where the ops ran in the last call."""
        ...
