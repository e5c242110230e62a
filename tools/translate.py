"""`pir-translate`: converts a program between formats, or says what is in it."""

import argparse
import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

from xdsl.dialects.builtin import NameLoc
from xdsl.ir import Operation, SSAValue

from xdsl_pir.dialects.locations import label_of
from xdsl_pir.dialects.types import describe_type, tensor_meta
from xdsl_pir.formats import loading, reading
from xdsl_pir.formats.files import display_name, read_program_bytes
from xdsl_pir.formats.outline import persistent
from xdsl_pir.formats.paddle.text_reader import read_dumps
from xdsl_pir.formats.ports import parameters_of
from xdsl_pir.formats.program import Program
from xdsl_pir.formats.saving import WRITERS
from xdsl_pir.interpreter.executable import missing_ops
from xdsl_pir.ops.errors import PirError
from xdsl_pir.passes.entry import program_of
from xdsl_pir.passes.lowering.options import parse_shapes, parse_values
from xdsl_pir.passes.raise_to_pir import raise_to_pir

from . import cli

_EXAMPLES = """examples:
  pir-translate model_folder --summary
  pir-translate model_folder --values
  pir-translate model_folder -p 'prune{fetch=relu.3}' -o cut.json
  pir-translate inference.json -o graph.svg
  pir-translate model_folder -o model.onnx
  pir-translate model_folder --shape x=1,3,48,320 --to stablehlo -o model.mlir
  pir-translate model_folder --shape x=1,3,48,320 --to c-library -o model.so
  pir-translate train.log --list-programs"""


def _parser() -> argparse.ArgumentParser:
    parser = cli.new_parser("pir-translate", "Convert a program, or look inside it.", _EXAMPLES)
    cli.add_program_options(parser)
    add = parser.add_argument
    add(
        "-o",
        "--output",
        metavar="OUT",
        help="the file to write, or - (stdout); weights go beside it",
    )
    add("--to", choices=WRITERS, help="its format (default: by the suffix)")
    many: dict[str, Any] = {"action": "append", "default": []}
    add("--shape", metavar="NAME=N,N", help="for an export: the shape of an input", **many)
    add("--fix", metavar="NAME=VALUE", help="for an export: make an input a constant", **many)
    add("--max-trips", type=int, metavar="N", help="for an export: a bound on a loop's trips")
    add("--cpu", help="for a C library: native (default), x86-64, x86-64-v2 to -v4, or aarch64")
    add("--prefix", metavar="NAME", help="for a C library: of its symbols (default: OUT's name)")
    add("--json-version", type=int, metavar="N", help="of Paddle's JSON: 1 (Paddle 3.0) to 4 (3.3)")
    add("--summary", action="store_true", help="list inputs, outputs, parameters and ops")
    add("--values", action="store_true", help="list the name of every value")
    add("--list-programs", action="store_true", help="list the programs that a log holds")
    return parser


def _summarize(program: Program) -> None:
    entry = program_of(program.module)
    for title, values in (("inputs", entry.inputs()), ("outputs", entry.outputs())):
        print(f"{title}:")
        cli.print_table([("", name, describe_type(value.type)) for name, value in values.items()])
    declared = parameters_of(program.module)
    metas = [tensor_meta(declared[name].value.type) for name in persistent(program.declared)]
    sizes = [(math.prod(meta.shape), meta.dtype.itemsize) for meta in metas if meta.is_static]
    elements, size = sum(n for n, _ in sizes), sum(n * width for n, width in sizes)
    absent = "" if program.weights or not metas else "; the weights were not found"
    print(f"parameters: {len(metas)} tensors, {elements} elements, {size / 2**20:.2f} MiB{absent}")
    counts = Counter(map(label_of, program.module.body.walk()))
    print(f"ops: {counts.total()}")
    cli.print_table([("", name, str(number)) for name, number in counts.most_common()])
    if missing := _obstacles(program):
        print(f"cannot run: {cli.printable(', '.join(missing))}")


def _obstacles(program: Program) -> list[str]:
    try:
        raise_to_pir(module := program.module.clone())
    except PirError as error:
        return [str(error).replace("cannot run: ", "")]
    labels = dict.fromkeys(map(label_of, missing_ops(module)))
    return [label for label in labels if not label.startswith("func.")]


def _origin(value: SSAValue) -> tuple[str, str]:
    """The op that defines a value, and the path of its layer."""
    if not isinstance(op := value.owner, Operation):
        return "", ""
    layer = op.location.desc.data if isinstance(op.location, NameLoc) else ""
    return label_of(op), layer if layer.startswith("/") else ""


def _translate(options: argparse.Namespace) -> None:
    cli.load_plugins(options.plugin)
    if options.list_programs:
        file = loading.find_program(options.file)
        text = reading.text_of(read_program_bytes(file), display_name(file))
        if text is None or reading.format_of(text) != "paddle-text":
            raise PirError(f"{file}: this is one program, not a log of Paddle's text")
        listing = reading.describe_dumps(read_dumps(text, display_name(file)))
        print(*map(cli.printable, listing.split("\n")), sep="\n")
        return
    options.output = options.output or (options.to and "-")
    if not (options.output or options.summary or options.values):
        raise PirError("say what to do: -o OUT, --summary, --values or --list-programs")
    with cli.progress("reading"):
        program = loading.load_program(
            options.file,
            options.params,
            index=options.program,
            require_weights=bool(options.output),
        )
        if options.passes:
            program = program.apply(options.passes)
    if options.output:
        with cli.progress("writing"):
            program.save(
                options.output,
                options.to,
                shapes=parse_shapes(options.shape),
                values=parse_values(options.fix),
                max_trips=options.max_trips,
                cpu=options.cpu,
                prefix=options.prefix,
                json_version=options.json_version,
            )
    if options.summary:
        _summarize(program)
    if options.values:
        values = program_of(program.module).names().items()
        rows = [(name, describe_type(value.type), *_origin(value)) for name, value in values]
        cli.print_table([("name", "type", "op", "layer"), *rows])


def main(argv: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(argv)
    return cli.run_command("pir-translate", lambda: _translate(options))
