"""`pir-python` puts this folder first on the path, so that `import paddle` finds this file."""

import sys

import xdsl_pir

sys.modules[__name__] = xdsl_pir
xdsl_pir.stand_in_for_paddle()
