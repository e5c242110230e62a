"""A variable is a numbered slot, and a run's scope is a list."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

Data: TypeAlias = Any
"""What a value is at run time, as its IR type says: an array, None, a list, a `TensorArray` or a
stack. The verifier has checked which, so instructions do not ask again."""
Scope: TypeAlias = list[Data]
Instruction: TypeAlias = Callable[[Scope], None]
Run: TypeAlias = Callable[[Sequence[Data]], list[Data]]
"""A compiled function or a whole program: from its arguments to its results."""

NO_VARIABLE = 0
"""The slot that every None reads from. Nothing writes to it."""
