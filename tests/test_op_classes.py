"""The classes of the table's ops, as the author of a pass uses them."""

import numpy as np
import pytest
from op_harness import all_samples, mapped
from support import parse
from xdsl.builder import ImplicitBuilder
from xdsl.dialects.builtin import ModuleOp
from xdsl.folder import Folder
from xdsl.traits import Commutative, ConstantLike

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.pd_op import generated as table
from xdsl_pir.dialects.pd_op.boundary import array_of
from xdsl_pir.dialects.types import describe_type, type_of
from xdsl_pir.dialects.verification import verify
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.folding import fold
from xdsl_pir.ops.inference import infer, kernel_dtype
from xdsl_pir.ops.meta import TensorMeta
from xdsl_pir.passes.pipeline import make_context


@pytest.fixture
def x():
    text = '%x = pd_op.data "x" : tensor<2x3xf32>\n%s = pd_op.data "s" : tensor<f32>'
    return parse(text).module.body.block.first_op.value


def verified(x, op):
    x.op.parent.add_op(op)
    verify(x.op.parent_op())
    return op


def test_a_constructor_has_the_defaults_and_infers_types(x):
    op = verified(x, table.SumOp(x.op, axis=[1]))
    assert (op.x, op.axis, op.keepdim, describe_type(op.out.type)) == (x, (1,), False, "float32[2]")
    wide = type_of(TensorMeta((-1, 3), dtypes.float32))
    assert verified(x, table.ExpOp(x, result_types=[wide])).out.type == wide


def test_an_absent_input_is_a_none_in_scope(x):
    op = verified(x, table.LayerNormOp(x))
    assert isinstance(op.scale.owner, pir.NoneOp) and op.bias is op.scale


def test_an_implicit_builder_inserts_each_op_once():
    module = ModuleOp([])
    with ImplicitBuilder(module.body):
        table.LayerNormOp(table.FullOp([2, 3], 1.0))
    verify(module)
    assert [op.name for op in module.ops] == ["pd_op.full", "pir.none", "pd_op.layer_norm"]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda x: table.ScaleOp(x, bais=1), "pd_op.scale: there is no argument 'bais'; did you"),
        (lambda x: table.ScaleOp(x, 2, scale=2), "'scale' is given twice"),
        (lambda x: table.AddOp(x), "pd_op.add: 'y' is missing"),
        (lambda x: table.AddOp(x, 1.0), "'y' must be an SSA value, not float"),
        (lambda x: table.ExpOp(x, x), r"takes 1 argument \(x\), not 2"),
        (lambda x: table.ConcatOp([x, x]), "must be the result of a pir.combine"),
        (lambda x: table.SoftmaxOp(x, "last"), "'axis' must be of type int"),
        (lambda x: table.SoftmaxOp(x, x), "cannot be an operand"),
        (lambda x: table.ReshapeOp(x, [5]), "pd_op.reshape: cannot reshape"),
        (lambda x: table.ScaleOp.build([x]), r"takes all of \(x, scale, bias"),
        (lambda x: setattr(table.SoftmaxOp(x), "axis", 0.5), "'axis' must be of type int"),
    ],
)
def test_a_mistake_names_the_op_and_the_argument(x, make, message):
    with pytest.raises(OpError, match=message):
        make(x)


def test_setters_move_an_attribute_between_operands_and_properties(x):
    op, s = verified(x, table.ScaleOp(x)), x.op.next_op.value
    op.bias = s
    for each in (op, op.clone()):
        assert (list(each.operands), each.scale, each.bias) == ([x, s], 1.0, s)
    op.scale, op.bias, op.x = s, 2, x
    assert (list(op.operands), op.scale, op.bias) == ([x, s], s, 2)
    verify(x.op.parent_op())


def test_traits_and_folders(x):
    assert table.AddOp.has_trait(Commutative) and not table.SubtractOp.has_trait(Commutative)
    two = table.FullOp([2], 2.0)
    listed = pd_op.ConstantOp(np.float32([1, 2]))
    assert array_of(ConstantLike.get_constant_value(two.out)).tolist() == [2, 2]
    context = make_context()
    context.load_registered_dialect("pd_op")
    (product,), _ = Folder(context).try_fold(table.MultiplyOp(listed, two))
    assert product.owner.array.tolist() == [2, 4]
    assert Folder(context).try_fold(table.CastOp(x, "float32")) == ([x], [])
    assert Folder(context).try_fold(table.ExpOp(x)) is None


def test_no_data_makes_a_total_op_fail():
    """On the shapes of its samples, in each dtype that has a kernel."""
    for sample in (each for each in all_samples() if "total" in each.op.spec.traits):
        op, count = sample.op, len(sample.op.spec.inputs)
        for dtype in op.dtypes:
            if "dividing" in op.spec.traits and dtype in dtypes.INTEGERS:
                continue
            for number in (0, -1, np.nan, np.inf):

                def filled(array, dtype=dtype, number=number):
                    kind = bool if array.dtype == bool else dtype
                    with np.errstate(all="ignore"):
                        return np.full(array.shape, number).astype(kind)

                args = [*mapped(filled, sample.args[:count], np.ndarray), *sample.args[count:]]
                metas = mapped(lambda a: TensorMeta(a.shape, a.dtype), args, np.ndarray)
                try:
                    results = infer(op, metas)
                except OpError:
                    break
                if kernel_dtype(op, metas, results) in op.dtypes:
                    assert len(fold(op, args)) == len(results), op.name
