"""The processors that a library can be made for, and the code that asks whether it runs on one."""

from dataclasses import replace

from xdsl_pir.ops.errors import PirError
from xdsl_pir.passes.native.codegen.code import I1, I32, Function, Module, Register, Type
from xdsl_pir.passes.native.codegen.machine import Machine, host

_X86, _ARM = "x86_64-unknown-linux-gnu", "aarch64-unknown-linux-gnu"

_LEAF_1, _LEAF_7, _EXTENDED = (1, 2), (7, 1), (0x80000001, 2)
"""Words of `cpuid`: a leaf, and the position of the register among eax, ebx, ecx and edx."""
_LEVELS: dict[str, dict[tuple[int, int], dict[str, int]]] = {
    "x86-64": {},
    "x86-64-v2": {
        _LEAF_1: {"sse3": 0, "ssse3": 9, "cx16": 13, "sse4.1": 19, "sse4.2": 20, "popcnt": 23},
        _EXTENDED: {"sahf": 0},
    },
    "x86-64-v3": {
        _LEAF_1: {"fma": 12, "movbe": 22, "xsave": 27, "avx": 28, "f16c": 29},
        _LEAF_7: {"bmi": 3, "avx2": 5, "bmi2": 8},
        _EXTENDED: {"lzcnt": 5},
    },
    "x86-64-v4": {
        _LEAF_7: {"avx512f": 16, "avx512dq": 17, "avx512cd": 28, "avx512bw": 30, "avx512vl": 31},
    },
}
"""The levels of the x86-64 ABI. Each adds these features, under LLVM's names, with their bits."""
_BASE = {"64bit", "cmov", "cx8", "fxsr", "mmx", "sse", "sse2"}
_SAVED_REGISTERS = {"avx": 0x06, "avx512f": 0xE6}
"""The bits of XCR0 by which the system promises to keep a feature's registers."""

CPUS = ("native", *_LEVELS, "aarch64")


def machine_for(cpu: str) -> tuple[str, Machine]:
    """The name of what the code will need, and the machine.

    `native` is the highest level that this processor has, tuned for it. It uses no feature beyond
    the level, so that the library can check for all that it needs.
    """
    if cpu not in CPUS:
        raise PirError(f"there is no CPU {cpu!r}; there are: {', '.join(CPUS)}")
    here = host()
    if cpu == "aarch64" or (cpu == "native" and here.triple.startswith(("aarch64", "arm64"))):
        return "aarch64", Machine(_ARM, "generic", "+neon")
    if not here.is_x86:  # LLVM has only this machine's assembler, which `cpuid` needs.
        raise PirError(f"a library for the CPU {cpu!r} can be made only on an x86-64 machine")
    if cpu != "native":
        return cpu, Machine(_X86, cpu, ",".join(f"+{name}" for name in _features_of(cpu)))
    level = [level for level in _LEVELS if all(map(here.has, _features_of(level)))][-1]
    kept = {*_BASE, *_features_of(level), *["crc32"] * (level != "x86-64")}
    names = (feature[1:] for feature in here.features.split(","))
    features = ",".join(("+" if name in kept else "-") + name for name in names)
    return level, replace(here, triple=_X86, features=features)


def _features_of(level: str) -> list[str]:
    included = list(_LEVELS)[: list(_LEVELS).index(level) + 1]
    return [name for each in included for bits in _LEVELS[each].values() for name in bits]


def portable_function(module: Module, parameters: tuple[Type, ...], result: Type) -> Function:
    """One that runs on any processor of the family, and so also before the check."""
    code = Function(module, parameters, result)
    code.attributes = "nounwind noinline"
    if module.machine.is_x86:
        code.attributes += ' "target-cpu"="x86-64" "target-features"="+sse2"'
    return code


def define_check(module: Module) -> str:
    """A function that tells whether this processor can run the module's code."""
    code, machine = portable_function(module, (), I1), module.machine

    def require(condition: Register) -> None:
        with code.when(~condition):
            code.leave(code.constant(I1, False))

    def asked(instruction: str, outputs: str, inputs: str, word: int) -> Register:
        words = f"{{{', '.join(['i32'] * (outputs.count('=')))}}}"
        answer = code.value(
            I32, f'call {words} asm sideeffect "{instruction}", "{outputs}"{inputs}'
        )
        return code.value(I32, f"extractvalue {words} {answer.text}, {word}")

    def cpuid(leaf: int, word: int) -> Register:
        registers = "={ax},={bx},={cx},={dx},{ax},{cx}"
        return asked("cpuid", registers, f"({code.constant(I32, leaf)}, i32 0)", word)

    for words in _LEVELS.values() if machine.is_x86 else ():
        for (leaf, word), bits in words.items():
            if mask := sum(1 << bit for name, bit in bits.items() if machine.has(name)):
                require(~cpuid(leaf & 0x80000000, 0).below(leaf))  # The highest leaf of its range.
                require((cpuid(leaf, word) & mask).equals(mask))
    # The bit taken for `xsave` is the system's, without which `xgetbv` would trap.
    for feature, mask in _SAVED_REGISTERS.items():
        if machine.has(feature):
            require((asked("xgetbv", "={ax},={dx},{cx}", "(i32 0)", 0) & mask).equals(mask))
    code.leave(code.constant(I1, True))
    return module.define(code, "fits_processor")
