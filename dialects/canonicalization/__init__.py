"""What `canonicalize` does to our ops. The rules load on first use, as those of xDSL's ops do.

No rule changes a result, but for the sign of a NaN, or cuts or opens a gradient's path.
"""

from collections.abc import Sequence

from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.pattern_rewriter import RewritePattern
from xdsl.traits import HasCanonicalizationPatternsTrait, HasFolder


class Canonicalizes(HasCanonicalizationPatternsTrait):
    @classmethod
    def get_canonicalization_patterns(cls) -> tuple[RewritePattern, ...]:
        from .patterns import Simplify

        return (Simplify(),)


class Folds(HasFolder):
    @classmethod
    def fold(cls, op: Operation) -> Sequence[SSAValue | Attribute] | None:
        from .folders import fold_for_xdsl

        return fold_for_xdsl(op)
