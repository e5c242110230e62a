"""The exceptions that mean "your input is wrong", as opposed to a fault of ours."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class PirError(Exception):
    """A refusal. The message names the place and the cause, and is fit to show as it is."""


class OpError(PirError, ValueError):
    """An op was given operands or attributes that it does not accept."""


class NotStaticError(PirError, TypeError):
    """A rule needed a rank or a number that is only known at run time.

    Callers catch this and defer the rule: type inference gives an unranked result, and a
    composite or gradient op stays whole and runs on arrays.
    """


def located_error(place: str | None, label: str, cause: object) -> PirError:
    """A refusal that names an op, and where that came from."""
    message = str(cause).removeprefix(f"{label}: ")
    return PirError(f"{place}: {label}: {message}" if place else f"{label}: {message}")


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A clause that lists the nearest known names, or nothing if none is near."""
    import difflib  # A run without a fault starts sooner without it.

    near = difflib.get_close_matches(name, list(known), n=3, cutoff=0.5)
    return f"; did you mean {', '.join(map(repr, near))}?" if near else ""


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Around the imports of an optional dependency."""
    try:
        yield
    except ImportError as error:
        install = f"run `pip install '.[{extra}]'` in a clone of xdsl-pir"
        raise PirError(f"{purpose} needs the {extra} extra: {install} ({error})") from None
