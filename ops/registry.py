"""Each op's table entry together with its rules, and the decorators that attach the rules.

A rule's parameters are the entry's args, in order or by name (see `with_named_args`). An op needs
a `composite`, or a `kernel` and a `type_rule`; it may have all three. One without a `composite`
needs a `lowering` to be compiled and exported.
"""

from __future__ import annotations

import importlib
import inspect
import sys
import threading
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from operator import itemgetter
from typing import Any, TypeVar

from . import dtypes
from .dtypes import DType
from .errors import OpError, did_you_mean
from .spec import OpSpec

Rule = TypeVar("Rule", bound=Callable[..., Any])


@dataclass(frozen=True)
class GradientRule:
    inputs: tuple[str, ...]
    """The forward inputs whose gradients `function` gives."""
    reads: tuple[str, ...]
    """The args of the backward entry that it takes."""
    function: Callable[..., Any]


@dataclass(eq=False)
class OpDef:
    spec: OpSpec
    kernel: Callable[..., Any] | None = None
    type_rule: Callable[..., Any] | None = None
    composite: Callable[..., Any] | None = None
    lowering: Callable[..., Any] | None = None
    promoted: tuple[int, ...] = ()
    """The inputs, by position, that reach a lowering in one dtype of at least 32 bits."""
    gradient_rules: list[GradientRule] = field(default_factory=list)
    batching: Callable[..., Any] | None = None
    batches_attributes: bool = False
    """Whether that rule also takes computed attributes that differ between samples."""
    family: str | None = None
    """The module of `families` that gave it its kernel, if one did."""
    is_users: bool = False

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def is_stock(self) -> bool:
        """Whether it is the same in every process."""
        return not (self.is_users or _amended)

    @cached_property
    def dtypes(self) -> tuple[DType, ...]:
        """The dtypes that have a kernel."""
        groups = (dtypes.GROUPS.get(name) or (dtypes.named(name),) for name in self.spec.dtypes)
        return tuple(dtype for group in groups for dtype in group) or dtypes.ALL

    @property
    def has_gradient(self) -> bool:
        """A `*_grad` op always has one: it is differentiated through its rules."""
        return self.spec.backward is not None or self.spec.forward is not None


_ops: dict[str, OpDef] = {}
_filling = threading.Lock()
_loaded = _amended = False


def all_ops() -> dict[str, OpDef]:
    """Every op by name, backward entries included. The first call loads the families.

    A family that is attaching its rules gets the table as far as it has come.
    """
    global _loaded
    if not _loaded:
        families = _fill_table()
        if _family_in_import() is None:
            for family in families:
                importlib.import_module(f".families.{family}", __package__)
            _loaded = True
    return _ops


def _fill_table() -> tuple[str, ...]:
    """With entries that have no rules yet. Gives the families."""
    from .generated.specs import FAMILIES, SPECS

    with _filling:
        if not _ops:
            _ops.update((spec.name, OpDef(spec)) for spec in SPECS)
    return FAMILIES


def _family_in_import() -> str | None:
    """A rule may be a ufunc or come from `lib`, so only the stack tells who attaches it."""
    frame, prefix = inspect.currentframe(), f"{__package__}.families."
    while frame is not None:
        module = str(frame.f_globals.get("__name__"))
        if frame.f_code.co_name == "<module>" and module.startswith(prefix):
            return module.removeprefix(prefix)
        frame = frame.f_back
    return None


def lookup_kernel(name: str, family: str | None) -> OpDef:
    """An op that is only to be run. Its `family` alone loads in a fraction of the table's time."""
    if not _loaded and family in _fill_table():
        importlib.import_module(f".families.{family}", __package__)
        if name in _ops and _ops[name].kernel is not None:
            return _ops[name]
    return lookup(name)


def is_amended() -> bool:
    """Whether a user has replaced or added a rule of one of our ops."""
    return _amended


def lookup(name: str) -> OpDef:
    ops = all_ops()
    if name not in ops:
        raise OpError(f"there is no op {name!r}{did_you_mean(name, ops)}")
    return ops[name]


def register(specs: Iterable[OpSpec]) -> None:
    """Add entries of another table."""
    added = {spec.name: OpDef(spec, is_users=True) for spec in specs}
    if taken := sorted(added.keys() & all_ops().keys()):
        raise OpError(f"these ops are already defined: {', '.join(taken)}")
    _ops.update(added)


def _records(rule: Callable[..., Any]) -> dict[str, Any]:
    """The parameters that are annotated with a `NamedTuple`, and their classes."""
    function = inspect.unwrap(getattr(rule, "func", rule))
    hints = {
        name: function.__globals__.get(hint) if isinstance(hint, str) else hint
        for name, hint in getattr(function, "__annotations__", {}).items()
    }
    return {name: h for name, h in hints.items() if name != "return" and hasattr(h, "_fields")}


