"""The compiler's process: reads an `Order`, stores the variant, and answers with it."""

import gc
import os
import sys
from contextlib import suppress

from xdsl_pir.formats import cache
from xdsl_pir.formats.plain_data import NotPlainError, decode, encode
from xdsl_pir.ops.errors import PirError

from ..options import Options
from .jobs import ORDER_RECORDS, Order
from .store import Store
from .subject import module_in
from .variant import RECORDS, Variant


def _variant_for(order: Order) -> Variant | None:
    """What the parent had better see for itself, such as a bad setting, gives None."""
    if order.installation != cache.installation():
        return None
    from .threads import started_pool, thread_count

    options = Options(order.eager_deletion, fixed=order.fixed)
    store = Store(order.text, options)
    thread_count()
    # Of a server's workers that start together, one compiles and the others find its work.
    with cache.one_at_a_time(store.key()):
        if (variant := store.find(order.request)) is None:
            from .pipeline import compile_variant

            variant = compile_variant(module_in(order.text), order.request, options)
            if variant.compiled and any(each.uses_threads for each in variant.compiled.functions):
                started_pool()  # Its code goes into the cache too.
            store.keep(order.request, variant)
    return variant


def main() -> None:
    gc.disable()
    order = decode(sys.stdin.buffer.read(), ORDER_RECORDS)
    with suppress(AttributeError, OSError):
        os.nice(order.niceness)
    try:
        answer = encode(_variant_for(order), RECORDS)
    except (PirError, NotPlainError):
        answer = encode(None, RECORDS)
    sys.stdout.flush()
    stream = sys.stdout.buffer
    stream.seek(0)  # Something like a `sitecustomize` may have printed.
    stream.truncate()
    stream.write(answer)
    stream.flush()
    os._exit(0)  # Freeing the IR object by object would take a while.


if __name__ == "__main__":
    main()
