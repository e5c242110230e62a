"""`pir-python`: Python, with this package standing in for Paddle."""

import os
import sys
from pathlib import Path

_USAGE = """\
usage: pir-python [PYTHON'S OPTIONS] (SCRIPT | -m MODULE | -c CODE) [ARGUMENT ...]

Runs Python so that `import paddle` gives xdsl_pir, also in the processes that it starts.

examples:
  pir-python predict.py --image page.png
  pir-python -m paddleocr ocr -i page.png"""


def main() -> None:
    if sys.argv[1:] in (["-h"], ["--help"]):
        return print(_USAGE)
    if sys.argv[1:] == ["--version"]:
        from .cli import version_of

        return print(version_of("pir-python"))
    folders = [str(Path(__file__).with_name("stand_in")), os.environ.get("PYTHONPATH", "")]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, folders))}
    os.execve(sys.executable, [sys.executable, *sys.argv[1:]], environment)
