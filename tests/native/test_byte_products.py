"""Quantized layers that multiply bytes: the instruction, and numbers that are no bytes."""

import io

import llvmlite.binding as llvm
import numpy as np
import pytest
from native.test_kernels import Dice
from native.test_layers import Network, byte_products, quantized  # noqa: F401
from xdsl.context import Context

from xdsl_pir.interpreter.native.pipeline import LlvmTarget
from xdsl_pir.ops.generated import api as op
from xdsl_pir.passes.native.codegen import machine


@pytest.mark.skipif(not machine.host().is_x86, reason="LLVM has only the host's target")
@pytest.mark.parametrize("filters", [32, 35])
@pytest.mark.parametrize(
    ("cpu", "features", "register"),
    [
        ("alderlake", "+avx2,+fma,+avxvnni", "ymm"),
        ("cascadelake", "+avx2,+fma,+avx512bw,+avx512vl,+avx512vnni", "zmm"),
    ],
)
def test_one_instruction_multiplies_the_bytes(monkeypatch, cpu, features, register, filters):
    """The code is only compiled, so this processor need not have VNNI."""
    chosen = machine.Machine(machine.host().triple, cpu, features)
    monkeypatch.setattr(machine, "_host", lambda *_: chosen)
    dice, shape = Dice(0), (1, 32, 9, 9)
    dice.dtype = np.float32

    def function(net, x):
        operands = quantized(net, x, (filters, 32, 3, 3), 0)
        return op.convolution(*operands, (1, 1), [1] * 4, (1, 1), 1, False)

    LlvmTarget().emit(
        Context(), Network(dice, shape, function).lowered(shape), text := io.StringIO()
    )
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(chosen.triple).create_target_machine(cpu, features)
    assert f"vpdpbusd\t%{register}" in target.emit_assembly(llvm.parse_assembly(text.getvalue()))


@pytest.mark.usefixtures("byte_products")
@pytest.mark.filterwarnings("ignore:the native back end failed")
@pytest.mark.parametrize(("pixel", "level"), [(np.nan, 3), (1, 0.5), (1, 300)])
def test_what_is_no_level_gets_the_result_of_floats(pixel, level):
    dice, shape = Dice(0), (1, 32, 3, 3)
    dice.dtype = np.float32

    def function(net, x):
        operands = quantized(net, x, (32, 32, 1, 1), 0)
        net.weights["w0"] = np.full((32, 32, 1, 1), level, np.float32)
        net.weights["w0"].flags.writeable = False
        return op.convolution(*operands, (1, 1), [0] * 4, (1, 1), 1, False)

    network, x = Network(dice, shape, function), dice.normal(*shape)
    assert "byte_matmul" in network.packed_ops(shape)
    x.flat[0] = pixel
    network.compare(x)
