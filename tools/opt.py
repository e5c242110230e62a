"""`pir-opt`: xDSL's driver, with Paddle's formats as input and errors as messages."""

import argparse
import os
import sys
import warnings
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from functools import partial
from io import BytesIO, StringIO
from itertools import pairwise
from typing import IO

from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass, PassPipeline
from xdsl.utils.exceptions import DiagnosticException, ParseError, ShrinkException, VerifyException
from xdsl.utils.target import Target
from xdsl.xdsl_opt_main import xDSLOptMain

from xdsl_pir.dialects.collector import collector_paused
from xdsl_pir.dialects.verification import verify
from xdsl_pir.dialects.weights import weights_of
from xdsl_pir.formats.files import display_name, read_program_bytes, write_atomically
from xdsl_pir.formats.loading import find_program, find_weights
from xdsl_pir.formats.mlir import LocatingParser, explain_parse_error, take_header
from xdsl_pir.formats.ports import declared_in
from xdsl_pir.formats.reading import format_of, read_paddle, read_pdmodel, text_of
from xdsl_pir.ops.errors import PirError
from xdsl_pir.passes import OVERRIDES
from xdsl_pir.passes.pipeline import explaining_pipeline, with_names_quoted

from .cli import add_reading_options, load_plugins, run_command, version_of
from .diagnostics import Expectations, Source

_NO_CRASH = (PirError, DiagnosticException, ParseError, OSError, MemoryError, UnicodeError)
"""What a pass raises for a fault of its input, or of the machine."""

_DESCRIPTION = (
    "Read our IR, or Paddle's text, JSON or protobuf, apply passes, and print the result."
)
_EXAMPLES = """examples:
  pir-opt train.pir                             print Paddle's text as our IR
  pir-opt model.mlir -p 'autodiff{wrt=x},dce'   differentiate
  pir-opt inference.json -p pd-op-to-kernel     lower a saved model"""


class _Crash(PirError):
    """A fault of a pass, which no flag and no comment turns into a success."""


class _Output(StringIO):
    """Kept until the run has succeeded, so that a failure leaves the output file as it was."""

    def close(self) -> None:
        pass


def _native_llvm() -> type[Target]:
    from xdsl_pir.interpreter.native.pipeline import LlvmTarget

    return LlvmTarget


