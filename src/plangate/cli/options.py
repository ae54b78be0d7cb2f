"""The options that several commands share, and how those commands end."""

import argparse
import sys
from pathlib import Path

from plangate import report
from plangate.cli.console import paint, wants_colour
from plangate.finding import Outcome


def add_plans(parser: argparse.ArgumentParser) -> None:
    what = "plans, or folders of them (default: the configured paths, else plans/)"
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH", help=what)
    add_config(parser)


def add_config(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--config", type=Path, metavar="FILE", help="use this file, not the nearest plangate.toml"
    )


def add_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--format", choices=report.FORMATS, default="text", type=str.lower, help="default: text"
    )
    also = "also write a report, as in sarif=plangate.sarif; may be repeated"
    parser.add_argument(
        "--report", action="append", default=[], type=_report, metavar="FORMAT=FILE", help=also
    )
    parser.add_argument("--strict", action="store_true", help="fail on warnings too")


def finish(outcome: Outcome, arguments: argparse.Namespace) -> int:
    try:
        if arguments.format == "text" and wants_colour():
            from plangate.report.text import pieces

            paint(pieces(outcome))
        else:
            sys.stdout.write(report.render(arguments.format, outcome))
    finally:
        for name, file in arguments.report:
            report.save(name, outcome, file)
    return 0 if outcome.passed else 1


def _report(text: str) -> tuple[str, Path]:
    name, _, file = text.partition("=")
    if name.lower() not in report.FORMATS or not file:
        raise argparse.ArgumentTypeError(f"write FORMAT=FILE, with one of {', '.join(report.FORMATS)}")
    return name.lower(), Path(file)
