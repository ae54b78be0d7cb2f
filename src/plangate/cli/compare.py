"""Show the evidence for every pair of the plans that you name, whatever the verdict. One plan is compared
with each other plan of its project."""

import argparse
import sys

from plangate.cli import options
from plangate.cli.console import progress, say, warn
from plangate.comparison import Comparison, compare
from plangate.evidence import Evidence
from plangate.inert import as_json, one_line
from plangate.project.opening import open_project
from plangate.reuse.aligned import aligned
from plangate.reuse.reprise import Reprise
from plangate.rules import invalid_plan
from plangate.rules.reuse import evidence_remarks
from plangate.wording import count, licensed, manner, shortened

_MOST_IN_FULL = 3
_HEADINGS = ("score", "raw run", "counted", "chance", "excess", "similarity", "licence", "verdict")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_plans(parser)
    parser.add_argument(
        "--format", choices=("text", "json"), default="text", type=str.lower, help="default: text"
    )
    parser.add_argument("--top", type=int, metavar="N", help="show only the N most alike pairs")


def run(arguments: argparse.Namespace) -> int:
    with progress() as tell:
        evidence = Evidence(
            open_project(arguments.paths, config_file=arguments.config, progress=tell), progress=tell
        )
        faults = list(invalid_plan.find(evidence))
        pairs = compare(evidence)[: arguments.top and max(arguments.top, 0)]
    if arguments.format == "json":
        rows = ",".join(f"\n  {as_json(_fields(pair), None)[:-1]}" for pair in pairs)
        sys.stdout.write(f'{{"pairs": [{rows}\n]}}\n')
    elif not pairs:
        say("There are no two plans with notes to compare.")
    else:
        say("\n\n".join(map(_in_full, pairs)) if len(pairs) <= _MOST_IN_FULL else _table(pairs))
    for fault in faults:
        warn(one_line(str(fault)))
    return 1 if faults else 0


def _fields(pair: Comparison) -> dict[str, object]:
    run = {
        key: round(value, 4) if isinstance(value, float) else value
        for key, value in pair.run._asdict().items()
    }
    del run["start_a"], run["start_b"]
    passages = [
        {
            "shared_notes": reprise.size,
            "licensed_notes": reprise.verdict.licensed_notes,
            "covered": reprise.verdict.covered,
            "where": [reprise.here.location.label, reprise.there.location.label],
            "form": reprise.passage.form,
            "changes": reprise.passage.changes,
        }
        for reprise in pair.reprises
    ]
    return {
        "cues": (pair.a.id, pair.b.id),
        "score": round(pair.score, 5),
        **run,
        "transposition": pair.transposition,
        "time_ratio": pair.time_ratio,
        "licence": pair.licence.kind,
        "licensed_notes": pair.licence.notes,
        "verdict": pair.verdict,
        "passages": passages,
    }


def _figures(pair: Comparison) -> tuple[str, ...]:
    run, licence = pair.run, pair.licence
    bound = "" if licence.kind == "none" else f" ({'all' if licence.notes is None else licence.notes})"
    return (
        f"{pair.score:.3f}",
        str(run.raw_run),
        str(run.counted_run),
        "-" if run.chance is None else f"{run.chance:.2f}",
        "-" if run.excess is None else f"{run.excess:+.2f}",
        f"{run.similarity:.2f}",
        licence.kind + bound,
        pair.verdict,
    )


def _table(pairs: list[Comparison]) -> str:
    rows: list[tuple[str, ...]] = [("cue", "cue", *_HEADINGS)]
    rows += [
        (*(one_line(shortened(cue.id, 40)) for cue in (pair.a, pair.b)), *_figures(pair)) for pair in pairs
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return (
        "\n".join(lines)
        + f"\n{count(len(pairs), 'pair')}, most alike first. Runs are in notes; chance and excess in intervals."
    )


def _in_full(pair: Comparison) -> str:
    score, raw, counted, chance, excess, similarity, licence, verdict = _figures(pair)
    how = (
        ""
        if pair.transposition is None
        else f" ({manner(pair.transposition, pair.time_ratio)} in {pair.b.id})"
    )
    lines = [
        f"{pair.a.id} and {pair.b.id}: {verdict}",
        f"  score        {score} (higher is more alike)",
        f"  raw run      {raw} notes of the head cells",
        f"  counted run  {counted} notes{how}",
        f"  chance       {chance} intervals",
        f"  excess       {excess} intervals",
        f"  similarity   {similarity}; 3-gram overlap {pair.run.trigram_overlap:.2f}",
        f"  licence      {licence}" + f", through {pair.licence.ancestor}" * bool(pair.licence.ancestor),
    ]
    for reprise in pair.reprises:
        lines += _passage(reprise)
    return "\n".join(map(one_line, lines))


def _passage(reprise: Reprise) -> list[str]:
    here, there = reprise.here, reprise.there
    how = manner(reprise.transposition, reprise.time_ratio)
    size = f"{reprise.size} notes ({how}), {licensed(reprise.verdict.licensed_notes)}"
    where = f"{here.cue.id}: {here.location.label}; {there.cue.id}: {there.location.label}"
    notes = aligned(reprise.passage, here.melody, there.melody, (here.cue.id, there.cue.id))
    return [
        f"  passage      {size}",
        *(f"{'':15}{line}" for line in (where, *evidence_remarks(reprise.passage), *notes)),
    ]
