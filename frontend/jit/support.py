"""All that rewritten code calls, under the names that `rewriting` gives them."""

from .runtime import and_, compare, for_, if_, list_of, not_, or_, subject, truth, while_
from .stand_ins import attributes_of, callee, whole
from .stores import Attributes, Globals, Items, changing, watch_globals

__all__ = [
    "Attributes", "Globals", "Items", "and_", "attributes_of", "callee", "changing", "compare",
    "for_", "if_", "list_of", "not_", "or_", "subject", "truth", "watch_globals", "while_", "whole",
]  # fmt: skip
