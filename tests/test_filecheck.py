import subprocess
import sys
from pathlib import Path


def test_lit_suite():
    command = [sys.executable, "-c", "from lit.main import main; main()", "-v", "-j2"]
    folder = Path(__file__).parent / "filecheck"
    done = subprocess.run([*command, folder], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
