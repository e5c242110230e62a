"""Writes protobuf programs by hand, as no release of Paddle that is at hand would write them."""

import numpy as np

from xdsl_pir.formats.paddle.pdiparams import DTYPES
from xdsl_pir.formats.paddle.protobuf.messages import ATTRIBUTE_FIELDS, MESSAGES

CODES = {dtype: code for code, dtype in DTYPES.items()}
_KINDS = {field: kind for kind, field in ATTRIBUTE_FIELDS.items()}
_FIELDS = {bool: "flag", int: "int", float: "float", bytes: "text"}


def variable(name, like, **flags):
    """`like` is an array, or a list of one for a tensor array."""
    is_array = isinstance(like, list)
    array = like[0] if is_array else like
    tensor = {"tensor": {"dtype": CODES[array.dtype], "dims": np.shape(array)}}
    type_ = {"kind": 13, "array": tensor} if is_array else {"kind": 7, "dense": tensor}
    return MESSAGES["Variable"](name=name.encode(), type=type_, **flags).SerializeToString()


def _attribute(name, value):
    value = value.encode() if isinstance(value, str) else value
    if name in ("sub_block", "blocks"):
        field = name.removeprefix("sub_")
    elif isinstance(value, list):
        field = f"{_FIELDS[type(value[0]) if value else int]}s"
    else:
        field = _FIELDS[type(value)]
    return {"name": name.encode(), "kind": _KINDS[field], field: value}


def _slots(text):
    pairs = (each.encode().split(b"=") for each in text.split())
    return [{"name": name, "variables": names.split(b",")} for name, names in pairs]


def op(call, **attributes):
    """`call` reads as `concat X=a,b -> Out=c`."""
    kind, _, slots = call.partition(" ")
    inputs, outputs = map(_slots, slots.split("->"))
    listed = [_attribute(*pair) for pair in attributes.items()]
    message = MESSAGES["Op"](type=kind.encode(), inputs=inputs, outputs=outputs, attributes=listed)
    return message.SerializeToString()


def pdmodel(ops, feeds, fetches="y", *, declared=None, weights=None, blocks=(), release=2_002_000):
    """`feeds`, `declared` and `weights` give an example of each variable. `blocks` are of ops."""
    variables = [variable(*pair) for pair in {**feeds, **(declared or {})}.items()]
    variables += [variable(*pair, persistable=True) for pair in (weights or {}).items()]
    first = [op(f"feed X=feed -> Out={name}", col=at) for at, name in enumerate(feeds)]
    last = [op(f"fetch X={name} -> Out=fetch", col=at) for at, name in enumerate(fetches.split())]
    # Columns give the order, whatever that of the ops is.
    main = MESSAGES["Block"](variables=variables, ops=[*first[::-1], *ops, *last[::-1]])
    encoded = [b"\x08\x00\x10\x00" + main.SerializeToString()]
    encoded += [MESSAGES["Block"](ops=each).SerializeToString() for each in blocks]
    return MESSAGES["Program"](blocks=encoded, release={"number": release}).SerializeToString()
