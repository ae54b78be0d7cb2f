"""The gate. Compares the plans that you name with all of the project's, and reports what involves them."""

import argparse

from plangate.cli import options
from plangate.cli.console import progress
from plangate.errors import PlangateError
from plangate.evidence import Evidence
from plangate.gate import run_rules
from plangate.project import Project, open_project


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_plans(parser)
    options.add_output(parser)
    since = "report only what involves plans, scores or lyrics that have changed since this commit"
    parser.add_argument("--changed-since", metavar="REF", help=since)
    every = "with --changed-since: report everything, but on the changed plan's lines"
    parser.add_argument("--report-all", action="store_true", help=every)
    parser.add_argument("--tracked", action="store_true", help="pass over plans that git doesn't track")
    parser.add_argument("--watch", action="store_true", help="check again whenever a file is saved")


def run(arguments: argparse.Namespace) -> int:
    if arguments.report_all and arguments.changed_since is None:
        raise PlangateError("--report-all needs --changed-since")
    if arguments.watch:
        from plangate.cli.watch import watch

        watch(lambda: _check(arguments)[0], arguments.paths)
    return _check(arguments)[1]


def _check(arguments: argparse.Namespace) -> tuple[Project, int]:
    with progress() as tell:
        project = open_project(
            arguments.paths, config_file=arguments.config, tracked=arguments.tracked, progress=tell
        )
        if arguments.changed_since is not None:
            from plangate.changes import since

            project = since(project, arguments.changed_since, narrow=not arguments.report_all)
        outcome = run_rules(Evidence(project, "check", tell), strict=arguments.strict)
    return project, options.finish(outcome, arguments)
