"""Saves a program in an export's format, and has that format's real consumer run the file."""

import os
import re
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import numpy as np

from xdsl_pir.dialects.types import ELEMENT_TYPES
from xdsl_pir.ops import dtypes

LOWERING = (
    "--one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops",
    "--convert-linalg-to-loops",
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--convert-math-to-libm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
)
_DTYPES = {str(type_): dtype for dtype, type_ in ELEMENT_TYPES.items()}
_PORT = re.compile(r'tensor<((?:\d+x)*)([^>]*>?)> \{pir\.name = "((?:[^"\\]|\\.)*)"\}')


def exported(program, to, **options):
    """A function from feeds by name to results by name."""
    with tempfile.TemporaryDirectory() as folder:
        program.save(path := Path(folder, "model"), to, **options)
        return {"onnx": _onnx, "stablehlo": _stablehlo, "linalg": _linalg}[to](path)


def _onnx(path):
    import onnx
    import onnxruntime

    onnx.checker.check_model(path, full_check=True)
    options = onnxruntime.SessionOptions()
    options.log_severity_level, options.intra_op_num_threads = 4, 1
    session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
    inputs = [x.name for x in (*session.get_inputs(), *session.get_overridable_initializers())]
    outputs = [x.name for x in session.get_outputs()]

    def run(feeds):
        given = {name: np.asarray(feeds[name]) for name in inputs if name in feeds}
        return dict(zip(outputs, session.run(None, given)))

    return run


def _signature(text):
    """For the inputs and for the outputs: the name, shape and element type of each."""

    def unescaped(name):
        def byte(match):
            return bytes.fromhex(match[1].decode()) if len(match[1]) == 2 else match[1]

        return re.sub(rb"\\([0-9A-F]{2}|.)", byte, name.encode()).decode()

    line = re.search(r"func\.func @main.*", text)[0]
    arrow = re.sub(r'"(?:[^"\\]|\\.)*"', lambda m: " " * len(m[0]), line + " ->").index("->")
    return [
        [(unescaped(name), [*map(int, dims.split("x")[:-1])], e) for dims, e, name in ports]
        for ports in map(_PORT.findall, (line[:arrow], line[arrow:]))
    ]


def _stablehlo(path):
    import jax.extend

    text, backend = path.read_text("utf-8"), jax.extend.backend.get_backend("cpu")
    inputs, outputs = _signature(text)
    options = jax.extend.backend.get_compile_options(num_replicas=1, num_partitions=1)
    options.env_option_overrides = [
        ("xla_cpu_enable_fast_min_max", False),  # It loses NaN.
        ("xla_backend_optimization_level", 0),  # Each program runs once.
    ]
    compiled = backend.compile_and_load(text, backend.local_devices()[:1], options)

    def run(feeds):
        with jax.enable_x64(True):
            results = compiled.execute(
                [jax.device_put(np.asarray(feeds[name])) for name, *_ in inputs]
            )
        return {
            name: np.asarray(result) for (name, *_), result in zip(outputs, results, strict=True)
        }

    return run


@cache
def mlir_tools():
    """`mlir-opt`, the runner and its libraries, from PATH or Debian's packages. Else None."""
    debian = sorted(Path("/usr/lib").glob("llvm-*/bin/mlir-opt"), reverse=True)
    for opt in filter(None, (shutil.which("mlir-opt"), *debian)):
        root = Path(opt).resolve().parent.parent
        runners = list(root.glob("bin/mlir*-runner"))
        runners = [each for each in runners if each.name in ("mlir-runner", "mlir-cpu-runner")]
        names = ("runner_utils", "c_runner_utils")
        libraries = [max(root.glob(f"lib/libmlir_{name}.so.*"), default=None) for name in names]
        if runners and all(libraries):
            return opt, runners[0], libraries
    assert not os.environ.get("NEED_MLIR"), "mlir-opt and MLIR's runner were not found"
    return None


def _tensor(shape, element):
    return f"tensor<{''.join(f'{size}x' for size in shape)}{element}>"


def _printing(number, shape, element):
    """Prints a result as 64-bit integers, for floats would be printed with six digits."""
    if element == "i64":
        body = "%bits = arith.addi %x, %zero : i64"
    elif element[0] == "i":
        body = f"%bits = arith.ext{'u' if element == 'i1' else 's'}i %x : {element} to i64"
    elif element == "f64":
        body = "%bits = arith.bitcast %x : f64 to i64"
    else:
        body = f"%d = arith.extf %x : {element} to f64 %bits = arith.bitcast %d : f64 to i64"
    axes, bits = ", ".join(f"d{axis}" for axis in range(len(shape))), _tensor(shape, "i64")
    same, loops = f"affine_map<({axes}) -> ({axes})>", ", ".join(['"parallel"'] * len(shape))
    return f"""
    %e{number} = tensor.empty() : {bits}
    %b{number} = linalg.generic {{indexing_maps = [{same}, {same}], iterator_types = [{loops}]}}
      ins(%y#{number} : {_tensor(shape, element)}) outs(%e{number} : {bits}) {{
      ^bb0(%x: {element}, %o: i64): {body} linalg.yield %bits : i64 }} -> {bits}
    %u{number} = tensor.cast %b{number} : {bits} to tensor<*xi64>
    call @printMemrefI64(%u{number}) : (tensor<*xi64>) -> ()"""


def _dense(given):
    array = np.asarray(given)
    if array.dtype == bool or not array.size:
        return str(array.tolist()).lower() if array.size else ""
    return f'"0x{array.tobytes().hex()}"'


def _linalg(path):
    text = path.read_text("utf-8")
    (inputs, outputs), (opt, runner, libraries) = _signature(text), mlir_tools()

    def run(feeds):
        takes, gives = (
            ", ".join(_tensor(*port[1:]) for port in side) for side in (inputs, outputs)
        )
        lines = [
            "func.func private @printMemrefI64(tensor<*xi64>)",
            "func.func @run() { %zero = arith.constant 0 : i64",
            *(
                f"%x{n} = arith.constant dense<{_dense(feeds[name])}> : {_tensor(*type_)}"
                for n, (name, *type_) in enumerate(inputs)
            ),
            f"%y:{len(outputs)} = call @main({', '.join(f'%x{n}' for n in range(len(inputs)))})",
            f": ({takes}) -> ({gives})",
            *(_printing(n, *type_) for n, (_, *type_) in enumerate(outputs)),
            "return }}",
        ]
        lowered = call_tool([opt, *LOWERING], text.rstrip()[:-1] + "\n".join(lines))
        loaded = f"--shared-libs={','.join(map(str, libraries))}"
        printed = call_tool([runner, "-e", "run", "--entry-point-result=void", loaded], lowered)
        results = {}
        for (name, shape, element), part in zip(
            outputs, printed.split("Unranked")[1:], strict=True
        ):
            bits = np.array(re.findall(r"-?\d+", part.partition("data =")[2]), np.int64)
            bits = (
                bits if all(shape) else bits[:0]
            )  # Some number is printed even for an empty tensor.
            values = bits.view(np.float64) if _DTYPES[element] in dtypes.FLOATS else bits
            results[name] = values.astype(_DTYPES[element]).reshape(shape)
        return results

    return run


def call_tool(command, text):
    done = subprocess.run(command, input=text, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr[:2000]
    return done.stdout


if __name__ == "__main__":
    raise SystemExit(mlir_tools() is None)
