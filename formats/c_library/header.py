"""The C header. A program's names appear in it only inside string literals."""

from collections.abc import Iterator, Sequence
from string import Template

from xdsl_pir.passes.native.codegen.pool import MOST_THREADS

from .data import encoded
from .plan import Plan, Port
from .statuses import Code, messages_for

OPENING = "/* Written by xdsl-pir"
"""It tells our headers from a user's."""

_RELATIONS = {"eq": "==", "ne": "!=", "ge": ">="}
_HUGE = 1 << 24

_HEADER = Template(
    OPENING
    + """\
, for Linux on $cpu. An object file links with -lm -pthread. */
#ifndef ${P}_H_INCLUDED
#define ${P}_H_INCLUDED

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Arrays are dense and in row-major order. A SIZE counts elements, and a bool is one byte. */
$ports

/* What the functions return. */
enum {
$statuses
};

/* A status in words. The text is never null, and is not to be freed. */
const char *${p}_message(int status);

typedef struct {
    const char *name;  /* In UTF-8. */
    const char *dtype; /* "float32", "int64", "bool", ... */
    const int64_t *shape; /* An open size is -1. */
    size_t rank;
    size_t bytes; /* 0 if a size is open. */
} ${p}_tensor;

/* Each is null if there is none with this index. */
const ${p}_tensor *${p}_input(int index);
const ${p}_tensor *${p}_output(int index);
const ${p}_tensor *${p}_parameter(int index);

/* Holds the parameters, the working memory and the threads. Any thread may use a context. Calls on
   one context take turns, and calls on different ones run side by side. */
typedef struct ${p}_context ${p}_context;

/* `threads` counts the caller, and is at most $most_threads. 0 means one for each core. After a
   failure, *context is null. */
int ${p}_create_context(${p}_context **context, int threads);

/* Ends the threads, and frees the memory. No other call may be using the context. Null is fine. */
void ${p}_destroy_context(${p}_context *context);

/* Reads ${P}_INPUTS arrays and fills ${P}_OUTPUTS, and then commits the updates of parameters.
   After a failure the outputs are undefined, and the parameters are as they were. */
$run

/* Copy a parameter out of a context, or into it. */
int ${p}_get_parameter(${p}_context *context, const char *name, void *data, size_t bytes);
int ${p}_set_parameter(${p}_context *context, const char *name, const void *data, size_t bytes);

#ifdef __cplusplus
}
#endif

#endif
"""
)
_RUN = Template(
    "int ${p}_run(${p}_context *context, const void *const *inputs, void *const *outputs);"
)
_RUN_WITH_SHAPES = Template("""\
int ${p}_run_with_shapes(${p}_context *context, const int64_t *const *input_shapes,
    const void *const *inputs, void *const *outputs);

/* Writes the shape that each output would have, unless its pointer is null. Here and above,
   `input_shapes` has the sizes of each input. Null will do where the others settle them. */
int ${p}_output_shapes(${p}_context *context, const int64_t *const *input_shapes,
    int64_t *const *output_shapes);""")


def header_of(plan: Plan, prefix: str, cpu: str) -> str:
    upper = prefix.upper()
    ports = [
        *_macros(f"{upper}_INPUT", plan.inputs),
        *_macros(f"{upper}_OUTPUT", plan.outputs),
        f"\n#define {upper}_PARAMETERS {len(plan.parameters)}",
    ]
    messages = messages_for(cpu)
    statuses = [f"    /* {messages[c]} */\n    {upper}_{c.name} = {c.value}" for c in Code]
    return _HEADER.substitute(
        p=prefix,
        P=upper,
        cpu=cpu,
        run=(_RUN if plan.table is None else _RUN_WITH_SHAPES).substitute(p=prefix),
        most_threads=MOST_THREADS,
        ports="\n".join([*ports, *_conditions(plan)]),
        statuses=",\n".join(statuses),
    )


def _conditions(plan: Plan) -> Iterator[str]:
    """The guards, but for those that only keep huge sizes from overflowing."""
    if plan.table is None:
        return
    yield "\n/* The open sizes are at least 1, and must meet the conditions below."
    for symbol, (number, axis) in enumerate(plan.symbols):
        yield f"   s{symbol} is axis {axis} of input {number}"
    for relation, terms in plan.table.space.guards:
        if all(abs(coefficient) < _HUGE for _, coefficient in terms):
            yield f"   {plan.table.space.spelled(terms)} {_RELATIONS[relation]} 0"
    yield "*/"


def _macros(stem: str, ports: Sequence[Port]) -> Iterator[str]:
    yield f"\n#define {stem}S {len(ports)}"
    for index, port in enumerate(ports):
        default = "" if port.initial is None else "; null stands for ones"
        about = f"{port.meta.dtype.name} {port.declared_shape}{default}"
        yield f"#define {stem}_{index}_NAME {_literal(port.name)}"
        if port.is_open:
            yield f"#define {stem}_{index}_RANK {len(port.meta.shape)} /* {about} */"
        else:
            yield f"#define {stem}_{index}_SIZE {port.size} /* {about} */"


def _literal(text: str) -> str:
    """An octal escape ends after three digits, unlike a hexadecimal. `?` could start a trigraph."""
    is_plain = {byte for byte in range(ord(" "), ord("~") + 1) if chr(byte) not in '"\\?'}
    return '"' + "".join(chr(b) if b in is_plain else f"\\{b:03o}" for b in encoded(text)) + '"'
