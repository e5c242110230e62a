"""`pir-opt`: xDSL's driver, with Paddle's formats as input and errors as messages."""

import argparse
import sys
from collections.abc import Sequence
from io import BytesIO, StringIO
from typing import IO

from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass
from xdsl.utils.exceptions import DiagnosticException, ParseError, VerifyException
from xdsl.utils.target import Target
from xdsl.xdsl_opt_main import xDSLOptMain

from xdsl_pir.dialects.collector import collector_paused
from xdsl_pir.dialects.verification import verify
from xdsl_pir.formats.files import write_atomically
from xdsl_pir.formats.loading import attach_weights, find_program
from xdsl_pir.formats.mlir import LocatingParser, explain_parse_error, take_header
from xdsl_pir.formats.reading import display_name, format_of, read_paddle, read_text
from xdsl_pir.ops.errors import PirError
from xdsl_pir.passes import OVERRIDES
from xdsl_pir.passes.pipeline import explaining_pipeline, with_names_quoted

from .cli import add_reading_options, load_plugins, run_command, version_of

_DESCRIPTION = "Read our IR, or Paddle's text or JSON, apply passes, and print the result."
_EXAMPLES = """examples:
  pir-opt train.pir                             print Paddle's text as our IR
  pir-opt model.mlir -p 'autodiff{wrt=x},dce'   differentiate
  pir-opt inference.json -p pd-op-to-kernel     lower a saved model"""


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
        super().__init__(_DESCRIPTION, argv)

    def register_all_passes(self) -> None:
        super().register_all_passes()
        self.available_passes.update(OVERRIDES)
        for added in self._added_passes:
            self.register_pass(added.name, lambda added=added: added)

    def register_all_arguments(self, arg_parser: argparse.ArgumentParser) -> None:
        super().register_all_arguments(arg_parser)
        add_reading_options(arg_parser)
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
        return BytesIO(read_text(self._file).encode()), "mlir"

    def parse_chunk(
        self, chunk: IO[bytes], file_extension: str, start_offset: int = 0
    ) -> ModuleOp | None:
        if self.args.frontend or file_extension != "mlir":
            return super().parse_chunk(chunk, file_extension, start_offset)
        text, name = chunk.read().decode(), display_name(self._file)
        try:
            if (kind := format_of(text)) == "mlir":
                parser = LocatingParser(self.ctx, text, name, start_offset + 1)
                module = parser.parse_module(not self.args.no_implicit_module)
            else:
                module = read_paddle("\n" * start_offset + text, kind, name, self.args.program)
            take_header(module, name)
        except PirError as error:
            if not (self.args.parsing_diagnostics or self.args.verify_diagnostics):
                raise
            print(error)
            return None
        return module

    def apply_passes(self, prog: ModuleOp) -> None:
        try:
            self._apply_passes(prog)
        except PirError as error:
            if not self.args.verify_diagnostics:
                raise
            raise DiagnosticException(str(error)) from None

    def _apply_passes(self, module: ModuleOp) -> None:
        if not self.args.disable_verify:
            verify(module)
        if self.pipeline.passes:
            attach_weights(module, self._file, self.args.params, required=False)
        reports = self.args.time_passes or self.args.print_between_passes
        try:
            if reports:
                self.pipeline.apply(self.ctx, module)
            for pass_ in () if reports else self.pipeline.passes:
                pass_.apply(self.ctx, module)
                if not self.args.disable_verify:
                    verify(module)
        except VerifyException as error:
            raise PirError(str(error)) from None

    def prepare_output(self) -> IO[str]:
        self._output = sys.stdout if self.args.output_file in (None, "-") else _Output()
        return self._output

    @collector_paused()
    def run(self) -> None:
        load_plugins(self.args.plugin)
        try:
            super().run()
        except ParseError as error:
            raise explain_parse_error(error) from None
        except DiagnosticException as error:
            raise PirError(str(error)) from None
        except RecursionError:
            raise PirError(f"{display_name(self._file)}: the input nests too deeply") from None
        if isinstance(output := self._output, _Output):
            text = output.getvalue().encode()
            write_atomically(self.args.output_file, lambda stream: stream.write(text))


def main(argv: Sequence[str] | None = None, passes: Sequence[type[ModulePass]] = ()) -> int:
    """The command. With `passes`, it is a driver of your own."""
    return run_command("pir-opt", lambda: PirOpt(argv, passes).run())
