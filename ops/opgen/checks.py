"""What must hold of a table whose entries are each well formed."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from .. import dtypes
from ..errors import did_you_mean
from ..spec import DTYPE_CONVERSIONS, REQUIRED, TRAITS, Arg, OpSpec, Output, Reference
from .grammar import GrammarError, Signature, coerce
from .reader import Entry, Fault, Table

Problems = Iterator[tuple[str, str]]
"""The key that is at fault, and the cause."""


def check(table: Table, backwards_given: bool = True) -> list[Fault]:
    """Every fault of the table. Without `backwards_given`, a `backward` may name anything."""
    faults = list(table.faults)
    first: dict[str, Entry] = {}
    for entry in table.entries:
        if (earlier := first.setdefault(entry.spec.name, entry)) is not entry:
            place = f"{earlier.path}:{min(earlier.lines.values())}"
            faults.append(entry.fault("", f"already defined at {place}"))
    specs = {name: entry.spec for name, entry in first.items()}
    for entry in table.entries:
        spec = entry.spec
        problems = [*_order(spec), *_names(entry), *_algebra(spec), *_invoke(spec, specs)]
        if backwards_given and spec.backward and spec.backward not in table.unreadable:
            problems += _backward_exists(spec, specs)
        if spec.forward is not None:
            signature = entry.values["forward"]
            problems += _slots(spec, signature)
            if forward := _forward_of(signature.op, specs):
                problems += _same_signature(signature, forward)
            elif signature.op not in table.unreadable:
                problems.append(("forward", f"there is no op {_unknown(signature.op, specs)}"))
        faults += [entry.fault(key, cause) for key, cause in problems]
    return sorted(set(faults))


def _unknown(name: str, known: Iterable[str]) -> str:
    return f"'{name}'{did_you_mean(name, known)}"


def _forward_of(name: str, specs: Mapping[str, OpSpec]) -> OpSpec | None:
    """An op that only exists in place is listed as `NAME_`."""
    return specs.get(name) or specs.get(f"{name}_")


def _order(spec: OpSpec) -> Problems:
    for before, arg in zip(spec.args, spec.args[1:]):
        if arg.is_tensor and not before.is_tensor:
            yield "args", f"the tensor '{arg.name}' follows the attribute '{before.name}'"
    for before, output in zip(spec.outputs, spec.outputs[1:]):
        if before.intermediate and not output.intermediate:
            yield "intermediate", f"'{before.name}' must come last, but precedes '{output.name}'"


def _names(entry: Entry) -> Problems:
    spec = entry.spec
    for key, slots in (("args", spec.args), ("output", spec.outputs)):
        for name, count in Counter(slot.name for slot in slots).items():
            if count > 1:
                yield key, f"the name '{name}' occurs {count} times in '{key}'"
    inputs = [arg.name for arg in spec.inputs]
    outputs = [output.name for output in spec.outputs]
    uses: list[tuple[str, Iterable[str], Sequence[str], str]] = [
        ("optional", entry.values.get("optional", ()), inputs + outputs, "an input or output"),
        ("intermediate", entry.values.get("intermediate", ()), outputs, "an output"),
        ("no_need_buffer", spec.no_need_buffer, inputs, "an input"),
        ("data_type", filter(None, [spec.data_type]), list(spec.position), "an argument"),
        ("dtypes", spec.dtypes, [*dtypes.GROUPS, *dtypes.BY_NAME], "a dtype or a group of them"),
        ("traits", spec.traits, TRAITS, "a trait"),
    ]
    typed = [*inputs, *(arg.name for arg in spec.args if arg.type == "DataType"), *dtypes.BY_NAME]
    flags = [arg.name for arg in spec.args if arg.type == "bool"]
    for each in spec.output_dtypes:
        for names, known, kind in (
            ([each.output], outputs, "an output"),
            ([each.source, each.otherwise], typed, "a dtype, or an argument that has one"),
            ([each.conversion], DTYPE_CONVERSIONS, "a conversion of dtypes"),
            ([each.flag], flags, "a bool attribute"),
        ):
            uses.append(("output_dtypes", filter(None, names), known, kind))
    for key in ("inplace", "view"):
        pairs = entry.values.get(key, ())
        uses.append((key, [pair[0] for pair in pairs], inputs, "an input"))
        uses.append((key, [pair[1] for pair in pairs], outputs, "an output"))
    for key, names, known, kind in uses:
        for name in names:
            if name not in known:
                yield key, f"'{key}' names '{name}', which is not {kind}{did_you_mean(name, known)}"


def _algebra(spec: OpSpec) -> Problems:
    """What `canonicalize` takes for granted of an op with these traits."""
    is_binary = [arg.type for arg in spec.inputs] == ["Tensor"] * 2 and len(spec.outputs) == 1
    if "commutative" in spec.traits and not is_binary:
        yield "traits", "a commutative op has two tensor inputs and one output"
    if spec.neutral is not None and not (is_binary and "elementwise" in spec.traits):
        yield "neutral", "an op with a neutral input is elementwise, and has two tensor inputs"
    if "fill" in spec.traits and all(arg.name != "value" for arg in spec.attributes):
        yield "traits", "a fill has an attribute 'value'"
    for trait in {"reshaping", "expanding"} & set(spec.traits):
        if [slot.type for slot in (*spec.inputs[:1], *spec.outputs)] != ["Tensor"] * 2:
            yield "traits", f"a {trait} op takes a tensor first, and gives one"


def _invoke(spec: OpSpec, specs: Mapping[str, OpSpec]) -> Problems:
    """The callee may be in another table, so only one in this table is held to its signature."""
    if spec.invoke is None:
        return
    known = [*spec.position, *(output.name for output in spec.outputs)]
    for arg in spec.invoke.args:
        if isinstance(arg, Reference) and arg.name not in known:
            yield "invoke", f"'invoke' passes the unknown name {_unknown(arg.name, known)}"
    if callee := specs.get(spec.invoke.op):
        yield from call_problems(spec.invoke.args, callee)


def call_problems(given: Sequence[object], callee: OpSpec) -> Problems:
    if len(given) > len(callee.args):
        yield "invoke", f"{callee.name} takes {len(callee.args)} arguments, not {len(given)}"
    for arg in callee.args[len(given) :]:
        if arg.default is REQUIRED and not arg.optional:
            yield "invoke", f"'invoke' gives {callee.name} no '{arg.name}'"
    for value, arg in zip(given, callee.args):
        if not isinstance(value, Reference):
            try:
                coerce(value, arg.type)
            except GrammarError as error:
                yield "invoke", f"'{arg.name}' of {callee.name}: {error}"


def _backward_exists(spec: OpSpec, specs: Mapping[str, OpSpec]) -> Problems:
    assert spec.backward is not None
    backward = specs.get(spec.backward)
    if backward is None or backward.forward is None:
        known = [name for name, other in specs.items() if other.forward]
        yield "backward", f"there is no backward_op {_unknown(spec.backward, known)}"
    elif (owner := backward.forward.op).rstrip("_") != spec.name.rstrip("_") and owner in specs:
        yield "backward", f"'{spec.backward}' is the backward of '{owner}'"


def _same_signature(signature: Signature, op: OpSpec) -> Problems:
    """The `forward` line may rename tensors, and must agree with the op in all else."""
    compared: list[tuple[str, Sequence[Arg | Output], Sequence[Arg | Output]]] = [
        ("arguments", signature.args, op.args),
        ("outputs", signature.outputs, op.outputs),
    ]
    for kind, stated, actual in compared:
        if len(stated) != len(actual):
            yield "forward", f"'forward' has {len(stated)} {kind}, but {op.name} has {len(actual)}"
            continue
        stated_names, actual_names = [s.name for s in stated], [s.name for s in actual]
        if stated_names != actual_names and sorted(stated_names) == sorted(actual_names):
            yield (
                "forward",
                f"'forward' must have the order of {op.name}: {', '.join(actual_names)}",
            )
            continue
        for ours, theirs in zip(stated, actual):
            where = f"'{ours.name}' in 'forward'"
            if _base_type(ours) != _base_type(theirs):
                yield "forward", f"{where} is {ours.type}, but {theirs.type} in {op.name}"
            elif (
                isinstance(ours, Arg) and isinstance(theirs, Arg) and _defaults_clash(ours, theirs)
            ):
                defaults = f"{ours.default!r}, but to {theirs.default!r}"
                yield "forward", f"{where} defaults to {defaults} in {op.name}"


def _base_type(slot: Arg | Output) -> str:
    """`Scalar(int)` only adds how a constant is stored, which a caller never sees."""
    return slot.type.partition("(")[0]


def _defaults_clash(a: Arg, b: Arg) -> bool:
    """A default need not be repeated."""
    if a.default is REQUIRED or b.default is REQUIRED:
        return False
    return (a.default is None) != (b.default is None) or a.default != b.default


def _slots(spec: OpSpec, forward: Signature) -> Problems:
    inputs = {arg.name: arg.type for arg in forward.args if arg.is_tensor}
    tensors = {output.name: output.type for output in forward.outputs} | inputs
    gradients = {f"{output.name}_grad": output.type for output in forward.outputs}
    attributes = {arg.name: arg for arg in forward.args if not arg.is_tensor}

    for arg in spec.inputs:
        expected = tensors.get(arg.name) or gradients.get(arg.name)
        if expected is None:
            cause = "is no input, output or output's gradient of 'forward'"
            yield "args", f"'{arg.name}' {cause}{did_you_mean(arg.name, tensors | gradients)}"
        elif arg.type != expected:
            yield "args", f"'{arg.name}' is {arg.type}, but {expected} in 'forward'"
    for before, arg in zip(spec.inputs, spec.inputs[1:]):
        if arg.name in tensors and before.name in gradients.keys() - tensors:
            yield "args", f"the forward tensor '{arg.name}' follows the gradient '{before.name}'"
    for arg in spec.attributes:
        if (stated := attributes.get(arg.name)) is None:
            if arg.default is REQUIRED:
                cause = "is no attribute of 'forward', and has no default"
                yield "args", f"'{arg.name}' {cause}{did_you_mean(arg.name, attributes)}"
        elif _base_type(arg) != _base_type(stated):
            yield "args", f"'{arg.name}' is {arg.type}, but {stated.type} in 'forward'"
    results = {f"{name}_grad": type_ for name, type_ in inputs.items()}
    for output in spec.outputs:
        if (expected := results.get(output.name)) is None:
            cause = "is the gradient of no input of 'forward'"
            yield "output", f"'{output.name}' {cause}{did_you_mean(output.name, results)}"
        elif output.type != expected:
            yield "output", f"'{output.name}' is {output.type}, but its input is {expected}"
