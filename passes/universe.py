"""What xDSL's tools find through our `xdsl.universe` entry point."""

from xdsl.universe import Universe

from xdsl_pir.dialects import DIALECTS

from . import PASSES

UNIVERSE = Universe(all_dialects=DIALECTS, all_passes=PASSES)
