import subprocess
import sys
from pathlib import Path


def test_lit_suite():
    command = [sys.executable, "-c", "from lit.main import main; main()", "-v", "-j2"]
    root = Path(__file__).parent.parent
    folders = [root / "tests/filecheck", root / "examples/embedding"]
    done = subprocess.run([*command, *folders], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
