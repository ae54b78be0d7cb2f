"""The manual's examples run, and its links lead somewhere."""

import re

import pytest

from plangate.rules import RULES
from tests.plans import ROOT, files, plan

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "fixtures/README.md"]


def block(page, language):
    return re.search(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.M | re.S)[1]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\(([^):#]*)(?:#([\w-]+))?\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]


@pytest.mark.parametrize("page", ["README.md", "docs/api.md"])
def test_the_python_examples(page, capsys):
    exec(block(page, "python"), {})
    assert "shares 6 notes with" in capsys.readouterr().out


def test_the_readmes_finding_is_real(cli, monkeypatch):
    monkeypatch.chdir(ROOT / "examples/copy")
    assert block("README.md", "console").split("\n", 1)[1] == cli("check", "plans/").out


def test_the_configuration_example(cli, write):
    write(files(plan("A"), folder="music/plans") | {"story.txt": "act1", "references/a.txt": "la"})
    write({"plangate.toml": block("docs/checking.md", "toml")})
    assert cli("check").code == 0


def test_every_rule_is_in_the_manual():
    manual = (ROOT / "docs/checking.md").read_text(encoding="utf-8")
    assert [rule for rule in RULES if f"`{rule}`" not in manual] == []
