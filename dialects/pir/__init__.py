"""The `pir` dialect: a program's structure. It needs no op table."""

from xdsl.ir import Dialect

from .. import scf_flow as scf_flow  # Attaches its interfaces.
from ..types import ArrayType, InletType, ListType, OutletType, StackType
from .control import IfOp, WhileOp, YieldOp
from .host import HostCallOp, HostFunctionAttr
from .pylayer import PyLayerOp
from .stacks import HasElementsOp, StackCreateOp, TuplePopOp, TuplePushOp
from .values import CombineOp, IsNoneOp, NoneOp, ParameterOp, SliceOp, SplitOp, UpdateOp

__all__ = [
    "PIR",
    "CombineOp",
    "HasElementsOp",
    "HostCallOp",
    "IfOp",
    "IsNoneOp",
    "NoneOp",
    "ParameterOp",
    "PyLayerOp",
    "SliceOp",
    "SplitOp",
    "StackCreateOp",
    "TuplePopOp",
    "TuplePushOp",
    "UpdateOp",
    "WhileOp",
    "YieldOp",
]

PIR = Dialect(
    "pir",
    [
        CombineOp,
        HasElementsOp,
        HostCallOp,
        IfOp,
        IsNoneOp,
        NoneOp,
        ParameterOp,
        PyLayerOp,
        SliceOp,
        SplitOp,
        StackCreateOp,
        TuplePopOp,
        TuplePushOp,
        UpdateOp,
        WhileOp,
        YieldOp,
    ],
    [ArrayType, HostFunctionAttr, InletType, ListType, OutletType, StackType],
)
