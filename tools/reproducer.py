"""The file that a failed pass leaves: the IR that it was given, and the command that repeats it."""

import os
import shlex
import tempfile
import traceback
from collections.abc import Sequence
from io import StringIO
from pathlib import Path

from xdsl.dialects.builtin import ModuleOp

from xdsl_pir.dialects.weights import weights_of
from xdsl_pir.formats.files import write_atomically
from xdsl_pir.formats.mlir import LocatingPrinter
from xdsl_pir.formats.npz import write_npz


def describe_crash(error: Exception) -> str:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    cause = str(error).partition("\n")[0]
    return f"{type(error).__name__}{': ' if cause else ''}{cause} ({frame.filename}:{frame.lineno})"


def write_reproducer(
    path: str | None, module: ModuleOp, command: Sequence[str], error: Exception
) -> Path:
    """Without a `path`, it goes into a new temporary folder. Weights go beside it."""
    target = Path(path or os.path.join(tempfile.mkdtemp(prefix="pir-opt-"), "reproducer.mlir"))
    if weights := weights_of(module):
        # Not NAME.npz, which may be the weights of the program itself.
        write_npz(params := target.with_name(f"{target.name}.weights.npz"), weights)
        command = [*command, "--params", str(params.absolute())]
    comment = f"RUN: {shlex.join(command)} %s\n\n{''.join(traceback.format_exception(error))}"
    text = StringIO()
    text.writelines(f"// {line}".rstrip() + "\n" for line in comment.splitlines())
    LocatingPrinter(text, print_debuginfo=True).print_op(module)
    data = f"{text.getvalue()}\n".encode(errors="replace")
    write_atomically(target, lambda stream: stream.write(data))
    return target
