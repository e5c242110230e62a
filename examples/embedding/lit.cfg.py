# ruff: noqa: F821
import os
import sys

import lit.formats

config.name = "embedding"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir"]
config.environment["PATH"] = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
config.substitutions.append(("%python", sys.executable))
