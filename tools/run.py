"""`pir-run`: lowers a program, runs it, and shows its outputs."""

import argparse
import ast
import os
import re
import warnings
from collections.abc import Callable, Collection, Container, Iterator, Mapping, Sequence

import numpy as np

from xdsl_pir.formats.loading import find_program, load_program
from xdsl_pir.formats.npz import names_in_npz, read_npy, read_npz, write_npy, write_npz
from xdsl_pir.formats.outline import Outline, persistent
from xdsl_pir.formats.program import Program
from xdsl_pir.interpreter.backends import BACKENDS
from xdsl_pir.interpreter.feeds import make_up
from xdsl_pir.interpreter.interpreter import Interpreter
from xdsl_pir.interpreter.profile import Profile
from xdsl_pir.interpreter.scope import Data
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.errors import PirError, did_you_mean
from xdsl_pir.ops.meta import Meta, TensorMeta

from . import cli

_EXAMPLES = """examples:
  pir-run model.mlir --input 'x=[1, 2, 3]' --grad x
  pir-run inference.json --inputs batch.npz --output results.npz
  pir-run model_folder --random --shape x=1,3,48,320 --profile"""

_SHOWN_ELEMENTS = _SHOWN_NAMES = 8
_SPACE_BETWEEN_ITEMS = re.compile(r"(?<=[\w.\]])\s+(?=[\w.\[]|[-+][\w.])")


def _parser() -> argparse.ArgumentParser:
    parser = cli.new_parser("pir-run", "Run a program, and show its outputs.", _EXAMPLES)
    cli.add_program_options(parser)
    add = parser.add_argument
    add(
        "--inputs",
        action="append",
        metavar="F.npz",
        help="inputs and parameters by name; others are left alone",
    )
    add("-i", "--input", action="append", metavar="NAME=VALUE", help="a literal or a .npy file")
    add("--random", type=int, nargs="?", const=0, metavar="SEED", help="make up what is missing")
    add("--shape", action="append", metavar="NAME=N,N", help="the shape of a made-up input")
    add("-o", "--output", metavar="F.npz", help="write the outputs here, or a lone one to F.npy")
    add("--backend", default="native", choices=BACKENDS, help="default: native")
    add("--grad", action="append", metavar="x,y", help="also the gradients of these")
    add("--keep", action="append", metavar="a,b", help="also show these values of the program")
    add("--no-eager-deletion", action="store_true", help="free nothing before the run ends")
    add("--profile", action="store_true", help="show the time per op, and the peak memory")
    add("--explain", action="store_true", help="show which ops ran on which back end, and why")
    return parser


def _assignments(given: list[str] | None, option: str) -> Iterator[tuple[str, str]]:
    seen: set[str] = set()
    for assignment in given or ():
        name, equals, value = assignment.rpartition("=")
        if not equals:
            raise PirError(f"{option} takes NAME=VALUE, not {assignment!r}")
        if (name := name.strip()) in seen:
            raise PirError(f"{option}: {name!r} is given twice")
        seen.add(name)
        yield name, value.strip()


class _Words(ast.NodeTransformer):
    _VALUES = {"true": True, "false": False, "nan": np.nan, "inf": np.inf}

    def visit_Name(self, node: ast.Name) -> ast.AST:
        word = node.id.lower()
        return ast.Constant(self._VALUES[word]) if word in self._VALUES else node


def _literal(name: str, text: str) -> object:
    if text.lower().endswith(".npy"):
        return read_npy(text)
    if "..." in text:
        raise PirError(f"{name}: the list leaves out elements at '...'; give a .npy file")
    # numpy prints no commas. With both, as in [1,5 2,5], the commas may be decimal ones.
    is_numpys = text.startswith("[") and "," not in text
    source = _SPACE_BETWEEN_ITEMS.sub(",", text) if is_numpys else text
    try:
        return ast.literal_eval(_Words().visit(ast.parse(source, mode="eval")))
    except (ValueError, SyntaxError, RecursionError, TypeError):
        raise PirError(f"{name}: {text!r} is no number, list of numbers or .npy file") from None


def _arrays_in(path: str, wanted: Mapping[str, Meta]) -> dict[str, Array]:
    """Other arrays are left alone, but a file that gives nothing is a mistake."""
    if arrays := read_npz(path, wanted):
        return arrays
    if not wanted:
        warnings.warn(f"{path} is not used: the program has no inputs", stacklevel=1)
        return {}
    held = names_in_npz(path)
    hint = did_you_mean(held[0], wanted) if held else ""
    raise PirError(
        f"{path}: none of its arrays ({_some(held)}) is named like an input or a parameter "
        f"({_some(wanted)}){hint or '; name them, as in numpy.savez(file, NAME=array)'}"
    )


def _some(names: Collection[str]) -> str:
    return ", ".join([*names][:_SHOWN_NAMES] + ["..."] * (len(names) > _SHOWN_NAMES))


