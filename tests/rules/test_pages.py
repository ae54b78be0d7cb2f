"""A rule's page is its test: the first example must fail by that rule, and the second must pass."""

import pytest

from plangate.rules import RULES
from tests.plans import ROOT, examples


def test_each_rule_has_a_page_and_each_page_a_rule():
    assert {file.stem for file in (ROOT / "rules").iterdir()} == set(RULES)


@pytest.mark.parametrize("rule", [name for name, rule in RULES.items() if "check" in rule.commands])
def test_the_examples(rule, cli, write):
    fails, passes = examples(cli, rule)
    write(fails)
    done = cli("check", "plans", "--strict", "--format", "json")
    assert done.code == 1
    assert (rule, RULES[rule].default) in {(one["rule"], one["severity"]) for one in done.json["findings"]}
    write(passes)
    assert cli("check", "plans", "--strict", "--format", "json").json["findings"] == []


def test_explain_lists_the_rules_and_suggests_one(cli):
    assert all(rule in cli("explain").out for rule in RULES)
    done = cli("explain", "undeclared-repris")
    assert done.code == 2
    assert "Did you mean `undeclared-reprise`" in done.err
