"""Every snippet of the docs runs. A `print(...)  # text` prints that text."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import parse

from xdsl_pir.tools import opgen, opt, run, translate

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TOOLS = {"pir-opt": opt, "pir-run": run, "pir-translate": translate, "pir-opgen": opgen}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_snippets_and_links(page, tmp_path, monkeypatch, capsys):
    for folder in ("examples", "tests/data", "ops/families"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    text, namespace = page.read_text("utf-8"), {"__name__": "snippet"}
    for link in re.findall(r"\w[`\w]\]\((?!https?:)([^)#]+)", text):
        assert (page.parent / link).exists(), link
    for number, (language, code) in enumerate(re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL)):
        if language == "mlir":
            parse(code)
        elif language == "python":
            (path := tmp_path / f"snippet{number}.py").write_text(code, "utf-8")
            exec(compile(code, str(path), "exec"), namespace)
            printed = capsys.readouterr().out
            for promised in re.findall(r"^print\(.*\)  # (.*)", code, re.MULTILINE):
                assert promised in printed
        elif language == "sh":
            for command, *arguments in filter(
                None, (shlex.split(x, True) for x in code.splitlines())
            ):
                if command in TOOLS and "--plugin" not in arguments:
                    assert TOOLS[command].main(arguments) == 0, capsys.readouterr().err
                else:
                    subprocess.run(
                        [Path(sys.executable).with_name(command), *arguments], check=True
                    )


def test_the_toy_compiler_gets_its_gradient():
    printed = subprocess.check_output([sys.executable, ROOT / "examples/embedding/toy_compiler.py"])
    # The end is 1.5^3 * (1, 2), which snaps to (3, 7). The gradient passes straight through that.
    assert printed.decode().strip().endswith("y 17.0 by start [ 6.375 13.75 ] by rate 33.75")
