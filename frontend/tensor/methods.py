"""Everything that `Tensor` can do, gathered in the class that type checkers take for its base."""

from typing import NoReturn

from .._conventions import with_conventions
from .._lacking import lacking
from ..core.tensor import Tensor
from .conversions import Conversions
from .generated.methods import Functions
from .layout import Layout
from .members import Members
from .operators import Operators


class Methods(Operators, Members, Conversions, Layout, Functions):
    pass


def _refuse(tensor: Tensor, name: str) -> NoReturn:
    raise lacking("Tensor", name, tensor)


def install() -> None:
    of_any_class = vars(type("Empty", (), {}))
    for source in (Operators, Members, Conversions, Layout, Functions):
        for name, member in vars(source).items():
            if name not in of_any_class:
                if not name.startswith("__"):  # An operator takes no keywords.
                    member = with_conventions(member, Tensor.__module__, f"Tensor.{name}")
                setattr(Tensor, name, member)
    setattr(Tensor, "__getattr__", _refuse)  # noqa: B010
