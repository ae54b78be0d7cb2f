"""Screen plans, scores, lyrics or audio against a catalogue of references: temp tracks, earlier soundtracks,
famous tunes. Finding nothing is no certificate: the catalogue is the ceiling."""

import argparse
from pathlib import Path

from plangate.cli import options
from plangate.cli.console import progress
from plangate.errors import PlangateError
from plangate.evidence import Evidence
from plangate.files import absolute, shown
from plangate.gate import run_rules
from plangate.project.opening import config_for
from plangate.project.subjects import to_clear
from plangate.wording import listed


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="+", type=Path, metavar="FILE", help="files to screen, or folders of them"
    )
    where = "the catalogue: a folder or a file; may be repeated (default: the configured one)"
    parser.add_argument("--against", action="append", type=Path, metavar="DIR", help=where)
    parser.add_argument(
        "--paraphrases", action="store_true", help="suggest paraphrased lyrics too; needs the lyrics extra"
    )
    options.add_config(parser)
    options.add_output(parser)


def run(arguments: argparse.Namespace) -> int:
    config = config_for(arguments.paths, arguments.config)
    catalogue = tuple(map(absolute, arguments.against or config.catalogue))
    if not catalogue:
        raise PlangateError(
            "there is no catalogue. Name one with --against DIR, or set `catalogue` in plangate.toml"
        )
    config = config._replace(catalogue=catalogue, paraphrases=arguments.paraphrases or config.paraphrases)
    with progress() as tell:
        project = to_clear(arguments.paths, config, tell)
        outcome = run_rules(Evidence(project, "clear", tell), strict=arguments.strict)
    if not outcome.references and not outcome.errors:
        raise PlangateError(
            f"{listed([shown(root) for root in catalogue])} holds no reference to compare these files with"
        )
    return options.finish(outcome, arguments)
