"""Draft a commented plan for each score in a folder, or for each row of a cue sheet.

No plan is ever overwritten, so run it again whenever there are new cues.
"""

import argparse
import os
import shlex
from collections.abc import Iterator
from pathlib import Path

from plangate.cli.console import progress, say, warn
from plangate.draft import scores
from plangate.draft.cue_sheet import SHEET_SUFFIXES, CueSheet
from plangate.draft.folder import Placed, PlanFolder
from plangate.draft.types import Draft, Problem
from plangate.errors import PlangateError, UnreadableError
from plangate.files import shown
from plangate.melody.score import SUFFIXES
from plangate.progress import Progress
from plangate.project.discovery import walk
from plangate.wording import count, listed, shortened

_PLANS_SHOWN = 20
_SCORES = "MIDI, MusicXML, ABC or kern"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources",
        nargs="+",
        type=Path,
        metavar="SOURCE",
        help="a folder of scores, a score, or a cue sheet (CSV)",
    )
    parser.add_argument(
        "--out",
        "-o",
        type=Path,
        default=Path("plans"),
        metavar="DIR",
        help="where the plans go (default: plans)",
    )


def run(arguments: argparse.Namespace) -> int:
    if os.path.lexists(arguments.out) and not arguments.out.is_dir():
        raise PlangateError(f"{shown(arguments.out)} is not a folder. Give --out a folder for the plans")
    sheets = [_open_sheet(path) for path in arguments.sources if _is_sheet(path)]
    found = (file for path in arguments.sources if not _is_sheet(path) for file in _scores_in(path))
    files = list({os.path.realpath(file): file for file in found}.values())
    folder = PlanFolder(arguments.out)
    with progress() as tell:
        results = [
            folder.add(draft) if isinstance(draft, Draft) else draft for draft in _drafts(sheets, files, tell)
        ]
    placed = [result for result in results if isinstance(result, Placed)]
    problems = [result for result in results if isinstance(result, Problem)]
    if placed:
        folder.add_schema()
    _report(placed, problems, sheets, arguments.out)
    return 1 if problems else 0


def _is_sheet(path: Path) -> bool:
    return path.suffix.lower() in SHEET_SUFFIXES and not path.is_dir()


def _open_sheet(path: Path) -> CueSheet:
    try:
        return CueSheet(path)
    except UnreadableError as error:
        raise PlangateError(f"the cue sheet {shown(path)} can't be read: {error}") from None


def _scores_in(path: Path) -> list[Path]:
    if not os.path.lexists(path):
        raise PlangateError(f"{shown(path)} does not exist")
    if path.is_dir():
        if files := list(walk(path, SUFFIXES)):
            return files
        raise PlangateError(f"{shown(path)} holds no scores. Export them as {_SCORES}, or name a cue sheet")
    if path.suffix.lower() not in SUFFIXES:
        raise PlangateError(
            f"{shown(path)} can't be read. Export a score as {_SCORES}, and a cue sheet as CSV"
        )
    return [path]


def _drafts(sheets: list[CueSheet], files: list[Path], tell: Progress) -> Iterator[Draft | Problem]:
    rows = [draft for sheet in sheets for draft in sheet.drafts()]
    for done, draft in enumerate(rows):
        tell("Drafting plans", done, len(rows))
        yield draft
    ids = scores.cue_ids(files)
    for done, file in enumerate(sorted(files)):
        tell("Reading scores", done, len(files))
        yield from scores.drafts(file, ids[file])


def _report(placed: list[Placed], problems: list[Problem], sheets: list[CueSheet], out: Path) -> None:
    new = [plan for plan in placed if plan.new]
    for plan in new[:_PLANS_SHOWN]:
        say(f"drafted {shown(plan.file)}")
    if len(new) > _PLANS_SHOWN:
        say(f"and {len(new) - _PLANS_SHOWN:,} more")
    for plan in placed:
        if plan.unlinked:
            say(
                f"kept {shown(plan.file)}, which doesn't name {plan.unlinked}. Add it as `melody: {{score: ...}}`"
            )
    for sheet in sheets:
        if others := [f"`{shortened(heading)}`" for heading in sheet.other_headings]:
            say(f"{shown(sheet.file)}: kept only as comments: {listed(others)}")
    for problem in problems:
        warn(f"{problem.origin}: {problem.message}")
    summary = [f"Drafted {count(len(new), 'plan')} in {shown(out)}"]
    summary += [f"kept {count(len(placed) - len(new), 'existing plan')}"] if len(placed) > len(new) else []
    summary += [f"{len(problems):,} could not be drafted"] if problems else []
    say(f"{'; '.join(summary)}." + (f" Next: plangate check {shlex.quote(shown(out))}" if new else ""))