class PirOpt(xDSLOptMain):
    version_format = f"{version_of('pir-opt')} (xdsl {{xdsl_version}})"

    def __init__(self, argv: Sequence[str] | None, passes: Sequence[type[ModulePass]]) -> None:
        self._added_passes = passes
        self._source = Source("", ())
        self._expected: Expectations | None = None
        self._has_failed = self._is_protobuf = False
        super().__init__(_DESCRIPTION, argv)

    def register_all_passes(self) -> None:
        super().register_all_passes()
        self.available_passes.update(OVERRIDES)
        for added in self._added_passes:
            self.register_pass(added.name, lambda added=added: added)

    def register_all_arguments(self, arg_parser: argparse.ArgumentParser) -> None:
        super().register_all_arguments(arg_parser)
        add_reading_options(arg_parser)
        arg_parser.add_argument(
            "--list-passes", action="store_true", help="list the passes with their options"
        )
        arg_parser.add_argument(
            "--crash-reproducer",
            "--mlir-pass-pipeline-crash-reproducer",
            metavar="F",
            help="if a pass fails, write its input here (default: a new folder, on a crash)",
        )
        arg_parser.prog, arg_parser.epilog = "pir-opt", _EXAMPLES
        arg_parser.formatter_class = argparse.RawDescriptionHelpFormatter

    def register_all_targets(self) -> None:
        super().register_all_targets()
        self.available_targets["native-llvm"] = _native_llvm

    def setup_pipeline(self) -> None:
        self.args.passes = with_names_quoted(self.args.passes)
        with explaining_pipeline(self.args.passes):
            super().setup_pipeline()

    def get_input_stream(self) -> tuple[IO[bytes], str]:
        self._file = find_program(self.args.input_file or "-")
        suffix = str(self._file).rpartition(".")[2]
        if self.args.frontend or (suffix != "mlir" and suffix in self.available_frontends):
            return super().get_input_stream()
        data = read_program_bytes(self._file)
        if (text := text_of(data, display_name(self._file))) is None:
            self._is_protobuf, self.args.split_input_file = True, False
            return BytesIO(data), "mlir"
        self._source = Source(display_name(self._file), text.split("\n"))
        if self.args.verify_diagnostics or self.args.parsing_diagnostics:
            expected = Expectations(self._source)
            self._expected = expected if expected.exist else None
        return BytesIO(text.encode()), "mlir"

    def parse_chunk(
        self, chunk: IO[bytes], file_extension: str, start_offset: int = 0
    ) -> ModuleOp | None:
        self._read: Callable[[], ModuleOp | None]
        self._read = partial(self._parse, chunk.read(), file_extension, start_offset)
        try:
            return self._read()
        except ParseError as error:
            if self._expected is None:
                raise
            error.span = replace(error.span, line_offset=start_offset)
            self._expected.meet(str(explain_parse_error(error)))
        except PirError as error:
            if self._expected is not None:
                self._expected.meet(str(error))
            elif self.args.parsing_diagnostics or self.args.verify_diagnostics:
                print(error)
            else:
                raise
        return None

    def _parse(self, data: bytes, file_extension: str, start_offset: int) -> ModuleOp | None:
        if self._is_protobuf:
            return read_pdmodel(data, display_name(self._file))
        if self.args.frontend or file_extension != "mlir":
            return super().parse_chunk(BytesIO(data), file_extension, start_offset)
        text, name = data.decode(), display_name(self._file)
        if (kind := format_of(text)) == "mlir":
            parser = LocatingParser(self.ctx, text, name, start_offset + 1)
            module = parser.parse_module(not self.args.no_implicit_module)
        else:
            module = read_paddle("\n" * start_offset + text, kind, name, self.args.program)
        take_header(module, name)
        return module

    def apply_passes(self, prog: ModuleOp) -> None:
        self._has_failed = False
        try:
            self._apply_passes(prog)
        except _Crash:
            raise
        except (PirError, DiagnosticException) as error:
            if self._expected is not None:
                self._expected.meet(str(error))
                self._has_failed = True
            elif self.args.verify_diagnostics and isinstance(error, PirError):
                raise DiagnosticException(str(error)) from None
            else:
                raise

    def output_resulting_program(self, prog: ModuleOp) -> str:
        return "" if self._has_failed else super().output_resulting_program(prog)

    def _attach_weights(self, module: ModuleOp) -> None:
        found = find_weights(declared_in(module), self._file, self.args.params, required=False)
        weights_of(module).update(found)

    def _apply_passes(self, module: ModuleOp) -> None:
        passes = self.pipeline.passes
        if not self.args.disable_verify:
            verify(module)
        if passes:
            self._attach_weights(module)
        reports = self.args.time_passes or self.args.print_between_passes
        report = self.pipeline.callback if reports else None
        if report:
            report(None, module, next(iter(passes), None))
        for index, (pass_, following) in enumerate(pairwise((*passes, None))):
            assert pass_ is not None
            try:
                pass_.apply(self.ctx, module)
                if report:
                    report(pass_, module, following)  # It verifies too.
                elif not self.args.disable_verify:
                    verify(module)
            except (ShrinkException, RecursionError):
                raise
            except _NO_CRASH as error:
                if self.args.crash_reproducer:
                    print(f"pir-opt: note: {self._reproduce(index, error)}", file=sys.stderr)
                if isinstance(error, VerifyException):
                    raise PirError(str(error)) from None
                raise
            except Exception as error:
                from .reproducer import describe_crash

                cause = f"the pass '{pass_.name}' crashed: {describe_crash(error)}"
                raise _Crash(f"{cause}\n{self._reproduce(index, error)}") from None

    def _reproduce(self, index: int, error: Exception) -> str:
        """The pass has spoilt its input. That is made again, so that no run pays for a copy."""
        from .reproducer import write_reproducer

        *earlier, failed = self.pipeline.passes[: index + 1]
        command = [*self._command(), "-p", str(failed.spec())]
        command += [f"--plugin={os.path.abspath(path)}" for path in self.args.plugin]
        for flag in ("allow_unregistered_dialect", "disable_verify"):
            command += [f"--{flag.replace('_', '-')}"] * getattr(self.args, flag)
        try:
            with redirect_stdout(StringIO()), warnings.catch_warnings(action="ignore"):
                module = self._read()
                assert module is not None
                self._attach_weights(module)
                PassPipeline(tuple(earlier)).apply(self.ctx, module)
            path = write_reproducer(self.args.crash_reproducer, module, command, error)
        except Exception as second:  # It must not hide the first.
            return f"no reproducer was written: {second}"
        return f"a reproducer is in {path}"

    def _command(self) -> list[str]:
        return [sys.executable, os.path.abspath(sys.argv[0])] if self._added_passes else ["pir-opt"]

    def prepare_output(self) -> IO[str]:
        self._output = sys.stdout if self.args.output_file in (None, "-") else _Output()
        return self._output

    @collector_paused()
    def run(self) -> None:
        load_plugins(self.args.plugin)
        if self.args.list_passes:
            from .pass_list import describe_passes

            print(*describe_passes(self.available_passes), sep="\n")
            return
        try:
            super().run()
        except ParseError as error:
            raise PirError(self._source.with_caret(str(explain_parse_error(error)))) from None
        except (PirError, DiagnosticException) as error:
            raise PirError(self._source.with_caret(str(error))) from None
        except RecursionError:
            raise PirError(f"{display_name(self._file)}: the input nests too deeply") from None
        if self._expected is not None and (faults := self._expected.faults()):
            raise PirError("\npir-opt: error: ".join(map(self._source.with_caret, faults)))
        if isinstance(output := self._output, _Output):
            text = output.getvalue().encode()
            write_atomically(self.args.output_file, lambda stream: stream.write(text))


def main(argv: Sequence[str] | None = None, passes: Sequence[type[ModulePass]] = ()) -> int:
    """The command. With `passes`, it is a driver of your own."""
    return run_command("pir-opt", lambda: PirOpt(argv, passes).run())
