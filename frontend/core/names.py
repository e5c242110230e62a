"""Names as Paddle makes them: `linear_0`, `linear_1`, `linear_0.w_0`."""

import itertools
from collections import defaultdict
from collections.abc import Iterator

counters: defaultdict[str, Iterator[int]] = defaultdict(itertools.count)


def unique_name(prefix: str) -> str:
    return f"{prefix}_{next(counters[prefix])}"
