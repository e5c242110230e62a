import os
import subprocess
import sys
import tempfile
from pathlib import Path
from subprocess import PIPE

ROOT = Path(__file__).parent.parent
NO_FALLBACK = {"PYTHONWARNINGS": "error:the native back end failed"}


def test_lit_suite():
    command = [sys.executable, "-c", "from lit.main import main; main()", "-v", "-j2"]
    folders = [ROOT / "tests/filecheck", ROOT / "examples/embedding"]
    with tempfile.TemporaryDirectory() as tools:  # A socket's path must be short.
        start = [sys.executable, "-P", ROOT / "tests/support/warm_opt.py", tools]
        with subprocess.Popen(start, stdin=PIPE, stdout=PIPE, env=os.environ | NO_FALLBACK) as opt:
            assert opt.stdout.readline() == b"ready\n"
            options = ["--param", f"tools={tools}", *folders]
            done = subprocess.run([*command, *options], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
