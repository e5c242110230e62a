"""The code of a `pd_kernel.parallel`. To its caller it is a kernel, whose units are the parts.

One thread takes a part through all the body's kernels, with their tensors in its local memory.
"""

from collections.abc import Callable

from xdsl.ir import SSAValue

from xdsl_pir.dialects.kernel_regions import ARENA_BYTES, OFFSETS, FusedOp, ParallelOp
from xdsl_pir.dialects.pd_op.literals import decode
from xdsl_pir.dialects.pir.control import yielded

from ..buffers import ALIGNMENT, aligned, root_of
from ..tensors import bytes_of
from .code import I8, I64, POINTER, VOID, Function, Module, Pointer
from .kernel import Launch


def emit_parallel(
    module: Module, op: ParallelOp, launches_of: Callable[[FusedOp], list[Launch]]
) -> list[Launch]:
    code, block = Function(module, (POINTER, I64, I64, POINTER)), op.body.block
    code.attributes = "nounwind noinline optnone"  # It is long, and only calls.
    table, begin, end, local = code.parameters
    ports, outer = [*block.args, *yielded(block)], [*op.operands, *op.results]
    *starts, status = (
        Pointer((Pointer(table, POINTER) + index).load(), I8) for index in range(len(ports) + 1)
    )
    kernels = [each for each in block.ops if isinstance(each, FusedOp)]
    most = max((len(each.operands) + len(each.results) for each in kernels), default=0)
    arguments, arena = code.allocate(POINTER, most + 1), Pointer(local, I8)
    workspace = arena + (planned := decode(op.attributes[ARENA_BYTES]))
    code.end_prologue()
    locals_offset, launches = code.placeholder(), list[Launch]()
    workspace.store(0)
    with code.loop(begin, end) as part:
        ends = [
            start if whole.type == port.type else start + part * bytes_of(port)
            for start, port, whole in zip(starts, ports, outer)
        ]
        places = dict[SSAValue, Pointer](reversed([*zip(map(root_of, ports), ends)]))
        for kernel in kernels:
            for result, offset in zip(kernel.results, decode(kernel.attributes[OFFSETS])):
                places[result] = arena + offset if offset >= 0 else places[result]
            for index, value in enumerate((*kernel.operands, *kernel.results)):
                (arguments + index).store(places[root_of(value)].address)
            (arguments + (len(kernel.operands) + len(kernel.results))).store(workspace.address)
            for launch in launches_of(kernel):
                own = (arena + locals_offset).address
                code.call(VOID, launch.function, arguments.address, 0, launch.units, own)
                launches.append(launch)
        for port, place in zip(ports, ends):
            if places[root_of(port)] is not place:
                code.copy(place, places[root_of(port)], bytes_of(port))
    with code.when(workspace.load().differs(0)):
        status.store(1)
    scratch = max((each.scratch_bytes for each in launches), default=0)
    code.settle(locals_offset, size := aligned(planned + ALIGNMENT + scratch))
    size += max((each.local_bytes for each in launches), default=0)
    cycles = op.parts * sum(each.cycles for each in launches)
    return [Launch(module.define(code, "parallel"), op.parts, cycles, 0, size)]
