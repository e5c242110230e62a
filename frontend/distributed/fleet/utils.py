"""`recompute`: trades time for the memory of a function's intermediate tensors."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..._lacking import refuse_unknown_names
from ...core.recomputation import Recomputation
from ...core.state import recordable, state


def recompute(
    function: Callable[..., Any],
    *args: Any,
    use_reentrant: bool = True,
    preserve_rng_state: bool = True,
    **kwargs: Any,
) -> Any:
    """Call the function, and again in the backward, with the same random draws.

    Every gradient is that of a plain call, so `use_reentrant` makes no difference. Tensors that the
    function changes in place, such as a batch norm's statistics, change once. Under `to_static`
    the function is recorded once, and the backward repeats its ops.
    """
    if not state.grad_enabled:
        return recordable(function)(*args, **kwargs)
    if state.recorder is not None:
        with state.recorder.recomputed():
            return recordable(function)(*args, **kwargs)
    return Recomputation(function, args, kwargs).run()


refuse_unknown_names(__name__)
