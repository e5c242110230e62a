# ruff: noqa: F821
import os
import sys

import lit.formats

config.name = "xdsl-pir"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".pir"]
config.test_source_root = os.path.dirname(__file__)
tools = [lit_config.params.get("tools"), os.path.dirname(sys.executable), os.environ["PATH"]]
config.environment["PATH"] = os.pathsep.join(filter(None, tools))
config.environment["PYTHONWARNINGS"] = "error:the native back end failed"
# Custom syntax, then generic syntax, then custom syntax again.
round_trip = "pir-opt %s | pir-opt --print-op-generic | pir-opt"
config.substitutions.append(("ROUND_TRIP", round_trip))
config.substitutions.append(("%python", sys.executable))
