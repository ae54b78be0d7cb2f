"""The gate. Compares the plans that you name with all of the project's, and reports what involves them."""

import argparse

from plangate.cli import options
from plangate.cli.console import progress
from plangate.errors import PlangateError
from plangate.evidence import Evidence
from plangate.files import absolute, shown
from plangate.gate import run_rules
from plangate.project.opening import open_project
from plangate.project.types import Project
from plangate.wording import listed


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
        if arguments.tracked or arguments.changed_since is not None:
            from plangate.project.changes import as_staged, since

            project = as_staged(project) if arguments.tracked else project
            if arguments.changed_since is not None:
                project = since(project, arguments.changed_since, narrow=not arguments.report_all)
        project = project._replace(notices=(*project.notices, *_unplanned(project)))
        outcome = run_rules(Evidence(project, "check", tell), strict=arguments.strict)
    return project, options.finish(outcome, arguments)


def _unplanned(project: Project) -> list[str]:
    """A score that lies among the planned ones with no plan of its own is a cue that the gate can't see."""
    if any(cue.lost_notes for cue in project.cues):
        return []
    named = ((cue, cue.plan.melody and cue.plan.melody.score) for cue in project.cues)
    planned = {absolute(cue.named_file(name)) for cue, name in named if name}
    endings = {file.suffix.lower() for file in planned}
    beside = (file for folder in {file.parent for file in planned} for file in folder.glob("[!.]*"))
    left = sorted(shown(file) for file in beside if file.suffix.lower() in endings and file not in planned)
    return (
        [f"Not checked, for want of a plan: {listed(left, most=4)}. `plangate init` drafts one."]
        if left
        else []
    )
