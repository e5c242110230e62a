"""The messages of a `.pdmodel`, declared to the protobuf library.

Blocks, variables and ops are declared as bytes and decoded one by one, so that damage has a place.
"""

from __future__ import annotations

from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from google.protobuf.message import DecodeError

from xdsl_pir.ops.errors import OpError

_FIELDS = {
    "Program": {1: "bytes[] blocks", 4: "Release release"},
    "Release": {1: "int64 number"},
    "Block": {3: "bytes[] variables", 4: "bytes[] ops"},
    "Variable": {
        1: "bytes name",
        2: "Type type",
        3: "bool persistable",
        4: "bool is_input",
        6: "bool stop_gradient",
    },
    "Type": {1: "int32 kind", 2: "Tensor rows", 3: "Holder dense", 4: "Holder array"},
    "Holder": {1: "Tensor tensor"},
    "Tensor": {1: "int32 dtype", 2: "int64[] dims"},
    "Op": {1: "Slot[] inputs", 2: "Slot[] outputs", 3: "bytes type", 4: "Attribute[] attributes"},
    "Slot": {1: "bytes name", 2: "bytes[] variables"},
    "Attribute": {
        1: "bytes name",
        2: "int32 kind",
        3: "int32 int",
        4: "float float",
        5: "bytes text",
        6: "int32[] ints",
        7: "float[] floats",
        8: "bytes[] texts",
        10: "bool flag",
        11: "bool[] flags",
        12: "int32 block",
        13: "int64 long",
        14: "int32[] blocks",
        15: "int64[] longs",
        16: "double[] doubles",
        17: "bytes variable",
        18: "bytes[] variables",
        19: "double double",
        20: "Number number",
        21: "Number[] numbers",
    },
    "Number": {2: "bool flag", 3: "int64 long", 4: "double double", 5: "Complex complex"},
    "Complex": {1: "double real", 2: "double imag"},
}

ATTRIBUTE_FIELDS = dict(
    enumerate(
        (
            *("int", "float", "text", "ints", "floats", "texts", "flag", "flags", "block", "long"),
            *("blocks", "longs", "doubles", "variable", "variables", "double", "number", "numbers"),
        )
    )
)
"""The field that holds the value, for each kind of attribute."""


def _classes() -> dict[str, Any]:
    field = descriptor_pb2.FieldDescriptorProto
    file = descriptor_pb2.FileDescriptorProto(name="pdmodel.proto")
    for message, fields in _FIELDS.items():
        declared = file.message_type.add(name=message)
        for number, text in fields.items():
            kind, name = text.split()
            label = field.LABEL_REPEATED if kind.endswith("[]") else field.LABEL_OPTIONAL
            added = declared.field.add(name=name, number=number, label=label)
            if (kind := kind.removesuffix("[]")) in _FIELDS:
                added.type, added.type_name = field.TYPE_MESSAGE, f".{kind}"
            else:
                added.type = getattr(field, f"TYPE_{kind.upper()}")
    # A pool of our own, for Paddle may have filled the default one.
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return {n: message_factory.GetMessageClass(pool.FindMessageTypeByName(n)) for n in _FIELDS}


MESSAGES = _classes()


def decode(message: str, data: bytes) -> Any:
    try:
        return MESSAGES[message].FromString(data)
    except DecodeError:
        raise OpError(f"the {message.lower()} is no valid protobuf") from None
