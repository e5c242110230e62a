"""Compiles a module in MLIR's own dialects by the recipe in docs/mlir.md, and runs its `@main`."""

import re
from pathlib import Path

import numpy as np
from xdsl.dialects.builtin import TensorType

from xdsl_pir.passes.entry import program_of

from .consumers import call_tool, mlir_tools

_MANUAL = Path(__file__).parents[2] / "docs/mlir.md"


def recipe():
    command = re.search(r"^mlir-opt gradient.mlir((?:.*\\\n)*.*)", _MANUAL.read_text(), re.M)[1]
    return [flag.replace("'", "") for flag in re.findall(r"--[\w-]+(?:='[^']*'|=\S+)?", command)]


def _argument(name, array, type_):
    if not isinstance(type_, TensorType):
        return f"{name} = arith.constant {array.item()!r} : {type_}"
    static = TensorType(type_.element_type, array.shape)
    return f"""{name}.0 = arith.constant dense<"0x{array.tobytes().hex()}"> : {static}
      {name} = tensor.cast {name}.0 : {static} to {type_}"""


def _printing(name, type_):
    """Each element's bits, for floats would be printed with six digits."""
    rank = type_.get_num_dims() if isinstance(type_, TensorType) else None
    lines = [
        f"{name}.a{n} = arith.constant {n} : index "
        f"{name}.n{n} = tensor.dim {name}, {name}.a{n} : {type_} "
        f"scf.for {name}.i{n} = %zero to {name}.n{n} step %one {{"
        for n in range(rank or 0)
    ]
    if rank is not None:
        at = ", ".join(f"{name}.i{n}" for n in range(rank))
        lines.append(f"{name}.x = tensor.extract {name}[{at}] : {type_}")
    lines.append(f"{name}.b = arith.bitcast {name}{'' if rank is None else '.x'} : f64 to i64")
    lines.append(f"func.call @printI64({name}.b) : (i64) -> () func.call @printComma() : () -> ()")
    return "\n".join([*lines, "}" * (rank or 0), "func.call @printNewline() : () -> ()"])


def with_driver(program, feeds):
    """The module's text, with a function `@run` that prints each f64 result on a line."""
    kind = program_of(program.module).function.function_type
    inputs, outputs = ([*map(str, side)] for side in (kind.inputs, kind.outputs))
    given, results = [f"%x{n}" for n in range(len(inputs))], [f"%y{n}" for n in range(len(outputs))]
    arrays = [np.asarray(feeds[name]) for name in program.inputs]
    lines = [
        "func.func private @printI64(i64) func.func private @printComma()",
        "func.func private @printNewline()",
        "func.func @run() { %zero = arith.constant 0 : index %one = arith.constant 1 : index",
        *map(_argument, given, arrays, kind.inputs),
        f"{', '.join(results)} = func.call @main({', '.join(given)})",
        f": ({', '.join(inputs)}) -> ({', '.join(outputs)})",
        *map(_printing, results, kind.outputs),
        "return }}",
    ]
    return str(program).rstrip()[:-1] + "\n".join(lines)


def _with_heap_traced(text):
    """Each call of malloc prints "(", and each of free ")"."""
    for function, mark in (("malloc", "printOpen"), ("free", "printClose")):
        call = rf"^.*llvm\.call @{function}\(.*$"
        text = re.sub(call, rf"\g<0>\nllvm.call @{mark}() : () -> ()", text, flags=re.M)
    return text.rstrip()[:-1] + "llvm.func @printOpen()\nllvm.func @printClose()\n}"


def run_by_mlir(program, feeds):
    """Each result, flattened. It checks that all that was allocated is freed."""
    opt, runner, libraries = mlir_tools()
    loaded = f"--shared-libs={','.join(map(str, libraries))}"
    program = program.apply("inline-calls")
    lowered = _with_heap_traced(call_tool([opt, *recipe()], with_driver(program, feeds)))
    printed = call_tool([runner, "-e", "run", "--entry-point-result=void", loaded], lowered)
    assert printed.count("(") == printed.count(")")
    lines = printed.splitlines()[: len(program.outputs)]
    bits = (np.array(re.findall(r"-?\d+", line), np.int64) for line in lines)
    return {name: each.view(np.float64) for name, each in zip(program.outputs, bits, strict=True)}
