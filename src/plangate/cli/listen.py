"""Audit each plan's render: for its own hook, for other cues' hooks, and for the catalogue's recordings and
melodies. A folder of audio with no plans works too, on weaker evidence. Needs the audio extra."""

import argparse

from plangate import audio
from plangate.cli import options
from plangate.cli.console import progress
from plangate.evidence import Evidence
from plangate.gate import run_rules
from plangate.project.subjects import to_hear
from plangate.wording import listed


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_plans(parser)
    options.add_output(parser)


def run(arguments: argparse.Namespace) -> int:
    audio.require()
    with progress() as tell:
        evidence = Evidence(to_hear(arguments.paths, arguments.config, tell), "listen", tell)
        if unrendered := [cue.id for cue in evidence.project.focused if not cue.plan.render]:
            evidence.notices.append(f"No render is named for {listed(unrendered)}.")
        outcome = run_rules(evidence, strict=arguments.strict)
    return options.finish(outcome, arguments)
