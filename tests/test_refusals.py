"""Faults that only Python code can make, so that no FileCheck test can."""

import numpy as np
import pytest
from support import parse

import xdsl_pir as pir
from xdsl_pir.dialects.verification import verify


def test_a_value_of_a_branch_cannot_be_used_after_it():
    module = parse("""
    %c = pd_op.data "c" : tensor<i1>
    pir.if(%c) : (tensor<i1>) -> () {
      %inner = pd_op.logical_not(%c) : (tensor<i1>) -> tensor<i1>
      pir.yield
    } else {
      pir.yield
    }
    pd_op.fetch "y" = %c : tensor<i1>
    """).module
    _, branch, fetch = module.ops
    fetch.operands = branch.then_region.block.first_op.results
    with pytest.raises(pir.PirError, match=r"\(%inner\) is used before its definition"):
        verify(module)


def test_a_weight_of_another_shape_is_not_frozen():
    program = parse('%w = pir.parameter "w" : tensor<2xf32>')
    program.weights["w"] = np.zeros(3, "float32")
    with pytest.raises(pir.PirError, match="the value of 'w' is tensor<3xf32>"):
        program.apply("freeze")
