import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
ORDER = ["ops", "dialects", "passes", "formats", "interpreter", "frontend", "tools"]


@pytest.mark.parametrize("folder", ORDER)
def test_a_folder_imports_only_from_earlier_ones(folder):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            modules = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            if isinstance(node, ast.ImportFrom):
                assert node.level <= len(path.relative_to(ROOT / folder).parts), path
                modules = [] if node.level else [node.module]
            for package, _, rest in (module.partition(".") for module in modules):
                assert not (folder == "ops" and package == "xdsl"), path
                if package == "xdsl_pir":
                    imported = rest.partition(".")[0]
                    imported = imported if imported in ORDER else "frontend"
                    assert ORDER.index(imported) < ORDER.index(folder), f"{path}:{node.lineno}"
