"""`pir-opgen`: checks op tables, and generates this project's op code from its own."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from xdsl_pir.formats.files import write_atomically
from xdsl_pir.ops.errors import PirError
from xdsl_pir.ops.opgen import emit
from xdsl_pir.ops.opgen.checks import check
from xdsl_pir.ops.opgen.public_api import public_modules
from xdsl_pir.ops.opgen.reader import Table, TableError, read_table
from xdsl_pir.ops.spec import OpSpec

from . import cli

_EXAMPLES = """examples:
  pir-opgen check ops.yaml backward.yaml   check one table that is split over two files
  pir-opgen check ops/families             check the table made of a folder's .yaml files
  pir-opgen generate                       in a checkout, renew the generated files
  pir-opgen generate --check               only report whether they are stale"""


def _checked(table: Table, backwards_given: bool = True) -> Table:
    if faults := check(table, backwards_given):
        raise TableError(faults)
    return table


def generated_files(root: Path) -> Iterator[tuple[Path, str]]:
    """The text that each generated file of the checkout at `root` should have."""
    from xdsl_pir.dialects.fields import RESERVED  # Slow to import, and `check` does without.

    folder = root / "ops" / "families"
    if not folder.is_dir():
        raise PirError(f"{root} is not a checkout of xdsl-pir: it has no folder ops/families")
    families: dict[str, list[OpSpec]] = {}
    for entry in _checked(read_table([folder])).entries:
        families.setdefault(entry.path.stem, []).append(entry.spec)
    yield root / "ops/generated/specs.py", emit.specs_module(families)
    yield root / "ops/generated/api.py", emit.api_module(families)
    yield root / "dialects/pd_op/generated.py", emit.dialect_module(families, RESERVED)
    yield root / "frontend/_C_ops.py", emit.eager_module(families)
    yield from public_modules(families, root / "frontend")
    from xdsl_pir.formats.exports import exported_ops  # It loads the files above.

    yield root / "docs/ops.md", emit.reference(families, exported_ops())


def _generate(root: Path, only_check: bool) -> None:
    for path, text in generated_files(root):
        if path.exists() and path.read_text("utf-8") == text:
            continue
        if only_check:
            raise PirError(f"stale: {path}; run `pir-opgen generate`")
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, lambda stream, text=text: stream.write(text.encode()))
        print(f"wrote {path}")


def _check(paths: Sequence[Path]) -> None:
    table = read_table(paths)
    backward = sum(entry.spec.forward is not None for entry in table.entries)
    forward_alone = len(paths) == 1 and not paths[0].is_dir() and not backward
    _checked(table, backwards_given=not forward_alone)
    print(f"no faults in {len(table.entries) - backward} ops and {backward} backward ops")
    if forward_alone and any(entry.spec.backward for entry in table.entries):
        print("note: give the backward table too, to check the 'backward' keys")


def _parser() -> argparse.ArgumentParser:
    description = "Check op tables in Paddle's YAML grammar, and generate code from ours."
    parser = cli.new_parser("pir-opgen", description, _EXAMPLES)
    commands = parser.add_subparsers(dest="command", required=True)
    checker = commands.add_parser("check", help="list every fault of a table")
    checker.add_argument(
        "tables",
        nargs="+",
        type=Path,
        metavar="TABLE",
        help="a YAML file, a folder of them, or - (stdin)",
    )
    generator = commands.add_parser("generate", help="write the files that follow from our table")
    generator.add_argument("--root", type=Path, default=Path(), help="the checkout (default: .)")
    generator.add_argument("--check", action="store_true", help="fail if a file is stale")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(argv)

    def command() -> None:
        try:
            if options.command == "check":
                _check(options.tables)
            else:
                _generate(options.root, options.check)
        except TableError as error:
            print(*map(cli.printable, map(str, error.faults)), sep="\n", file=sys.stderr)
            count = len(error.faults)
            raise PirError(f"{count} fault{'s' if count > 1 else ''}") from None

    return cli.run_command("pir-opgen", command)
