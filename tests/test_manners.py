"""A pass that was given no option leaves alone what is not ours."""

from pathlib import Path

import pytest
from support import parse

from xdsl_pir.passes import PASSES

FOREIGN = (Path(__file__).parent / "filecheck/passes/good_manners.mlir").read_text("utf-8")
OURS = """func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = pd_op.exp(%x) : (tensor<2xf32>) -> tensor<2xf32>
  func.return %y : tensor<2xf32>
}}"""
NEED_A_PROGRAM = {"autodiff", "batch", "forward-mode", "split-training", "raise-to-pir"}
MAKE_IT_THE_MODULE = {"specialize", "lower-native"}


def spelled(name):
    return "legalize{target=native}" if name == "legalize" else name


@pytest.mark.parametrize("name", sorted(PASSES.keys() - NEED_A_PROGRAM))
def test_a_foreign_module(name):
    program = parse(FOREIGN)
    assert str(program.apply(spelled(name))) == str(program.module.clone())


@pytest.mark.parametrize("name", sorted(PASSES.keys() - NEED_A_PROGRAM - MAKE_IT_THE_MODULE))
def test_foreign_functions_beside_the_program(name):
    program = parse(FOREIGN.rstrip()[:-1] + OURS)
    module = program.apply(spelled(name)).module
    assert [*map(str, module.ops)][:-1] == [*map(str, program.module.clone().ops)][:-1]
    assert module.attributes["my.target"] == program.module.attributes["my.target"]
