"""What the commands share: options for reading a program, and how they end."""

import argparse
import os
import runpy
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from xdsl_pir.ops.errors import PirError

_QUIET_SECONDS = 0.7


class _ShowVersion(argparse.Action):
    """argparse's own wants the version ahead, which takes a while to look up."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        print(version_of(parser.prog))
        parser.exit()


def new_parser(name: str, description: str, examples: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=name,
        description=description,
        epilog=examples,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action=_ShowVersion, nargs=0, help="show the version and exit")
    return parser


def version_of(command: str) -> str:
    from importlib.metadata import version

    return f"{command} {version('xdsl-pir')}"


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--params", metavar="F", help="the weights: a file or a folder (default: beside)"
    )
    parser.add_argument("--program", type=int, metavar="N", help="which program of a log, from 0")
    parser.add_argument(
        "--plugin",
        action="append",
        default=[],
        metavar="F.py",
        help="run this file first, to register your own ops",
    )


def add_program_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        metavar="FILE",
        help="our IR, Paddle's text, JSON or protobuf, a model's folder, or - (stdin)",
    )
    parser.add_argument("-p", "--passes", metavar="PIPELINE", help="apply these passes first")
    add_reading_options(parser)


def load_plugins(paths: list[str]) -> None:
    for path in paths:
        if not os.path.isfile(path):
            raise PirError(f"{path}: no such file")
        runpy.run_path(path)


def split_names(given: list[str] | None) -> list[str]:
    return [name.strip() for names in given or () for name in names.split(",") if name.strip()]


def printable(text: str) -> str:
    """A name from a file, with nothing in it that a terminal would act on."""
    return text if text.isprintable() else repr(text)[1:-1]


def print_table(rows: list[tuple[str, ...]]) -> None:
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells)]
    for row in cells:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths)).rstrip())


@contextmanager
def progress(step: str) -> Iterator[None]:
    """On a terminal, show a step that takes long, with the time so far."""
    done, start = threading.Event(), time.monotonic()

    def show() -> None:
        shown = False
        while not done.wait(0.2 if shown else _QUIET_SECONDS):
            print(
                f"\r{step}... {time.monotonic() - start:.0f} s", end="", file=sys.stderr, flush=True
            )
            shown = True
        if shown:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)

    thread = threading.Thread(target=show if sys.stderr.isatty() else None, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def run_command(name: str, command: Callable[[], object]) -> int:
    """The exit status: a refusal is one line on standard error, and a closed pipe is quiet."""

    def show_warning(message: Warning | str, *_: object) -> None:
        print(f"{name}: warning: {message}", file=sys.stderr)

    try:
        with warnings.catch_warnings():
            warnings.showwarning = show_warning  # type: ignore[assignment]
            command()
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (PirError, OSError, MemoryError, UnicodeError) as error:
        lines = (str(error) or "out of memory").split("\n")
        print(f"{name}: error:", "\n".join(map(printable, lines)), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