def _bound(rule: Callable[..., Any], places: Mapping[str, int]) -> Callable[..., Any]:
    """A function of positional args, where `places` has the position of each name."""
    records = {key: each for key, each in _records(rule).items() if {*each._fields} <= {*places}}
    code = getattr(inspect.unwrap(getattr(rule, "func", rule)), "__code__", None)
    if not (records or (code and code.co_kwonlyargcount)):
        return rule  # As most are. `inspect.signature` of them all would slow down the start.
    parameters = inspect.signature(rule).parameters
    count, getters = 0, {}
    for name, parameter in parameters.items():
        if record := records.get(name):
            getters[name] = partial(_record, record, [places[each] for each in record._fields])
        elif not getters and parameter.kind == parameter.POSITIONAL_OR_KEYWORD:
            count += 1
        elif parameter.kind == parameter.VAR_POSITIONAL:
            count = sys.maxsize
        elif name in places:
            getters[name] = itemgetter(places[name])
    if not getters:
        return rule
    return lambda *args, **more: rule(
        *args[:count], **{key: get(args) for key, get in getters.items()}, **more
    )


def _record(record: Any, places: list[int], args: tuple[Any, ...]) -> Any:
    return record._make([args[place] for place in places])


def with_named_args(name: str, rule: Callable[..., Any], leading: int = 0) -> Callable[..., Any]:
    """Let a rule take the op's args by name. Before those come `leading` ones of the caller's.

    A parameter that is annotated with a `NamedTuple` gets a record of the args that its fields
    name. Those after it, and keyword-only ones, get the args of their own names.
    """
    return _bound(rule, {arg: leading + at for arg, at in lookup(name).spec.position.items()})


def _to_change(name: str) -> OpDef:
    global _amended
    op = lookup(name)
    _amended |= not op.is_users and _family_in_import() is None
    return op


def _attach(role: str, names: tuple[str, ...]) -> Callable[[Rule], Rule]:
    def decorate(function: Rule) -> Rule:
        for name in names:
            leading = role in ("lowering", "batching")
            setattr(op := _to_change(name), role, with_named_args(name, function, leading))
            if role == "kernel":
                op.family = _family_in_import()
        return function

    return decorate


def kernel(*names: str) -> Callable[[Rule], Rule]:
    """Compute on numpy arrays, with every attribute a plain Python value.

    A kernel never writes to its inputs, and may return views of them. An `elementwise` one may
    take a keyword-only `out`: None, or a dead input of the result's type to write into. One that
    `patches` must take it, and gets None or its first input.
    """
    return _attach("kernel", names)


def type_rule(*names: str) -> Callable[[Rule], Rule]:
    """Give the results' types from the inputs' (see `meta`), or raise `OpError`.

    A `Scalar`, an `IntArray` or an element of one is `UNKNOWN` if it is computed at run time.
    """
    return _attach("type_rule", names)


def composite(*names: str) -> Callable[[Rule], Rule]:
    """Define an op by other ops, over `Value`s. Kernel, type rule and gradient then follow."""
    return _attach("composite", names)


def lowering(*names: str, promotes: Iterable[int] = ()) -> Callable[[Rule], Rule]:
    """Express an op in primitives, for compilers and exports. See the module `lowering`."""
    for name in names:
        lookup(name).promoted = tuple(promotes)
    return _attach("lowering", names)


def batching(*names: str, attributes: bool = False) -> Callable[[Rule], Rule]:
    """Run an op on many samples at once. See the module `batches`."""
    for name in names:
        lookup(name).batches_attributes = attributes
    return _attach("batching", names)


def gradient(name: str, *inputs: str) -> Callable[[Rule], Rule]:
    """Give the gradient of one of an op's inputs, or a tuple for several, over `Value`s.

    The rule names, as its parameters, just those args of the backward entry that it reads.
    Only these are saved for it, and it runs only if one of its `inputs` needs a gradient.
    """

    def decorate(function: Rule) -> Rule:
        op = _to_change(name)
        records, names = _records(function), inspect.signature(function).parameters
        reads = tuple(arg for n in names for arg in (records[n]._fields if n in records else [n]))
        _check_gradient_rule(op.spec, inputs, reads)
        bound = _bound(function, {arg: at for at, arg in enumerate(reads)})
        op.gradient_rules.append(GradientRule(inputs, reads, bound))
        return function

    return decorate


def _check_gradient_rule(spec: OpSpec, inputs: tuple[str, ...], reads: tuple[str, ...]) -> None:
    if spec.backward is None:
        raise OpError(f"{spec.name} has no 'backward' in its table, so it takes no gradient rule")
    known = [arg.name for arg in spec.inputs]
    if not inputs or not set(inputs) <= set(known):
        raise OpError(f"a gradient rule of {spec.name} must name some of: {', '.join(known)}")
    backward = lookup(spec.backward).spec
    outputs = backward.forward.outputs if backward.forward else ()
    readable = [*backward.position, *outputs, *(f"{output}_grad" for output in outputs)]
    for parameter in reads:
        if parameter not in readable:
            hint = did_you_mean(parameter, readable)
            raise OpError(f"a gradient rule reads '{parameter}', which {backward.name} lacks{hint}")
