"""What holds for all of Paddle's functions, done once, by a wrapper around each public one.

- `name` accepts only text or None. It changes no result, and unchecked it would swallow an argument
  too many, as the second 0 of `x.flip(0, 0)`.
- A keyword may have PyTorch's spelling, as `dim=` for `axis=`.
- A function that gives tensors takes `out=`. One that makes a new tensor of some `dtype` takes
  `device=`, `requires_grad=` and `pin_memory=`.

Only the public namespaces hold the wrappers, so our own calls among the functions pay nothing.
"""

import functools
import inspect
import sys
from collections.abc import Callable, Container
from types import FunctionType
from typing import Any

from xdsl_pir.ops.errors import OpError, PirError

from . import _C_ops
from ._lacking import refuse_options
from .core.dispatch import write
from .core.tensor import Tensor
from .framework.device import set_device

ALIASES = {
    "A": "x",
    "B": "y",
    "axis0": "dim0",
    "axis1": "dim1",
    "batch1": "x",
    "batch2": "y",
    "boundaries": "sorted_sequence",
    "dim": "axis axes",
    "dimension": "axis",
    "dims": "repeat_times axis axes perm",
    "dim1": "axis1",
    "dim2": "axis2",
    "elements": "x",
    "end": "stop",
    "end_dim": "stop_axis",
    "eps": "epsilon",
    "exponent": "y",
    "from": "min from_",
    "indices": "num_or_indices",
    "indices_or_sections": "num_or_indices",
    "input": "x arr values",
    "keepdims": "keepdim",
    "lambd": "threshold lam",
    "m": "num_columns",
    "mat1": "x",
    "mat2": "y",
    "module": "sublayer layer",
    "modules": "sublayers",
    "n": "num_rows",
    "obj": "x",
    "ord": "p",
    "orig_func": "func",
    "other": "y",
    "persistent": "persistable",
    "recurse": "include_sublayers",
    "return_indices": "return_mask",
    "sections": "num_or_indices",
    "size": "shape shape_or_dtype",
    "dtype": "shape_or_dtype",
    "sizes": "shape",
    "source": "value",
    "start_dim": "start_axis",
    "steps": "num",
    "target": "label",
    "tensors": "x inputs",
    "test_elements": "test_x",
    "to": "max",
    "type": "dtype",
    "vec2": "y",
    "x": "input",
    "x1": "x",
    "x2": "y",
}
"""Each keyword stands for the first of these that the function has, unless it has the keyword."""

_ALIASED = frozenset(" ".join(ALIASES.values()).split())
_UNLIKE_PYTORCH = frozenset(("max", "min", "sort", "split", "Unfold"))
"""PyTorch's keywords would promise PyTorch's results, which are others. Paddle refuses them too."""
_IMPLIED = {"median": {"mode": "min"}}
"""The defaults that go with PyTorch's keywords."""
_OF_RESULTS = {"out": None}
_OF_NEW_TENSORS = {"device": None, "requires_grad": False, "pin_memory": False}
_WRAPPED = "_follows_conventions"


class NameArgumentError(PirError, TypeError):
    """Something that is not text stands in the place of a name."""


def check_name(owner: str, name: object, parameter: str = "name") -> None:
    if name is not None and not isinstance(name, str):
        raise NameArgumentError(
            f"{owner}: {parameter} must be text or None, not {type(name).__name__}; "
            "is there an argument too many, or one out of order?"
        )


def renamed(owner: str, keywords: dict[str, Any], parameters: Container[str]) -> dict[str, Any]:
    """The keywords, with each alias replaced by the parameter that it stands for."""
    found, own_name = {}, owner.rpartition(".")[2]
    for keyword, value in keywords.items():
        meanings = (each for each in ALIASES.get(keyword, "").split() if each in parameters)
        parameter = keyword if keyword in parameters else next(meanings, keyword)
        if parameter != keyword and (parameter in keywords or parameter in found):
            raise TypeError(f"{owner}: {keyword} is another name of {parameter}; give only one")
        if parameter != keyword and own_name in _UNLIKE_PYTORCH:
            raise TypeError(
                f"{owner} is not PyTorch's, and takes {parameter}=; or see paddle.compat"
            )
        found[parameter] = value
    return found if found.keys() == keywords.keys() else _IMPLIED.get(own_name, {}) | found


def into(out: Any, result: Any) -> Any:
    """The result, written into `out` if there is one. Several results go into as many tensors."""
    if out is None:
        return result
    if isinstance(result, Tensor):
        if not isinstance(out, Tensor):
            raise OpError(f"out must be a Tensor or None, not {type(out).__name__}")
        return write(out, result, "out")
    if not isinstance(out, list | tuple) or len(out) != len(result):
        raise OpError(f"out must be {len(result)} tensors, one for each result")
    return tuple(map(into, out, result))


