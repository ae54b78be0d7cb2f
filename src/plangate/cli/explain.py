"""Print a rule's page: what it catches, why, and an example that fails beside one that passes."""

import argparse

from plangate.cli.console import say
from plangate.errors import PlangateError
from plangate.rules import RULES
from plangate.rules.pages import page
from plangate.wording import did_you_mean


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("rule", nargs="?", metavar="RULE", help="without one, list the rules")


def run(arguments: argparse.Namespace) -> int:
    if arguments.rule is None:
        for rule in RULES.values():
            say(f"{rule.name:20}{rule.default:9}{rule.summary}")
        return 0
    name = arguments.rule.lower().replace("_", "-")
    if name not in RULES:
        raise PlangateError(
            f"there is no rule `{name}`. {did_you_mean(name, RULES)}`plangate explain` lists them"
        )
    say(page(name).rstrip())
    return 0
