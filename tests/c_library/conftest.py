import shutil
import subprocess
from pathlib import Path

import pytest

STRICT = ["-Wall", "-Wextra", "-Werror", "-pedantic"]


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CC", raising=False)


@pytest.fixture
def build():
    """Compiles a program in C, and gives its path."""

    def compiled(*arguments, compiler="cc", standard="c99"):
        if not shutil.which(compiler):
            pytest.skip(f"there is no {compiler}")
        flags = [f"-std={standard}", *STRICT, "-I.", "-o", "program", "-lm", "-pthread"]
        subprocess.run([compiler, *arguments, *flags], check=True)
        return Path("program").resolve()

    return compiled
