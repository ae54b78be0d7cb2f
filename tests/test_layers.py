"""Imports run one way: plans and melodies, then matches, licences, evidence, findings and reports."""

import ast

import pytest

from tests.plans import ROOT

PACKAGE = ROOT / "src/plangate"
LAYERS = [
    "errors inert lazy match progress source wording",
    "files",
    "boundary cache",
    "lyrics melody",
    "audio plan",
    "licence",
    "project",
    "draft reuse",
    "clearance finding presence",
    "audit baseline",
    "evidence",
    "comparison rules",
    "calibration gate",
    "api report",
    "cli",
    "__main__",
]
HEIGHT = {name: height for height, names in enumerate(LAYERS) for name in names.split()}
FILES = [file for file in sorted(PACKAGE.rglob("*.py")) if file != PACKAGE / "__init__.py"]


def imports(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}".split(".") for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)


@pytest.mark.parametrize("layer", HEIGHT)
def test_a_layer_imports_only_those_below_it(layer):
    files = [file for file in FILES if file.relative_to(PACKAGE).parts[0].removesuffix(".py") == layer]
    used = {parts[1] for file in files for parts in imports(file) if parts[0] == "plangate"}
    assert files
    assert {name for name in used - {layer, "__version__"} if HEIGHT[name] >= HEIGHT[layer]} == set()


def test_every_module_is_in_a_layer():
    assert {file.relative_to(PACKAGE).parts[0].removesuffix(".py") for file in FILES} == set(HEIGHT)


def test_match_knows_nothing_of_files_or_output():
    used = {parts[0] for file in (PACKAGE / "match").rglob("*.py") for parts in imports(file)}
    assert used.isdisjoint({"io", "json", "os", "pathlib", "rich", "subprocess", "sys"})
