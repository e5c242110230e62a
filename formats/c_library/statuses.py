"""What a library's functions return."""

from enum import IntEnum

from xdsl_pir.passes.native.codegen.status import Status


class Code(IntEnum):
    DONE = Status.DONE
    BAD_DATA = Status.REFUSED
    BAD_ARGUMENT = Status.UNFIT
    NO_MEMORY = Status.NO_MEMORY
    NO_SUCH_PARAMETER = 4
    WRONG_SIZE = 5
    WRONG_CPU = 6
    BAD_SHAPE = 7


def messages_for(cpu: str) -> dict[Code, str]:
    return {
        Code.DONE: "no error",
        Code.BAD_DATA: "an index, an id or a label is out of range, or an integer is divided by 0",
        Code.BAD_ARGUMENT: (
            "a pointer is null or misaligned, an output overlaps another array, "
            "or the number of threads is out of range"
        ),
        Code.NO_MEMORY: "out of memory",
        Code.NO_SUCH_PARAMETER: "there is no parameter of this name",
        Code.WRONG_SIZE: "the parameter has another size in bytes",
        Code.WRONG_CPU: f"the code needs a processor of the level {cpu}, and this one is not",
        Code.BAD_SHAPE: "the library takes no inputs of these shapes",
    }
