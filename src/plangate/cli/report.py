"""Writes the leitmotif map: one HTML page of the whole project, to see and hear what its cues share."""

import argparse
from pathlib import Path

from plangate.cli import options
from plangate.cli.console import progress, say
from plangate.evidence import Evidence
from plangate.files import shown
from plangate.gate import run_rules
from plangate.project.opening import open_project
from plangate.report import replace_report
from plangate.report.map import SIGN, render
from plangate.report.summary import summary


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_plans(parser)
    where = "the page to write (default: map.html); only an earlier map is ever overwritten"
    parser.add_argument("--out", type=Path, default=Path("map.html"), metavar="FILE", help=where)
    listen = "also find each hook in its cue's render, for the timelines; slow, and needs the audio extra"
    parser.add_argument("--listen", action="store_true", help=listen)


def run(arguments: argparse.Namespace) -> int:
    with progress() as tell:
        project = open_project(arguments.paths, config_file=arguments.config, progress=tell)
        evidence = Evidence(project._replace(focus=frozenset(project.cues), stranded=False), "check", tell)
        # Listening comes first, so that the outcome tells of any render that could not be read.
        heard = evidence.heard_presence if arguments.listen else {}
        outcome = run_rules(evidence)
        tell("Drawing the map", 0, 0)
        page = render(evidence, outcome, evidence.presence, heard)
    replace_report(arguments.out, page, SIGN)
    say(f"{summary(outcome)}\nWrote {shown(arguments.out)}. Open it in a browser.")
    return 0