def _finished(
    owner: str,
    result: Any,
    out: Any = None,
    device: Any = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
) -> Any:
    set_device(device)
    refuse_options(owner, pin_memory=pin_memory)
    result = into(out, result)
    if requires_grad:
        result.stop_gradient = False
    return result


def _common_keywords(function: FunctionType, parameters: Container[str]) -> dict[str, Any]:
    """Those that the wrapper adds to a function's own, with their defaults."""
    types, name = function.__annotations__, function.__name__
    gives, reads_one = str(types.get("return")), next(iter(types.values()), None) == "Tensor"
    if not ("Tensor" in gives or (gives == "Any" and reads_one)):
        return {}
    is_new = not reads_one or name.startswith("new_") or name.endswith("_like")
    offered = _OF_RESULTS | (_OF_NEW_TENSORS if is_new and "dtype" in parameters else {})
    return {keyword: default for keyword, default in offered.items() if keyword not in parameters}


def with_conventions(function: object, module: str, path: str, of_tensors: bool = True) -> Any:
    """`function`, wrapped if a convention concerns it. Pickle finds it by `module` and `path`."""
    if not isinstance(function, FunctionType) or hasattr(function, _WRAPPED):
        return function
    # This runs for hundreds of functions at import, which `inspect.signature` would slow down.
    inner = inspect.unwrap(function)
    code = inner.__code__
    positional = code.co_varnames[: code.co_argcount]
    parameters = frozenset(code.co_varnames[: code.co_argcount + code.co_kwonlyargcount])
    defaults = dict(zip(positional[::-1], (inner.__defaults__ or ())[::-1]))
    has_name = (defaults | (inner.__kwdefaults__ or {})).get("name", "") is None
    common = _common_keywords(inner, parameters) if of_tensors and not path.endswith("_") else {}
    if not has_name and not common and parameters.isdisjoint(_ALIASED):
        return function
    owner, spreads = path.removesuffix(".__init__"), getattr(function, "spreads", None)
    position = positional.index("name") if has_name and "name" in positional else sys.maxsize

    @functools.wraps(function)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        if len(args) > position and not (spreads and spreads(args)):
            check_name(owner, args[position])
        if not kwargs:
            return function(*args)
        if has_name:
            check_name(owner, kwargs.get("name"))
        if kwargs.keys() <= parameters:
            return function(*args, **kwargs)
        asked = {keyword: kwargs.pop(keyword) for keyword in common if keyword in kwargs}
        return _finished(owner, function(*args, **renamed(owner, kwargs, parameters)), **asked)

    wrapper.__module__, wrapper.__qualname__ = module, path
    if of_tensors and not wrapper.__doc__ and (op := vars(_C_ops).get(inner.__name__)):
        wrapper.__doc__ = op.__doc__
    vars(wrapper)[_WRAPPED] = True
    if common:
        vars(wrapper)["__wrapped__"] = _Described(function, common)
    return wrapper


class _Described:
    """Stands between a wrapper and its function, to tell `inspect` the signature when it asks."""

    def __init__(self, function: Callable[..., Any], keywords: dict[str, Any]) -> None:
        self.__wrapped__, self._keywords = function, keywords

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.__wrapped__(*args, **kwargs)

    @property
    def __signature__(self) -> inspect.Signature:
        own, kind = inspect.signature(self.__wrapped__), inspect.Parameter.KEYWORD_ONLY
        added = [inspect.Parameter(k, kind, default=v) for k, v in self._keywords.items()]
        return own.replace(
            parameters=sorted([*own.parameters.values(), *added], key=lambda p: p.kind)
        )


def apply_conventions(module: str) -> None:
    """Wrap the public functions of a module, and the methods of its classes."""
    namespace = vars(sys.modules[module])
    for key, member in list(namespace.items()):
        if key.startswith("_") or not _is_ours(member) or member is Tensor:
            continue
        if not isinstance(member, type):
            namespace[key] = with_conventions(member, module, key)
            continue
        for kind in filter(_is_ours, member.__mro__):
            for attribute, method in list(vars(kind).items()):
                # A layer's `forward` is called too often to pay for a wrapper.
                if attribute == "__init__" or not attribute.startswith(("_", "forward")):
                    path = f"{kind.__qualname__}.{attribute}"
                    wrapped = with_conventions(method, kind.__module__, path, of_tensors=False)
                    if wrapped is not method:
                        setattr(kind, attribute, wrapped)


def _is_ours(member: object) -> bool:
    return isinstance(member, type | FunctionType) and member.__module__.startswith("xdsl_pir.")
