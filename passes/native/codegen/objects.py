"""From LLVM IR to an object file."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

import llvmlite.binding as llvm

_LLVM_STACK_BYTES = 16 << 20

_T = TypeVar("_T")

_lock = threading.RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
    )


def in_llvm(work: Callable[[], _T]) -> _T:
    """For one thread at a time, and never across a fork."""
    with _lock:
        return _on_large_stack(work)


def _on_large_stack(work: Callable[[], _T]) -> _T:
    """LLVM recurses deeply, and any thread but the main one may have a stack of a few pages."""
    if threading.current_thread() is threading.main_thread():
        return work()
    outcome: Future[_T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    usual = threading.stack_size(_LLVM_STACK_BYTES)
    try:
        threading.Thread(target=run).start()
    except RuntimeError:  # No thread can start while Python shuts down.
        run()
    finally:
        threading.stack_size(usual)
    return outcome.result()


def object_code(text: str, target: llvm.TargetMachine) -> bytes:
    """The IR is vectorised already, so a few passes do, and take a fraction of the usual time."""
    with llvm.create_context() as context, llvm.parse_assembly(text, context) as module:
        module.triple, module.data_layout = target.triple, str(target.target_data)
        module.verify()
        with llvm.create_new_module_pass_manager() as passes:
            passes.add_sroa_pass()
            passes.add_loop_rotate_pass()
            passes.add_simplify_cfg_pass()
            passes.run(module, llvm.create_pass_builder(target, llvm.PipelineTuningOptions(2)))
        return target.emit_object(module)
