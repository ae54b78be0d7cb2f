"""Print the JSON Schema of a plan, which gives an editor completion and checks as you type."""

import argparse
import sys

from plangate.plan.schema import json_schema


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def run(arguments: argparse.Namespace) -> int:
    sys.stdout.write(json_schema())
    return 0
