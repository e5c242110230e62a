"""Check that a wheel, built through the source package, works outside the checkout."""

import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        quiet = {"check": True, "capture_output": True, "text": True, "cwd": scratch}
        subprocess.run([sys.executable, "-m", "build", "-o", scratch, ROOT], **quiet)
        (wheel,) = Path(scratch).glob("*.whl")
        tops = {name.partition("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
        assert {top for top in tops if not top.endswith(".dist-info")} == {"xdsl_pir"}, tops
        subprocess.run([sys.executable, "-m", "venv", "env"], **quiet)
        commands = Path(scratch, "env", "Scripts" if os.name == "nt" else "bin")
        subprocess.run([commands / "python", "-m", "pip", "install", wheel], **quiet)
        example = [ROOT / "examples/pylayer.mlir", "-i", "x=[0.4, 1.6, 2.7, -3]", "--grad", "x"]
        shown = subprocess.run([commands / "pir-run", *example], **quiet).stdout
        assert shown.split()[-4:] == ["1", "1", "0", "0"], shown
    print("the wheel installs and runs")


if __name__ == "__main__":
    main()
