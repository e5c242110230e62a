"""Runs the ops that `specialize{target=onnx}` leaves, with the onnx package's reference evaluator.

A file can only name an op of ONNX's standard domain, and give it numbers and strings. It cannot
bring code: no other domain, function or subgraph reaches the evaluator.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from xdsl_pir.dialects.locations import error_at
from xdsl_pir.dialects.pd_op.boundary import ExternalOp
from xdsl_pir.dialects.pd_op.literals import decode
from xdsl_pir.dialects.types import is_none
from xdsl_pir.formats.ports import port_type
from xdsl_pir.ops.errors import OpError, PirError, needs_extra
from xdsl_pir.ops.tensor_array import TensorArray

from .feeds import accept
from .scope import Data, Run

with needs_extra("onnx", "running ONNX's ops"):
    from onnx import defs, helper
    from onnx.reference import ReferenceEvaluator

    from xdsl_pir.formats.onnx import OPSET


def onnx_function(op: ExternalOp) -> Run:
    kind = op.key.data.removeprefix("onnx.")
    if not defs.has(kind):
        raise error_at(op, "ONNX has no such op in its standard domain")
    inputs = ["" if is_none(x.type) else f"x{n}" for n, x in enumerate(op.operands)]
    outputs = [f"y{n}" for n in range(len(op.results))]
    try:
        node = helper.make_node(kind, inputs, outputs)
        for name, value in zip(op.attributes, map(decode, op.attributes.values())):
            value = helper.np_dtype_to_tensor_dtype(value) if isinstance(value, np.dtype) else value
            node.attribute.append(helper.make_attribute(name, value))
        fed, fetched = ([*map(helper.make_empty_tensor_value_info, x)] for x in (inputs, outputs))
        evaluator = ReferenceEvaluator(helper.make_graph([node], kind, fed, fetched), {"": OPSET})
    except Exception as error:
        raise error_at(op, f"ONNX's evaluator refuses it: {error}") from None

    def evaluate(given: Iterable[Data]) -> Data:
        return evaluator.run(None, dict(zip(inputs, given)))

    def run(arguments: Sequence[Data]) -> list[Data]:
        given: list[Data] = [x.items() if isinstance(x, TensorArray) else x for x in arguments]
        match kind, given:
            case "BitShift", _:  # ONNX shifts only unsigned integers; the IR has none of 64 bits.
                unsigned = (np.asarray(x, np.uint64) for x in given)
                results = [np.asarray(evaluate(unsigned)[0], np.int64)]
            case "SequenceInsert", [items, item, at]:  # The evaluator takes the end for the start.
                results = [[*items[: at.item()], item, *items[at.item() :]]]
            case "LSTM" | "GRU" | "RNN", [_, _, _, _, np.ndarray(), *_]:
                raise OpError("ONNX's evaluator would ignore the sequences' lengths")
            case _:
                results = evaluate(given)
        try:  # Compiled code trusts the types, and here they are only the file's word.
            pairs = zip(results, op.result_types, strict=True)
            return [accept("the evaluator's result", x, port_type(type_)) for x, type_ in pairs]
        except PirError as error:
            raise OpError(str(error)) from None

    return run
