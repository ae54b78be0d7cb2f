"""Accept today's reuse findings, so that the gate fails only on new ones. Earlier entries are kept."""

import argparse

from plangate.baseline import read_baseline
from plangate.baseline.entry import Entry, entry_for, fingerprint
from plangate.baseline.file import dumped
from plangate.cli import options
from plangate.cli.console import progress, say
from plangate.errors import PlangateError
from plangate.evidence import Evidence
from plangate.files import shown, write_atomically
from plangate.finding import Finding, Outcome
from plangate.gate import run_rules
from plangate.inert import one_line
from plangate.project.opening import open_project
from plangate.project.subjects import to_hear
from plangate.report import concise
from plangate.rules.stale_baseline import stale_entries
from plangate.wording import count

_MOST_LISTED = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_plans(parser)
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--pair", nargs=2, metavar="CUE", help="accept only the finding about these two cues")
    which.add_argument(
        "--finding", metavar="FINGERPRINT", help="accept only the finding with this fingerprint"
    )
    which.add_argument(
        "--prune", action="store_true", help="accept nothing; remove the entries that are stale"
    )
    parser.add_argument("--reason", default="", help="why it is accepted; kept in the file for reviewers")
    parser.add_argument(
        "--listen", action="store_true", help="work on the findings of `listen`, not of `check`"
    )


def run(arguments: argparse.Namespace) -> int:
    with progress() as tell:
        command = "listen" if arguments.listen else "check"
        if arguments.listen:
            project = to_hear(arguments.paths, arguments.config, tell)
        else:
            project = open_project(arguments.paths, config_file=arguments.config, progress=tell)
        evidence = Evidence(project, command, tell)
        outcome = run_rules(evidence)
    entries, file = set(evidence.baseline.entries), evidence.baseline.file
    assert file is not None
    if arguments.prune:
        stale = stale_entries(evidence)
        _save(evidence, entries - stale)
        say(f"Removed {len(stale):,} of the {len(entries):,} entries in {shown(file)}.")
        return 0
    chosen = _chosen(outcome, arguments)
    for finding in chosen:
        entry = entry_for(finding, command)._replace(reason=arguments.reason)
        same = {old for old in evidence.baseline.used if _are_one(old, entry)} if len(chosen) == 1 else set()
        # Accepting one finding again changes only its reason.
        if arguments.reason or not same:
            entries -= same
            entries.add(entry)
    _save(evidence, entries)
    say(f"Accepted {count(len(chosen), 'finding')} in {shown(file)}." + " Commit that file." * bool(chosen))
    faults = [
        finding for finding in outcome.findings if finding.material is None and finding.severity == "error"
    ]
    if faults:
        say(f"A baseline accepts only reuse. Still to mend, {count(len(faults), 'error')}:")
        say("\n".join(map(concise.line, faults[:_MOST_LISTED])))
    return 1 if faults else 0


def _are_one(a: Entry, b: Entry) -> bool:
    return a.cues == b.cues and a.covers(b) and b.covers(a)


def _chosen(outcome: Outcome, arguments: argparse.Namespace) -> list[Finding]:
    if not arguments.pair and not arguments.finding:
        return [finding for finding in outcome.findings if finding.material]
    chosen = [
        finding
        for finding in (*outcome.findings, *outcome.accepted)
        if finding.material
        and (
            set(finding.material.parties) == set(arguments.pair)
            if arguments.pair
            else fingerprint(finding) == arguments.finding
        )
    ]
    if not chosen:
        what = f"about {' and '.join(arguments.pair)}" if arguments.pair else arguments.finding
        raise PlangateError(f"there is no reuse finding {what}. `plangate check` shows what there is")
    if len(chosen) > 1 and arguments.pair:
        choices = "".join(
            f"\n  --finding {fingerprint(f)}  {one_line(f'{f.location.label}: {f.message}')}" for f in chosen
        )
        raise PlangateError(f"those two share {len(chosen)} passages. Choose one:{choices}")
    return chosen


def _save(evidence: Evidence, entries: set[Entry]) -> None:
    baseline = evidence.baseline
    if baseline.file is None or (entries == set(baseline.entries) and baseline.text):
        return
    if read_baseline(baseline.file, evidence.project.boundary).text != baseline.text:
        raise PlangateError(f"{shown(baseline.file)} changed while this ran. Run it again")
    write_atomically(baseline.file, dumped(entries), overwrite=True)
