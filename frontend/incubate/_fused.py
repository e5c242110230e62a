"""Those of `incubate.nn.functional` that are plain functions too."""

from ..nn.functional import swiglu as swiglu
