"""The reverse rule of each kind of op. Importing this package registers them with the sweep."""

from . import control as control
from . import foreign as foreign
from . import host as host
from . import lists as lists
from . import pylayers as pylayers
from . import stacks as stacks
from . import table_ops as table_ops
