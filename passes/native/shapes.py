"""For `native-primitives`: works out each shape that does not depend on the data."""

from typing import Any, TypeGuard

from xdsl.dialects.builtin import ModuleOp, UnitAttr
from xdsl.ir import Attribute, Operation, SSAValue

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.marks import LEGALIZED, set_stop_gradient
from xdsl_pir.dialects.pd_op.boundary import DenseOp, InputOp
from xdsl_pir.dialects.pd_op.generated import CastOp, FullOp
from xdsl_pir.dialects.pd_op.table_op import held_sizes, small_constant
from xdsl_pir.dialects.pir.control import yielded
from xdsl_pir.dialects.type_inference import infer_types
from xdsl_pir.dialects.types import fits, is_tensor, tensor_meta
from xdsl_pir.dialects.walking import discard, replace_op
from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.families.creation import linspace_lowering
from xdsl_pir.ops.lib.sizes import converted, positions
from xdsl_pir.ops.symbolic import fitted, has_symbols, is_symbolic, same

from ..entry import Entry
from ..fold_constants import evaluate, fold_constants
from ..inline_pylayer import inline_pylayers
from ..lowering.legalize import decompose_op
from ..prune import remove_unneeded
from .tensors import (
    FLOATS,
    dtype_of,
    has_entry_trait,
    is_native_tensor,
    name_of,
    shape_of,
    size_of,
    tensors_of,
)

_MOST_ROUNDS = 32
_LONGEST_FOLDED_RANGE = 1 << 16
_EXACT_IN_FLOAT32 = 1 << 24
_LIST_OPS = pir.CombineOp | pir.SplitOp | pir.SliceOp


def settle_shapes(module: ModuleOp) -> None:
    """Pylayers and marks go first."""
    module.attributes[LEGALIZED] = UnitAttr()
    inline_pylayers(module)
    for op in module.walk():
        set_stop_gradient(op, ())
    fold_constants(module)
    if any(op.regions for op in module.ops):
        # A loop's unused values often start with another shape.
        inputs = [op.value for op in module.ops if isinstance(op, InputOp)]
        remove_unneeded(Entry(module.body.block), inputs)
    for _ in range(_MOST_ROUNDS):
        unknown = [op for op in module.walk() if not all(map(_is_known, op.result_types))]
        opened = [op for op in unknown if isinstance(op, pd_op.TableOp) and _open_up(op)]
        opened += [op for op in unknown if isinstance(op, pir.WhileOp) and _retype_starts(op)]
        opened = opened or _follow_sizes(unknown)
        has_regions = any(op.regions for op in unknown)
        if opened:
            fold_constants(module)
        if has_regions:
            infer_types(module.body.block)  # Folding does not carry types through regions.
            fold_constants(module)
        if not opened:
            return


def _open_up(op: pd_op.TableOp) -> bool:
    """Replace an op whose type rule cannot see the sizes in its constant operands."""
    if name_of(op) == "arange":
        return fold_range(op)
    if name_of(op) == "linspace" and _whole_number(op.operands[2]):
        with (emitter := Emitter.ahead_of(op)).tracing():
            spaced = linspace_lowering(tensor_meta(op.results[0].type), *emitter.arguments_of(op))
        replace_op(op, [emitter.unwrap(spaced)])
        return True
    if not any(small_constant(x) is not None or held_sizes(x) for x in tensors_of(op)):
        return False
    is_composite = op.definition.kernel is None and not is_recurrence(op)
    return is_composite and bool(decompose_op(op))


def _retype_starts(loop: pir.WhileOp) -> bool:
    """Paddle starts a value that the loop only writes as a dummy of any shape. If there is a first
    trip, nothing sees that dummy, so it may as well have the shape of what replaces it."""
    if (first := small_constant(loop.condition)) is None or first.size != 1 or not first.item():
        return False
    changed, body = False, loop.body.block
    for index, (argument, last) in enumerate(zip(body.args, yielded(body)[1:]), 1):
        if not (argument.first_use or _is_known(argument.type)) and is_native_tensor(last.type):
            zeros = shape_of(last), 0, dtype_of(last), "cpu"
            changed |= not fits(loop.operands[index].type, last.type)
            loop.operands[index] = Emitter.ahead_of(loop).call("full", zeros).results[0]
    return changed


