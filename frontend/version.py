"""The release of Paddle whose API this package follows, as a build for the CPU."""

from ._lacking import refuse_unknown_names

full_version = "3.3.1"
major, minor, patch = full_version.split(".")
rc = "0"
commit = "unknown"
cuda_version = cudnn_version = "False"

refuse_unknown_names(__name__)


def cuda() -> str:
    """The version that it was built with. For none, Paddle gives this text."""
    return "False"


cudnn = xpu = cinn = cuda


def show() -> None:
    print(f"full_version: {full_version} (xdsl-pir)\ncuda: {cuda()}\ncudnn: {cudnn()}")
