"""The tags of Paddle's JSON, for its reader and its writer."""

from xdsl_pir.ops import dtypes

DIALECTS = {"0": "builtin", "1": "pd_op", "2": "cf", "3": "custom_op", "4": "pd_dist"}

ELEMENTS = {
    "0.t_bool": dtypes.bool_,
    "0.t_ui8": dtypes.uint8,
    "0.t_bf16": dtypes.bfloat16,
    **{f"0.t_{d.kind}{8 * d.itemsize}": d for d in dtypes.ALL if d.kind in "ifc"},
}

SPECIAL_FLOATS = {word: float(word) for word in ("NAN", "NaN", "INF", "-INF")}
"""Paddle writes "NaN", but reads only "NAN"."""

UNSET_DTYPE = "Undefined(ALL_DTYPE)"