def _feeds(
    options: argparse.Namespace, outline: Outline, weights: Container[str]
) -> dict[str, object]:
    sources = {source.name: source for source in outline.sources}
    metas = {
        name: x.type if isinstance(x.type, TensorMeta) else None for name, x in sources.items()
    }
    feeds: dict[str, object] = {
        name: _literal(name, text) for name, text in _assignments(options.input, "--input")
    }
    for path in reversed(options.inputs or ()):  # A later file wins, and --input wins over all.
        if (arrays := _arrays_in(path, metas)) and arrays.keys() <= feeds.keys():
            cause = f"--input or a later file replaces all that it gives ({_some(arrays)})"
            raise PirError(f"{path} is not used: {cause}")
        feeds = {**arrays, **feeds}
    shapes = dict(_assignments(options.shape, "--shape"))
    if options.random is None and not shapes:
        return feeds
    generator = np.random.default_rng(abs(options.random or 0))
    if lacking := [
        name for name in persistent(outline.parameters) if name not in feeds and name not in weights
    ]:
        from xdsl_pir.dialects.verification import count

        which = f"{count(len(lacking), 'parameter')}, such as {lacking[0]!r}"
        warnings.warn(f"there are no weights for {which}: they are made up too", stacklevel=1)
    for name, meta in metas.items():
        is_seed = sources[name].default == 1
        if meta is not None and not (name in feeds or name in weights or is_seed):
            shape = _shape(name, shapes.pop(name)) if name in shapes else None
            feeds[name] = make_up(name, meta, generator, shape)
    for name in shapes:
        raise PirError(f"--shape: {name!r} is no input that is to be made up")
    return feeds


def _shape(name: str, text: str) -> list[int]:
    sizes = text.strip("[]()").replace("x", ",").replace(",", " ").split()
    if not all(size.isdecimal() for size in sizes):
        raise PirError(f"--shape {name}: {text!r} is not a list of sizes")
    return [int(size) for size in sizes]


def _flattened(name: str, data: Data) -> Iterator[tuple[str, Array | None]]:
    """Lists, tensor arrays and stacks become `NAME.0`, `NAME.1`, ..."""
    if isinstance(data, list | tuple):
        for index, item in enumerate(data):
            yield from _flattened(f"{name}.{index}", item)
    else:
        yield name, data


def _row(name: str, array: Array | None) -> tuple[str, ...]:
    if array is None:
        return name, "", "", "None"
    is_float = array.dtype in dtypes.DIFFERENTIABLE
    head = [f"{x:.6g}" if is_float else str(x) for x in array.flat[:_SHOWN_ELEMENTS].tolist()]
    values = " ".join(head) + " ..." * (array.size > _SHOWN_ELEMENTS)
    return name, array.dtype.name, str(list(array.shape)), values


def _writer(options: argparse.Namespace) -> Callable[[str, Mapping[str, Array]], None]:
    """For `--output`, which must say by its name what it will hold, and be none of our sources."""
    path = options.output
    if path == "-" or (os.path.exists(path) and not os.path.isfile(path)):
        return write_npy if path.endswith(".npy") else write_npz
    writers = {".npz": write_npz, ".npy": write_npy}
    if (write := writers.get(os.path.splitext(path)[1].lower())) is None:
        raise PirError(f"{path}: the outputs are written as .npz or .npy; give that suffix")
    given = (text for _, text in _assignments(options.input, "--input"))
    sources = [find_program(options.file), options.params, *(options.inputs or ()), *given]
    for source in sources if os.path.exists(path) else ():
        if source and os.path.exists(source) and os.path.samefile(source, path):
            raise PirError(f"{path}: this run reads that file, so it will not write over it")
    return write


def _prepare(options: argparse.Namespace, program: Program) -> Outline:
    """A program that stays as it was read may have code in the cache, and then needs no xDSL."""
    if options.grad:
        from xdsl_pir.passes.autodiff import add_gradients
        from xdsl_pir.passes.entry import entry_of

        add_gradients(entry_of(program.module), cli.split_names(options.grad))
    if not (program.outputs or options.keep):
        raise PirError(f"{options.file}: the program has no outputs; name values with --keep")
    if program.original is not None and not options.keep:
        return program.original.outline
    from xdsl_pir.formats.ports import outline_of
    from xdsl_pir.passes.raise_to_pir import raise_to_pir

    raise_to_pir(program.module, cli.split_names(options.keep))
    return outline_of(program.module)


def _run(options: argparse.Namespace) -> None:
    write = _writer(options) if options.output else None
    cli.load_plugins(options.plugin)
    with cli.progress("reading"):
        program = load_program(options.file, options.params, index=options.program)
    with cli.progress("preparing"):
        if options.passes:
            program = program.apply(options.passes)
        feeds = _feeds(options, _prepare(options, program), program.weights)
        profile = Profile() if options.profile else None
        interpreter = Interpreter(
            program,
            options.backend,
            eager_deletion=not options.no_eager_deletion,
            profile=profile,
            once=True,
        )
    with cli.progress("running"):
        results = interpreter.run(feeds)
    outputs = [pair for name, data in results.items() for pair in _flattened(name, data)]
    if write is not None:
        write(options.output, {name: array for name, array in outputs if array is not None})
    if options.output != "-":
        cli.print_table(
            [("output", "dtype", "shape", "values"), *(_row(*pair) for pair in outputs)]
        )
    if profile is not None:
        print(f"\n{profile}")
    if options.explain:
        print("", *map(cli.printable, str(interpreter.explain()).split("\n")), sep="\n")


def main(argv: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(argv)
    status = cli.run_command("pir-run", lambda: _run(options))
    if status != 0:
        from xdsl_pir.interpreter.native.jobs import cancel_all

        cancel_all()  # Nobody should wait for a compiler after a refusal or a Ctrl-C.
    return status