def _follow_sizes(unknown: list[Operation]) -> bool:
    """Where a shape hangs on symbolic sizes in a way that folding cannot follow, as through floats,
    fit a formula to it, or else fix those sizes. So what has generated code for exact shapes has it
    for open ones too."""
    operands = (x for op in unknown if isinstance(op, pd_op.TableOp) for x in op.operands)
    behind = dict.fromkeys(each for value in operands for each in _ops_on_sizes(value) or ())
    if any(isinstance(each, CastOp) and _fit_formula(each) for each in behind):
        return True
    sources = [each for each in behind if _is_symbolic_fill(each)]
    for full in sources:
        full.set_argument("shape", tuple(map(int, full.argument("shape"))))
        full.set_argument("value", int(n) if is_symbolic(n := full.argument("value")) else n)
    return bool(sources)


def _is_symbolic_fill(op: Operation) -> TypeGuard[FullOp]:
    return isinstance(op, FullOp) and not op.operands and has_symbols(op.arguments())


def _fit_formula(cast: CastOp) -> bool:
    """Replace a whole number that elementwise ops compute from one symbolic size."""
    (result,), ops = cast.results, _ops_on_sizes(cast.x) or []
    sizes = {held_sizes(op.results[0]) for op in ops if _is_symbolic_fill(op)}
    is_plain = all(not op.operands or has_entry_trait(op, "elementwise") for op in ops)
    if dtype_of(result).kind != "i" or len(sizes) != 1 or None in sizes or not is_plain:
        return False
    if not (is_native_tensor(result.type) and same(size_of(result), 1)):
        return False

    def computed(value: SSAValue, numbers: Array) -> Array:
        op = value.owner
        assert isinstance(op, pd_op.TableOp | DenseOp)
        if _is_symbolic_fill(op):
            return numbers.astype(dtype_of(value))
        if isinstance(op, DenseOp):
            return op.array
        return evaluate(op, {x: computed(x, numbers) for x in op.operands})[0]

    ((size,),) = sizes  # type: ignore[misc]
    formula = fitted(size, lambda numbers: computed(result, numbers).ravel())
    if formula is not None:
        fill = shape_of(result), formula, dtype_of(result), "cpu"
        replace_op(cast, Emitter.ahead_of(cast).call("full", fill).results)
    return formula is not None


def _ops_on_sizes(value: SSAValue) -> list[Operation] | None:
    """Those that it comes from. None if it depends on more than sizes and constants."""
    found, pending, seen = [], [value], {value}
    for each in pending:
        if not isinstance(op := each.owner, pd_op.TableOp | DenseOp | _LIST_OPS | pir.NoneOp):
            return None
        found.append(op)
        pending += [operand for operand in op.operands if operand not in seen]
        seen.update(op.operands)
    return found


def _whole_number(value: SSAValue) -> int | None:
    """Also through a cast to a float that holds it exactly."""
    if (array := small_constant(value)) is not None:
        is_whole = array.size == 1 and array.dtype.kind in "if" and float(array.item()).is_integer()
        return int(array.item()) if is_whole else None
    if isinstance(cast := value.owner, CastOp) and dtype_of(value) in FLOATS:
        number = _whole_number(cast.x)
        return number if is_symbolic(number) and abs(number) <= _EXACT_IN_FLOAT32 else None
    sizes = held_sizes(value)
    return sizes[0] if sizes and len(sizes) == 1 else None


def _open_range(op: pd_op.TableOp) -> bool:
    """A range of whole numbers, of which some are symbolic."""
    bounds: list[int] = []
    for value in op.operands:
        if (number := _whole_number(value)) is None:
            return False
        bounds.append(number)
    start, end, step = bounds
    if not (has_symbols(bounds) and step and (count := -((start - end) // step)) > 0):
        return False
    with (emitter := Emitter.ahead_of(op)).tracing():
        counted = converted(positions(count) * step + start, dtype_of(op.results[0]))
    replace_op(op, [emitter.unwrap(counted)])
    return True


def fold_range(op: pd_op.TableOp) -> bool:
    if _open_range(op):
        return True
    known: dict[SSAValue, Any] = {value: small_constant(value) for value in op.operands}
    if any(array is None or array.size != 1 for array in known.values()):
        return False
    start, end, step = (float(known[value].item()) for value in op.operands)
    if not step or not 0 < (end - start) / step <= _LONGEST_FOLDED_RANGE:
        return False
    constant = Emitter.ahead_of(op).insert(pd_op.ConstantOp(evaluate(op, known)[0]))
    op.results[0].replace_all_uses_with(constant.value)
    discard(op)
    return True


def is_recurrence(op: pd_op.TableOp) -> bool:
    """Its definition unrolls the steps, where a rewrite may make a loop."""
    return name_of(op) in ("rnn", "rnn_grad")


def _is_known(type_: Attribute) -> bool:
    return not is_tensor(type_) or tensor_meta(type_).is_static
